//! The eight directions on a board, and which of them is forward for a side.

use std::cmp::Ordering::{Equal, Greater, Less};

use serde::{Deserialize, Serialize};

use crate::notation::Square;
use crate::rules::seat::Colour;

/// One of the eight directions, numbered clockwise from White's straight ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(u8);

impl Direction {
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Its place in [`Direction::ALL`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// What one step adds to the file and to the rank.
    pub fn offset(self) -> (i16, i16) {
        const OFFSETS: [(i16, i16); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
        OFFSETS[self.index()]
    }

    /// The direction and distance from one square to another on the same file, rank or diagonal.
    pub fn between(from: Square, to: Square) -> Option<(Self, u8)> {
        let files = from.file.abs_diff(to.file);
        let ranks = from.rank.abs_diff(to.rank);
        if files != 0 && ranks != 0 && files != ranks {
            return None;
        }
        let index = match (to.file.cmp(&from.file), to.rank.cmp(&from.rank)) {
            (Equal, Equal) => return None,
            (Equal, Greater) => 0,
            (Greater, Greater) => 1,
            (Greater, Equal) => 2,
            (Greater, Less) => 3,
            (Equal, Less) => 4,
            (Less, Less) => 5,
            (Less, Equal) => 6,
            (Less, Greater) => 7,
        };
        Some((Self(index), files.max(ranks)))
    }

    /// The two directions 45° either side.
    pub fn beside(self) -> [Self; 2] {
        [Self((self.0 + 7) % 8), Self((self.0 + 1) % 8)]
    }
}

/// A set of directions, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directions(u8);

impl Directions {
    pub const NONE: Self = Self(0);
    pub const STRAIGHT: Self = Self(0b0101_0101);
    pub const DIAGONAL: Self = Self(0b1010_1010);
    pub const ALL: Self = Self(0b1111_1111);

    pub fn contains(self, direction: Direction) -> bool {
        self.0 & (1 << direction.0) != 0
    }

    /// In the order of [`Direction::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Direction> {
        (0..8).map(Direction).filter(move |direction| self.contains(*direction))
    }
}

/// Which way a move went, for the side that made it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    Forward,
    Across,
    Back,
}

impl Heading {
    pub fn of(side: Colour, from: Square, to: Square) -> Self {
        match (to.rank.cmp(&from.rank), side) {
            (Equal, _) => Self::Across,
            (Greater, Colour::White) | (Less, Colour::Black) => Self::Forward,
            _ => Self::Back,
        }
    }
}
