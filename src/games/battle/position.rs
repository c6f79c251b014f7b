//! The state of a game: the battlefield, whose turn it is or how it ended, and the running counts.

use serde::{Deserialize, Serialize};

use super::battlefield::Battlefield;
use super::event::Unit;
use super::piece::{Kind, Piece};
use super::turn_order::{Commander, Variant};
use crate::notation::Square;
use crate::rules::Outcome;
use crate::rules::grid::{Highlights, SquareMap};
use crate::rules::seat::{ByColour, Colour};

/// The moves of the last cavalry that draw the battle.
pub const RETREAT_MOVES_TO_DRAW: u8 = 10;
/// The moves in a row with no capture that draw it.
pub const LONGEST_LULL: u8 = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    pub(super) variant: Variant,
    pub(super) field: Battlefield,
    pub(super) stage: Stage,
    /// Moves in a row with no capture.
    pub(super) lull: u8,
    /// Moves that each side's last cavalry has made towards a draw.
    pub(super) retreat_moves: ByColour<u8>,
    /// For each piece, the square where it began the battle.
    pub(super) origins: SquareMap<Square>,
    /// In the order of [`Kind::ALL`].
    pub(super) losses: ByColour<[u8; Kind::ALL.len()]>,
    pub(super) last_to_move: Option<Commander>,
    pub(super) highlights: Highlights,
}

impl Battle {
    pub(super) fn to_move(&self) -> Option<Commander> {
        match self.stage {
            Stage::Turn(commander) => Some(commander),
            Stage::Over(_) => None,
        }
    }

    /// The piece that stands on a square, as events and reports describe it.
    pub(super) fn unit(&self, piece: Piece, at: Square) -> Unit {
        Unit { piece, origin: self.origins.get(at).unwrap_or(at), worth: self.field.figures[piece.kind].worth }
    }

    pub(super) fn losses_by_kind(&self, side: Colour) -> impl Iterator<Item = (Kind, u8)> {
        Kind::ALL.into_iter().zip(self.losses[side])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    Turn(Commander),
    Over(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    GeneralTaken {
        by: Colour,
    },
    /// Every fighting piece of the other side is lost, paralysed or retired.
    Disarmed {
        by: Colour,
    },
    RetreatCovered,
    Deadlock,
    Lull,
}

impl Ending {
    /// Rule 4: how `side` has lost, if it has.
    pub fn defeat_of(side: Colour, field: &Battlefield) -> Option<Self> {
        if !field.has(side, Kind::General) {
            return Some(Self::GeneralTaken { by: !side });
        }
        field.fighters(side).is_empty().then_some(Self::Disarmed { by: !side })
    }

    pub fn outcome(self) -> Outcome {
        match self {
            Self::GeneralTaken { by } => Outcome::won(by, "general-taken"),
            Self::Disarmed { by } => Outcome::won(by, "disarmed"),
            Self::RetreatCovered => Outcome::drawn("retreat-covered"),
            Self::Deadlock => Outcome::drawn("deadlock"),
            Self::Lull => Outcome::drawn("lull"),
        }
    }
}
