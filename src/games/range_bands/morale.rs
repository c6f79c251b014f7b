//! Morale tests.

use super::RangeBands;
use super::event::{Deed, Roll, Test};
use super::ground::Figures;
use super::tables::Trial;
use super::unit::Unit;
use crate::dice::Dice;

impl RangeBands {
    pub(super) fn test(&self, unit: &Unit, trial: Trial, dice: &mut dyn Dice) -> Roll {
        let harder = if unit.leader { 0 } else { self.modifiers.leaderless };
        Roll::at_or_under(unit.troops.morale[trial as usize].saturating_sub(harder), dice)
    }

    pub(super) fn tested(&self, index: usize, trial: Trial, roll: Roll) -> Deed {
        let unit = &self.units[index];
        let routed = !roll.passed && matches!(trial, Trial::Shaken | Trial::Critical);
        let fled = if routed { unit.strength() } else { 0 };
        Deed::Test(Test { unit: unit.tag.clone(), trial, roll, leader: unit.leader, routed, fled })
    }

    /// The end of a turn. Nobody runs from an enemy who has already gone.
    pub(super) fn test_morale(&mut self, dice: &mut dyn Dice, deeds: &mut Vec<Deed>) {
        for index in [!self.defender, self.defender].map(|side| self.indices(side)).concat() {
            let unit = &self.units[index];
            if self.force(!unit.side()).next().is_none() {
                return;
            }
            let due = [
                (Trial::Shaken, unit.this_turn.shaken),
                (Trial::Critical, unit.is_at_half_strength()),
                (Trial::Pinned, unit.pinned),
            ];
            for (trial, _) in due.into_iter().filter(|(_, is_due)| *is_due) {
                let roll = self.test(&self.units[index], trial, dice);
                deeds.push(self.tested(index, trial, roll));
                let unit = &mut self.units[index];
                if trial == Trial::Pinned {
                    unit.pinned = !roll.passed;
                } else if !roll.passed {
                    unit.toll.fled += unit.strength();
                    unit.figures = Figures::default();
                }
                if !roll.passed {
                    break;
                }
            }
        }
    }
}
