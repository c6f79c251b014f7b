//! A unit: what it is, where it stands, and what has become of its figures.

use serde::{Deserialize, Serialize};

use super::ground::{Band, Figures};
use super::order::Stance;
use super::table_reader::{Troops, Weapon};
use crate::dice::{DiceCall, Role};
use crate::rules::seat::Colour;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arm {
    Foot,
    Horse,
    Gun,
}

impl Arm {
    /// Five foot are to three horse and one gun, to the nearest figure.
    pub fn establishment(self, scale: u8) -> u8 {
        let fifths = match self {
            Self::Foot => 5,
            Self::Horse => 3,
            Self::Gun => 1,
        };
        ((scale * fifths + 2) / 5).max(1)
    }

    pub fn dice_a_figure(self) -> u8 {
        if self == Self::Gun { 6 } else { 2 }
    }
}

/// What names a unit in every event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnitTag {
    pub name: String,
    pub letter: char,
    pub side: Colour,
    pub arm: Arm,
}

impl UnitTag {
    /// For dice that this unit throws.
    pub fn call(&self, purpose: &'static str, role: Role) -> DiceCall {
        DiceCall::new(purpose, role).by(self.side.name(), [&self.name])
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub tag: UnitTag,
    pub troops: Troops,
    pub weapon: Weapon,
    pub close_order: bool,
    /// Its strength when whole, which a campaign may have worn down before this battle.
    pub full: u8,
    pub started: u8,
    pub figures: Figures,
    /// A unit that is split among zones still keeps to one band.
    pub band: Band,
    pub leader: bool,
    pub pinned: bool,
    /// Whether it has penetrated the works.
    pub inside: bool,
    pub stance: Stance,
    pub target: Option<usize>,
    pub toll: Casualties,
    pub escaped: u8,
    pub this_turn: ThisTurn,
    pub trace: Option<Trace>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Casualties {
    pub dead: u8,
    pub wounded: u8,
    pub fled: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Dead,
    Wounded,
    Fled,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ThisTurn {
    pub advanced: bool,
    pub charging: bool,
    pub lost_to_fire: u8,
    pub has_tested_stand: bool,
    pub shaken: bool,
}

impl Unit {
    pub fn as_trace(&self) -> Trace {
        Trace { band: self.band, figures: self.figures, escaped: self.escaped }
    }

    pub fn side(&self) -> Colour {
        self.tag.side
    }

    pub fn strength(&self) -> u8 {
        self.figures.total()
    }

    pub fn is_at_half_strength(&self) -> bool {
        2 * self.strength() <= self.full
    }

    pub fn range_to(&self, other: &Self) -> u8 {
        self.band.abs_diff(other.band)
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.tag.name.eq_ignore_ascii_case(name) || name.eq_ignore_ascii_case(self.tag.letter.encode_utf8(&mut [0; 4]))
    }
}

/// A unit as it once was. No rule looks at it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub band: Band,
    pub figures: Figures,
    pub escaped: u8,
}

/// Each turn that the last order brought to an end, and the units as it left them. Deployment is turn 0.
pub type TracedTurns = Vec<(u32, Vec<Trace>)>;
