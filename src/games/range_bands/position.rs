//! The state of a range-band battle, and the questions that every phase asks of it.

use serde::{Deserialize, Serialize};

use super::ground::{self, Ground, Zone};
use super::table_reader::Modifiers;
use super::unit::{TracedTurns, Unit};
use crate::rules::seat::{ByColour, Colour};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RangeBands {
    pub defender: Colour,
    pub ground: Ground,
    pub modifiers: Modifiers,
    pub cards: Cards,
    pub house_tables: bool,
    /// In the order of their headers. An index here names a unit for the whole battle.
    pub units: Vec<Unit>,
    pub stage: Stage,
    pub turn: u8,
    pub last_turn: u8,
    pub deployed: ByColour<bool>,
    /// Until this turn a side fights on its standing orders, and is not asked.
    pub unasked_until: ByColour<u8>,
    /// In each zone, who began the melee, if it was by a charge.
    pub assailants: [Option<Colour>; 4],
    /// Figures lost to fire, who are dead and wounded by turns.
    pub shot: ByColour<u16>,
    pub dice_thrown: u32,
    pub turns: TracedTurns,
}

/// Where the parent game's playing cards are used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cards {
    pub sequence: bool,
    pub casualties: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    #[serde(rename = "Mustered")]
    NotStarted,
    /// The defenders only. The attackers deploy with their first move.
    Deploying,
    Attack,
    Defence,
    Over(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Carried,
    Repulsed,
    Nightfall,
    GotAway,
    CutOff,
}

impl RangeBands {
    pub fn acting(&self) -> Option<Colour> {
        match self.stage {
            Stage::NotStarted | Stage::Deploying | Stage::Defence => Some(self.defender),
            Stage::Attack => Some(!self.defender),
            Stage::Over(_) => None,
        }
    }

    pub fn defends(&self, unit: &Unit) -> bool {
        unit.side() == self.defender
    }

    /// A side's units that are still on the field.
    pub fn force(&self, side: Colour) -> impl Iterator<Item = (usize, &Unit)> {
        self.units.iter().enumerate().filter(move |(_, unit)| unit.side() == side && unit.strength() > 0)
    }

    pub fn force_in(&self, side: Colour, zone: Zone) -> impl Iterator<Item = (usize, &Unit)> {
        self.force(side).filter(move |(_, unit)| unit.figures[zone] > 0)
    }

    pub fn indices(&self, side: Colour) -> Vec<usize> {
        self.force(side).map(|(index, _)| index).collect()
    }

    pub fn figures_in(&self, side: Colour, zone: Zone) -> u16 {
        self.force_in(side, zone).map(|(_, unit)| u16::from(unit.figures[zone])).sum()
    }

    /// The range from a unit to the nearest enemy in one zone.
    pub fn range_in(&self, unit: &Unit, zone: Zone) -> Option<u8> {
        self.force_in(!unit.side(), zone).map(|(_, enemy)| unit.range_to(enemy)).min()
    }

    /// The range to the nearest enemy in any zone where the unit has figures.
    pub fn range(&self, unit: &Unit) -> Option<u8> {
        unit.figures.zones().filter_map(|zone| self.range_in(unit, zone)).min()
    }

    pub fn is_in_works(&self, unit: &Unit, zone: Zone) -> bool {
        self.defends(unit) && unit.band == ground::HOME && self.ground.works.contains(&zone)
    }
}
