//! The types of orders: as they are written, and once they are found legal.

use super::battlefield::Soldier;
use super::piece_stats::{Bow, KindName};
use super::preset_deployments::Array;
use crate::notation::Square;
use crate::rules::grid::Direction;
use crate::rules::seat::Colour;

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Deploy(Deployment),
    /// `attack` is true when the player wrote `x`.
    Move {
        from: Square,
        to: Square,
        attack: bool,
    },
    Fire(Vec<Shot>),
    FireAll,
    Hold,
    Pass,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub from: Square,
    pub to: Square,
}

/// Soldiers on their squares, as an order or a `Place:` header gives them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deployment {
    pub array: Option<Array>,
    /// Besides those of the array.
    pub soldiers: Vec<(KindName, Square)>,
    pub general: Option<Square>,
}

impl From<Array> for Deployment {
    fn from(array: Array) -> Self {
        Self { array: Some(array), ..Self::default() }
    }
}

/// An order that can be carried out whatever the dice do.
#[derive(Clone, Debug, PartialEq)]
pub enum Legal {
    /// Each of the `soldiers` goes on his origin.
    Deploy {
        side: Colour,
        deployment: Deployment,
        soldiers: Vec<Soldier>,
    },
    Move(LegalMove),
    Volley {
        side: Colour,
        shots: Vec<LegalShot>,
    },
    Hold(Square, Soldier),
    Pass(Colour),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LegalMove {
    pub soldier: Soldier,
    pub from: Square,
    pub to: Square,
    pub direction: Direction,
    /// Whether an enemy soldier or the enemy King stands on `to`.
    pub is_attack: bool,
    pub defender: Option<Soldier>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LegalShot {
    pub from: Square,
    pub to: Square,
    pub archer: Soldier,
    pub bow: Bow,
    pub target: Soldier,
}

impl From<&Legal> for Order {
    fn from(legal: &Legal) -> Self {
        match legal {
            Legal::Deploy { deployment, .. } => Self::Deploy(deployment.clone()),
            Legal::Move(made) => Self::Move { from: made.from, to: made.to, attack: made.is_attack },
            Legal::Volley { shots, .. } => {
                Self::Fire(shots.iter().map(|shot| Shot { from: shot.from, to: shot.to }).collect())
            }
            Legal::Hold(..) => Self::Hold,
            Legal::Pass(_) => Self::Pass,
        }
    }
}
