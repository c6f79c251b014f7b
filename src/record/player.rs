//! A person in a game. He may hold several seats.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::rules::Seat;

/// His place in the invitation. It indexes any list that has an item for each player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PlayerId(usize);

impl PlayerId {
    /// Who opened the game. In an umpired game he is the umpire.
    pub const CHALLENGER: Self = Self(0);
    /// The first whom he invited: in a game of two, his opponent.
    pub const OPPONENT: Self = Self(1);

    /// Counting from 0, as stored values do.
    pub const fn from_index(index: usize) -> Self {
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0
    }

    /// Counting from 1, as records and mail do.
    pub fn from_number(number: usize) -> Option<Self> {
        number.checked_sub(1).map(Self)
    }

    pub fn number(self) -> usize {
        self.0 + 1
    }

    /// In a free game each player has one seat, and they come in the same order.
    pub fn free_seat(self) -> Seat {
        Seat(self.0 as u8)
    }

    /// The players of a game that has so many.
    pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..count).map(Self)
    }

    /// Pairs each item of a list with its player.
    pub fn enumerate<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (Self, T)> {
        (0..).map(Self).zip(items)
    }
}

impl<T> Index<PlayerId> for Vec<T> {
    type Output = T;

    fn index(&self, player: PlayerId) -> &T {
        &self[player.0]
    }
}

impl<T> IndexMut<PlayerId> for Vec<T> {
    fn index_mut(&mut self, player: PlayerId) -> &mut T {
        &mut self[player.0]
    }
}
