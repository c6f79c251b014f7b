//! What happened, and why.

use serde::Serialize;

use super::piece::Piece;
use super::regions::Region;
use super::turn_order::{Commander, Officer};
use crate::notation::Square;
use crate::rules::Recorded;
use crate::rules::grid::Heading;
use crate::rules::seat::Colour;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Event {
    Marched {
        unit: Unit,
        from: Square,
        to: Square,
        miles: u8,
        heading: Heading,
        #[serde(rename = "ground")]
        region: Region,
        /// Moved by an infantry officer who was hemmed in.
        in_lieu: bool,
    },
    Attacked {
        unit: Unit,
        from: Square,
        to: Square,
        #[serde(rename = "ground")]
        region: Region,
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
    PassedOver(Commander),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Unit {
    #[serde(flatten)]
    pub piece: Piece,
    /// Where it began the battle, by which a report can follow it.
    #[serde(rename = "post")]
    pub origin: Square,
    /// From the game's figures, since reports read an event without its position.
    #[serde(skip)]
    pub worth: u16,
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

impl Recorded for Event {
    fn ruling(&self) -> Option<String> {
        Some(match self {
            Self::Marched { .. } | Self::Attacked { .. } => return None,
            Self::Paralysed { side, .. } => format!("{side} is paralysed"),
            Self::RetreatBegan { side } => format!("{side} may draw in ten cavalry moves"),
            Self::OfficerRetired { side, .. } => format!("{side} infantry officer retires"),
            Self::PassedOver(Commander { side, officer: Some(Officer::Rear) }) => format!("{side} rear is passed over"),
            Self::PassedOver(Commander { side, .. }) => format!("{side} is passed over"),
        })
    }
}
