//! What a unit does in a turn under its standing orders, or at its own discretion.
//!
//! Records replay through this, so it is part of the rules and uses no chance.

use std::cmp::Reverse;

use super::check::Shift;
use super::ground::{HOME, MELEE_RANGE, Zone};
use super::order::Stance;
use super::position::RangeBands;
use super::unit::{Arm, Unit};
use crate::rules::seat::Colour;

/// Turns that an assault needs after a bombardment, and after an exchange of rifle fire.
const TIME_TO_ASSAULT: u8 = 8;
const TIME_TO_CHARGE: u8 = 4;
const CHARGING_RANGE: u8 = MELEE_RANGE + 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    Stay,
    Advance,
    Retreat,
}

impl RangeBands {
    pub(super) fn intent(&self, unit: &Unit) -> Intent {
        let lies = |halt: Option<i8>, way: i8| halt.is_none_or(|halt| (halt - unit.band).signum() == way);
        match unit.stance {
            Stance::Advance(halt) if lies(halt, self.forward(unit)) => Intent::Advance,
            Stance::Retreat(halt) if lies(halt, -self.forward(unit)) => Intent::Retreat,
            Stance::Discretion if self.defends(unit) => self.defenders_discretion(unit),
            Stance::Discretion if self.would_attack(unit) => Intent::Advance,
            _ => Intent::Stay,
        }
    }

    /// Adds to the shifts that were ordered: from each zone with no enemy, towards the fighting.
    pub(super) fn with_own_shifts(&self, side: Colour, mut shifts: Vec<Shift>) -> Vec<Shift> {
        let seeks_battle = |unit: &Unit| match unit.stance {
            Stance::Advance(_) => true,
            Stance::Discretion => !(self.defends(unit) && self.ground.allows_escape()),
            Stance::Hold | Stance::Retreat(_) => false,
        };
        for &from in &self.ground.zones {
            if self.figures_in(!side, from) > 0 || shifts.iter().any(|ordered| ordered.from == from) {
                continue;
            }
            let Some(to) = self.ground.neighbours(from).min_by_key(|to| Reverse(self.figures_in(!side, *to))) else {
                continue;
            };
            let willing = self.force_in(side, from).filter(|(_, unit)| seeks_battle(unit));
            shifts.extend(
                willing.map(|(unit, _)| Shift { unit, from, to }).find(|shift| self.check_shift(*shift).is_ok()),
            );
        }
        shifts
    }

    /// Troops who do better with cold steel than by shooting.
    pub(super) fn is_for_shock(unit: &Unit) -> bool {
        let Unit { tag, weapon, troops, .. } = unit;
        tag.arm != Arm::Gun && (tag.arm == Arm::Horse || weapon.reach() <= MELEE_RANGE || troops.charging_bonus > 0)
    }

    fn would_attack(&self, unit: &Unit) -> bool {
        let (Some(zone), Some(range)) = (unit.figures.zones().next(), self.range(unit)) else {
            return unit.tag.arm != Arm::Gun;
        };
        if unit.tag.arm == Arm::Gun {
            return range > unit.weapon.reach();
        }
        let turns_left = self.last_turn - self.turn;
        let guns = self.force_in(unit.side(), zone).filter(|(_, friend)| friend.tag.arm == Arm::Gun);
        let barrage = guns.map(|(_, gun)| gun.weapon.reach()).max().unwrap_or(0);
        let danger = self.reach_in(self.defender, zone).max(CHARGING_RANGE);
        if barrage > danger && range > danger && turns_left >= TIME_TO_ASSAULT {
            // To go further would screen the guns.
            return range > barrage;
        }
        let outnumbers = self.figures_in(unit.side(), zone) >= 2 * self.figures_in(self.defender, zone);
        Self::is_for_shock(unit) || range > unit.weapon.reach() || outnumbers || turns_left < TIME_TO_CHARGE
    }

    fn defenders_discretion(&self, unit: &Unit) -> Intent {
        let range = self.range(unit);
        let is_in_works = unit.figures.zones().any(|zone| self.is_in_works(unit, zone));
        let gives_ground = self.ground.withdrawal.is_some() && !is_in_works && range == Some(CHARGING_RANGE);
        if self.ground.allows_escape() || (gives_ground && unit.band <= HOME) {
            return Intent::Retreat;
        }
        match range {
            None if unit.band > HOME => Intent::Retreat,
            Some(_) if unit.tag.arm == Arm::Gun => Intent::Stay,
            Some(_) if unit.band > HOME || unit.figures.zones().all(|zone| self.is_outranged(unit, zone)) => {
                Intent::Advance
            }
            _ => Intent::Stay,
        }
    }

    /// Under a fire that nobody in the zone can answer, from an enemy who is coming no nearer.
    fn is_outranged(&self, unit: &Unit, zone: Zone) -> bool {
        let enemies = || self.force_in(!unit.side(), zone).map(|(_, enemy)| enemy);
        self.range_in(unit, zone) > Some(self.reach_in(unit.side(), zone))
            && enemies().any(|enemy| enemy.weapon.reach() >= enemy.range_to(unit))
            && !enemies().any(|enemy| enemy.this_turn.advanced)
    }

    fn reach_in(&self, side: Colour, zone: Zone) -> u8 {
        self.force_in(side, zone).map(|(_, unit)| unit.weapon.reach()).max().unwrap_or(0)
    }
}
