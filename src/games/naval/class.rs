//! A class of ship, and the weapons that it may carry.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::tables::Ranges;
use crate::rules::geometry::{Inches, Quarter};

/// Shared, since a search copies every ship many times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Figures", into = "Figures")]
pub struct Class(Arc<Figures>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// In lower case, and in the singular.
    pub name: String,
    /// Its place among the game's classes.
    pub number: usize,
    pub speed: Inches,
    /// From the bow, with any tube last.
    pub weapons: Vec<Weapon>,
    /// The number of waterline hits that sinks her.
    pub sinks_at: u8,
    pub value: u32,
    pub is_unarmoured: bool,
    pub guns: Ranges,
    pub torpedo: Ranges,
}

impl Figures {
    pub fn ranges(&self, weapon: Weapon) -> &Ranges {
        if weapon == Weapon::Tube { &self.torpedo } else { &self.guns }
    }

    /// How many damage dice each hit from this class throws.
    pub fn dice_against(&self, target: &Self) -> usize {
        if target.is_unarmoured && !self.is_unarmoured { 2 } else { 1 }
    }

    pub fn plural(&self) -> String {
        let hisses = ["s", "x", "ch", "sh"].iter().any(|end| self.name.ends_with(end));
        format!("{}{}", self.name, if hisses { "es" } else { "s" })
    }
}

impl Deref for Class {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.0
    }
}

impl From<Figures> for Class {
    fn from(figures: Figures) -> Self {
        Self(Arc::new(figures))
    }
}

impl From<Class> for Figures {
    fn from(class: Class) -> Self {
        Arc::unwrap_or_clone(class.0)
    }
}

/// Turrets are lettered from the bow, as in the Royal Navy: A and B forward, X and Y aft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Weapon {
    A,
    B,
    X,
    Y,
    #[serde(rename = "tube")]
    Tube,
}

impl Weapon {
    pub const TURRETS: [Self; 4] = [Self::A, Self::B, Self::X, Self::Y];

    pub fn arcs(self) -> &'static [Quarter] {
        match self {
            Self::A | Self::B => &[Quarter::Front, Quarter::Left, Quarter::Right],
            Self::X | Self::Y => &[Quarter::Rear, Quarter::Left, Quarter::Right],
            Self::Tube => &[Quarter::Left, Quarter::Right],
        }
    }
}

impl fmt::Display for Weapon {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["A", "B", "X", "Y", "tube"][*self as usize])
    }
}
