//! Morale tests.

use super::event::{EventKind, Roll, Test};
use super::ground::Figures;
use super::position::RangeBands;
use super::table_reader::MoraleTest;
use super::unit::Unit;
use crate::dice::Dice;

impl RangeBands {
    pub(super) fn test(&self, unit: &Unit, trial: MoraleTest, dice: &mut dyn Dice) -> Roll {
        let harder = if unit.leader { 0 } else { self.modifiers.leaderless };
        let purpose = match trial {
            MoraleTest::Close => "charge",
            MoraleTest::Stand => "stand",
            MoraleTest::Pinned => "pinned",
            MoraleTest::Shaken | MoraleTest::Critical => "morale",
        };
        Roll::at_or_under(unit.troops.morale[trial as usize].saturating_sub(harder), &unit.tag, purpose, dice)
    }

    pub(super) fn test_event(&self, index: usize, trial: MoraleTest, roll: Roll) -> EventKind {
        let unit = &self.units[index];
        let routed = !roll.passed && matches!(trial, MoraleTest::Shaken | MoraleTest::Critical);
        let fled = if routed { unit.strength() } else { 0 };
        EventKind::Test(Test { unit: unit.tag.clone(), trial, roll, leader: unit.leader, routed, fled })
    }

    /// The end of a turn. Nobody runs from an enemy who has already gone.
    pub(super) fn test_morale(&mut self, dice: &mut dyn Dice, events: &mut Vec<EventKind>) {
        for index in [!self.defender, self.defender].map(|side| self.indices(side)).concat() {
            let unit = &self.units[index];
            if self.force(!unit.side()).next().is_none() {
                return;
            }
            let due = [
                (MoraleTest::Shaken, unit.this_turn.shaken),
                (MoraleTest::Critical, unit.is_at_half_strength()),
                (MoraleTest::Pinned, unit.pinned),
            ];
            for (trial, _) in due.into_iter().filter(|(_, is_due)| *is_due) {
                let roll = self.test(&self.units[index], trial, dice);
                events.push(self.test_event(index, trial, roll));
                let unit = &mut self.units[index];
                if trial == MoraleTest::Pinned {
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
