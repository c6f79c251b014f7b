//! The state of a naval game.

use serde::{Deserialize, Serialize};

use super::last_moves::Wakes;
use super::sea::Sea;
use super::ship::Preference;
use crate::rules::Outcome;
use crate::rules::seat::{ByColour, Colour};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Naval {
    pub sea: Sea,
    pub turn: u32,
    pub last_turn: u32,
    pub preference: ByColour<Preference>,
    pub stage: Stage,
    pub wakes: Wakes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    /// `first` is `None` where it is left to the toss.
    #[serde(rename = "Unbegun")]
    NotStarted {
        first: Option<Colour>,
    },
    /// A preference costs no activation, so only one is allowed before each: the game must end.
    Acting {
        side: Colour,
        has_set_repairs: bool,
    },
    Over(Outcome),
}
