//! The kinds of troops, with their formations and ranges, and the figures of the rules.

use serde::{Deserialize, Serialize};

use super::unit_name::one_of;
use crate::notation::lex::Parsed;
use crate::rules::geometry::Inches;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arm {
    Foot,
    /// Skirmishers.
    Light,
    Bows,
    Horse,
    Gun,
    /// One figure, who takes no room and comes to no harm.
    General,
}

impl Arm {
    pub const ALL: [Self; 6] = [Self::Foot, Self::Light, Self::Bows, Self::Horse, Self::Gun, Self::General];

    pub fn name(self) -> &'static str {
        ["foot", "light", "bows", "horse", "gun", "general"][self as usize]
    }

    pub fn is_on_foot(self) -> bool {
        matches!(self, Self::Foot | Self::Light | Self::Bows)
    }

    pub fn can_charge(self) -> bool {
        !matches!(self, Self::Gun | Self::General)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Formation {
    Line,
    Column,
    Unlimbered,
    Limbered,
    Square,
}

impl Formation {
    pub fn parse(input: &str) -> Parsed<'_, Self> {
        one_of([Self::Line, Self::Column, Self::Unlimbered, Self::Limbered, Self::Square], Self::name)(input)
    }

    pub fn name(self) -> &'static str {
        ["line", "column", "unlimbered", "limbered", "square"][self as usize]
    }

    /// Troops on the march wheel freely, and cannot fire.
    pub fn is_of_march(self) -> bool {
        matches!(self, Self::Column | Self::Limbered)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drill {
    pub formation: Formation,
    pub pace: Inches,
    pub ranks: u16,
    /// If given, it settles the ranks.
    pub files: Option<u16>,
    /// The hundredths of its dice that a unit throws when it fires so.
    pub fire: i64,
}

impl Drill {
    /// The front rank of so many.
    pub fn files(self, strength: u16) -> u16 {
        self.files.unwrap_or(strength.div_ceil(self.ranks)).min(strength).max(1)
    }
}

/// One band of range. Shares are in hundredths.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub reach: Inches,
    pub needs: u16,
    pub at_skirmishers: u16,
    pub at_cover: u16,
    pub share: i64,
    pub shelter: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Troops {
    pub name: String,
    pub arm: Arm,
    pub strength: u16,
    /// The room that one figure takes.
    pub width: Inches,
    pub depth: Inches,
    pub worth: u16,
    /// Never empty, and those for fighting come first.
    pub drills: Vec<Drill>,
    /// The shortest first.
    pub bands: Vec<Band>,
    /// The hundredths of its move that it may use, and still fire.
    pub shoots: i64,
    pub standing: u16,
    pub dice: u16,
    /// To a die, when it fires.
    pub men: u16,
    /// The men on a base, who fight together.
    pub base: u16,
    pub crew: u16,
    pub nerve: u16,
    pub melee: u16,
    pub handicap: u16,
    /// In hundredths.
    pub points: i64,
    pub save: u16,
}

impl Troops {
    pub fn drill(&self, formation: Formation) -> Option<Drill> {
        self.drills.iter().copied().find(|drill| drill.formation == formation)
    }

    pub fn fighting_drill(&self) -> Drill {
        self.drills[0]
    }

    pub fn reach(&self) -> Option<Inches> {
        self.bands.last().map(|band| band.reach)
    }
}

/// What makes a unit better or worse than others of its kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    pub name: Option<String>,
    /// Each is added to its dice, or for nerve to the number that it must not throw above.
    pub nerve: i32,
    pub melee: i32,
    pub fire: i32,
    /// The hundredths of its strength below which it breaks, if not the usual.
    pub breaks: Option<i64>,
}

/// The `Rule:` rows. Shares are in hundredths, and a variant leaves at nought those that it has no use for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleFigures {
    pub wheel: i64,
    pub form: i64,
    pub reserves: u16,
    pub numbers: u16,
    pub flank: u16,
    pub retire: Inches,
    pub margin: u16,
    pub recoil: i64,
    pub breaks: i64,
    pub points: i64,
    pub home: u16,
    pub shock: u16,
    pub square: u16,
    pub dense: u16,
}
