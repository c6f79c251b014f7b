//! The kinds of piece, with their names and letters.

use serde::{Deserialize, Serialize};

use crate::rules::seat::Colour;

/// The rules give each of these a part of its own. What it can do in squares is in the game's figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    General,
    Ammunition,
    Gun,
    Shell,
    Cavalry,
    Infantry,
}

impl Kind {
    pub const ALL: [Self; 6] = [Self::General, Self::Ammunition, Self::Gun, Self::Shell, Self::Cavalry, Self::Infantry];

    /// Its place in [`Kind::ALL`].
    pub fn index(self) -> usize {
        self as usize
    }

    pub fn is_passive(self) -> bool {
        matches!(self, Self::General | Self::Ammunition)
    }

    pub fn letter(self) -> char {
        match self {
            Self::General => 'K',
            Self::Ammunition => 'A',
            Self::Gun => 'G',
            Self::Shell => 'S',
            Self::Cavalry => 'C',
            Self::Infantry => 'I',
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::Ammunition => "ammunition",
            Self::Gun => "gun",
            Self::Shell => "shell",
            Self::Cavalry => "cavalry",
            Self::Infantry => "infantry",
        }
    }

    pub fn plural(self) -> &'static str {
        match self {
            Self::General => "generals",
            Self::Gun => "guns",
            Self::Shell => "shells",
            Self::Ammunition | Self::Cavalry | Self::Infantry => self.name(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Piece {
    pub side: Colour,
    pub kind: Kind,
}

impl Piece {
    pub fn letter(self) -> char {
        self.side.letter(self.kind.letter())
    }
}
