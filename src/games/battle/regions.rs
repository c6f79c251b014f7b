//! The parts of the board, as events and reports name them.

use serde::Serialize;

use super::square_set::BOARD;
use crate::notation::Square;
use crate::rules::seat::Colour;

/// A part of the board, as the side that acts there would name it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Region {
    Left,
    Centre,
    Right,
    EnemyLines,
}

impl Region {
    pub fn of(side: Colour, square: Square) -> Self {
        if is_in_lines(!side, square) { Self::EnemyLines } else { Self::wing(side, square) }
    }

    /// Left, centre or right, even within the enemy's lines.
    pub fn wing(side: Colour, square: Square) -> Self {
        match BOARD.as_seen_by(side, square).file {
            ..=2 => Self::Left,
            7.. => Self::Right,
            _ => Self::Centre,
        }
    }
}

/// Whether a square is on the two ranks where the side began.
pub fn is_in_lines(side: Colour, square: Square) -> bool {
    BOARD.as_seen_by(side, square).rank <= 2
}
