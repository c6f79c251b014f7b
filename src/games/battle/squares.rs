//! Sets of squares, a bit for each, so that a position is cheap to copy and to question.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::piece::Kind;
use crate::notation::Square;
use crate::rules::grid::{Direction, Grid};

pub const SIZE: u8 = 8;

pub type Board = Grid<Square, SIZE>;

/// By square, direction and length.
static LINES: LazyLock<[[[Squares; Kind::LONGEST_RANGE as usize + 1]; 8]; 64]> = LazyLock::new(|| {
    let line = |from, direction, length| (1..=length).filter_map(|steps| Board::step(from, direction, steps)).collect();
    from_fn(|bit| Direction::ALL.map(|direction| from_fn(|length| line(square(bit as u32), direction, length as u8))))
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Squares(u64);

impl Squares {
    pub const NONE: Self = Self(0);

    /// Empty for a square off the board.
    pub fn of(square: Square) -> Self {
        bit(square).map_or(Self::NONE, |bit| Self(1 << bit))
    }

    /// The squares along a line of fire, not counting the one that it starts from.
    pub fn line(from: Square, direction: Direction, range: u8) -> Self {
        bit(from).map_or(Self::NONE, |bit| LINES[bit][direction.index()][usize::from(range)])
    }

    pub fn contains(self, square: Square) -> bool {
        !(self & Self::of(square)).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// In square order: by file, then rank.
    pub fn iter(self) -> impl Iterator<Item = Square> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let lowest = (left != 0).then(|| square(left.trailing_zeros()));
            left &= left.wrapping_sub(1);
            lowest
        })
    }

    /// Those of the set that lie along a line, nearest first.
    pub fn along(self, from: Square, direction: Direction) -> impl Iterator<Item = Square> {
        let line = (1..=Kind::LONGEST_RANGE).map_while(move |steps| Board::step(from, direction, steps));
        line.filter(move |square| self.contains(*square))
    }
}

fn bit(square: Square) -> Option<usize> {
    Board::holds(square).then(|| usize::from((square.file - 1) * SIZE + square.rank - 1))
}

fn square(bit: u32) -> Square {
    Square::new(bit as u8 / SIZE + 1, bit as u8 % SIZE + 1)
}

impl FromIterator<Square> for Squares {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().map(Self::of).fold(Self::NONE, Self::bitor)
    }
}

impl BitAnd for Squares {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Squares {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Squares {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
