//! Sets of squares, a bit for each, so that a position is cheap to copy and to question.

use std::ops::{BitAnd, BitOr, Sub};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::notation::Square;
use crate::rules::grid::{Board, Direction};

/// A chessboard, whose squares just fill a `u64`.
pub const BOARD: Board = Board { files: 8, ranks: 8 };
/// The most squares that lie in one line from a piece.
pub const LONGEST_LINE: u8 = BOARD.files - 1;

/// Every answer of [`SquareSet::line`], by square, direction and length.
static LINES: LazyLock<Vec<[[SquareSet; LONGEST_LINE as usize + 1]; 8]>> = LazyLock::new(|| {
    let line = |from, direction, length| (1..=length).map_while(|steps| BOARD.step(from, direction, steps)).collect();
    let lines = |from, direction| std::array::from_fn(|length| line(from, direction, length as u8));
    BOARD.squares().map(|from| Direction::ALL.map(|direction| lines(from, direction))).collect()
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SquareSet(u64);

impl SquareSet {
    pub const EMPTY: Self = Self(0);

    /// Empty for a square off the board.
    pub fn of(square: Square) -> Self {
        BOARD.index_of(square).map_or(Self::EMPTY, |index| Self(1 << index))
    }

    /// The next so many squares in a direction, or as many as there are.
    pub fn line(from: Square, direction: Direction, length: u8) -> Self {
        let length = usize::from(length.min(LONGEST_LINE));
        BOARD.index_of(from).map_or(Self::EMPTY, |index| LINES[index][direction.index()][length])
    }

    pub fn contains(self, square: Square) -> bool {
        self.overlaps(Self::of(square))
    }

    pub fn overlaps(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// In square order: by file, then rank.
    pub fn iter(self) -> impl Iterator<Item = Square> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            let lowest = bits.trailing_zeros();
            bits &= bits - 1;
            Some(BOARD.square_at(lowest as usize))
        })
    }

    /// Those of the set that lie in a direction from a square, nearest first.
    pub fn along(self, from: Square, direction: Direction) -> impl Iterator<Item = Square> {
        let line = (1..=LONGEST_LINE).map_while(move |steps| BOARD.step(from, direction, steps));
        line.filter(move |square| self.contains(*square))
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().map(Self::of).fold(Self::EMPTY, Self::bitor)
    }
}

impl BitAnd for SquareSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for SquareSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for SquareSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
