//! What happened, and why.

use serde::Serialize;

use super::piece::Piece;
use super::rota::{Command, Officer};
use super::squares::Board;
use crate::notation::Square;
use crate::rules::grid::Heading;
use crate::rules::seat::Colour;
use crate::rules::{Recorded, Trial};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Event {
    Marched {
        unit: Unit,
        from: Square,
        to: Square,
        miles: u8,
        heading: Heading,
        ground: Ground,
        /// Moved by an infantry officer who was hemmed in.
        in_lieu: bool,
    },
    Attacked {
        unit: Unit,
        from: Square,
        to: Square,
        ground: Ground,
        /// Nearest first.
        victims: Vec<Victim>,
        /// Whether a shell went over a piece and left it standing.
        overhead: bool,
    },
    /// For want of Ammunition.
    Paralysed {
        side: Colour,
        pieces: u32,
    },
    /// The last cavalry begins its ten moves.
    RetreatBegan {
        side: Colour,
    },
    OfficerRetired {
        side: Colour,
        why: Retirement,
    },
    PassedOver(Command),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Unit {
    #[serde(flatten)]
    pub piece: Piece,
    /// Where it began the battle, by which a report can follow it.
    pub post: Square,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Victim {
    #[serde(flatten)]
    pub unit: Unit,
    pub at: Square,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Retirement {
    NoInfantry,
    NoAmmunition,
    HemmedIn,
}

/// A part of the field, as the side that acts there would name it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    Left,
    Centre,
    Right,
    EnemyLines,
}

impl Ground {
    pub fn of(side: Colour, square: Square) -> Self {
        match Board::as_seen_by(side, square) {
            Square { rank: 7.., .. } => Self::EnemyLines,
            Square { file: ..=2, .. } => Self::Left,
            Square { file: 7.., .. } => Self::Right,
            _ => Self::Centre,
        }
    }
}

impl Recorded for Event {
    fn trials(&self) -> Vec<Trial> {
        Vec::new()
    }

    fn ruling(&self) -> Option<String> {
        Some(match self {
            Self::Marched { .. } | Self::Attacked { .. } => return None,
            Self::Paralysed { side, .. } => format!("{side} is paralysed"),
            Self::RetreatBegan { side } => format!("{side} may draw in ten cavalry moves"),
            Self::OfficerRetired { side, .. } => format!("{side} infantry officer retires"),
            Self::PassedOver(Command { side, officer: Some(Officer::Rear) }) => format!("{side} rear is passed over"),
            Self::PassedOver(Command { side, .. }) => format!("{side} is passed over"),
        })
    }
}
