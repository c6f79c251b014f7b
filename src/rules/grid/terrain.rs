//! What a square may be besides open ground.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Terrain {
    Wood,
    Impassable,
}

impl Terrain {
    /// On a diagram.
    pub fn glyph(self) -> char {
        match self {
            Self::Wood => '^',
            Self::Impassable => '=',
        }
    }
}
