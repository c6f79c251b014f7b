//! Hand-to-hand fighting: one round a turn in each zone.

use std::collections::VecDeque;

use super::event::{Duel, EventKind, Fighter, Melee};
use super::ground::{MELEE_RANGE, Zone};
use super::position::RangeBands;
use super::table_reader::MoraleTest;
use super::unit::{Arm, Fate, Unit};
use crate::dice::{Dice, Role};
use crate::rules::seat::{ByColour, Colour};

/// After this many throws a tie goes to the defender, so that no melee is endless.
const MOST_THROWS: usize = 10;

impl RangeBands {
    /// A side's units that are at melee range in a zone.
    pub(super) fn engaged(&self, side: Colour, zone: Zone) -> Vec<usize> {
        let in_contact = self.force_in(side, zone).filter(|(_, unit)| self.range_in(unit, zone) == Some(MELEE_RANGE));
        in_contact.map(|(index, _)| index).collect()
    }

    pub(super) fn fight(&mut self, zone: Zone, dice: &mut dyn Dice, events: &mut Vec<EventKind>) {
        let engaged = ByColour::new(|side| self.engaged(side, zone));
        let attacker = !self.defender;
        let defender = self.defender;
        if engaged[attacker].is_empty() {
            return;
        }
        let is_charging = ByColour::new(|side| engaged[side].iter().any(|index| self.units[*index].this_turn.charging));
        for side in [defender, attacker].into_iter().filter(|side| is_charging[!*side]) {
            for &index in &engaged[side] {
                if !self.units[index].this_turn.has_tested_stand {
                    self.units[index].this_turn.has_tested_stand = true;
                    let roll = self.test(&self.units[index], MoraleTest::Stand, dice);
                    self.units[index].this_turn.shaken |= !roll.passed;
                    events.push(self.test_event(index, MoraleTest::Stand, roll));
                }
            }
        }

        // A winner goes to the back of his line, to meet any figure that has not yet fought.
        let figures = |index: &usize| std::iter::repeat_n(*index, self.units[*index].figures[zone].into());
        let mut lines = ByColour::new(|side| engaged[side].iter().flat_map(figures).collect::<VecDeque<_>>());
        let mut duels = Vec::new();
        let mut lost = ByColour::<u16>::default();
        let mut bloodied = Vec::new();
        for _ in 0..lines.white.len().max(lines.black.len()) {
            let (Some(one), Some(other)) = (lines[attacker].pop_front(), lines[defender].pop_front()) else { break };
            let duel = self.duel(one, other, zone, dice);
            let (winner, loser) = if duel.fall.unit.side == defender { (one, other) } else { (other, one) };
            lines[self.units[winner].side()].push_back(winner);
            lost[duel.fall.unit.side] += 1;
            bloodied.push(loser);
            duels.push(duel);
        }

        let assailant = self.assailants[zone as usize].unwrap_or(attacker);
        for index in bloodied {
            let unit = &mut self.units[index];
            unit.this_turn.shaken |= unit.side() != assailant && lost[!assailant] > lost[assailant];
        }
        let at_works = engaged[defender].iter().any(|index| self.is_in_works(&self.units[*index], zone));
        events.push(EventKind::Melee(Melee { zone, at_works, lost, duels }));
    }

    fn duel(&mut self, attacker: usize, defender: usize, zone: Zone, dice: &mut dyn Dice) -> Duel {
        let one = &self.units[attacker];
        let other = &self.units[defender];
        let attack = self.fighter(one, other, zone);
        let defence = self.fighter(other, one, zone);
        let holds_ties = self.is_in_works(other, zone);
        let margin = |[a, d]: [u16; 2]| (a + u16::from(attack.bonus)).cmp(&(d + u16::from(defence.bonus)));

        let mut throws = Vec::new();
        let last = loop {
            let throw = [(one, other), (other, one)].map(|(unit, enemy)| {
                dice.call(&|| unit.tag.call("melee", Role::Melee).against([&enemy.tag.name]));
                dice.roll(6)
            });
            throws.push(throw);
            if margin(throw).is_ne() || holds_ties || throws.len() == MOST_THROWS {
                break throw;
            }
        };
        let (loser, face) = if margin(last).is_gt() { (defender, last[1]) } else { (attacker, last[0]) };
        let fate = if face <= self.modifiers.killed.into() {
            Fate::Dead
        } else if face <= self.modifiers.wounded.into() {
            Fate::Wounded
        } else {
            Fate::Fled
        };

        let margins = (1..=6).flat_map(|a| (1..=6).map(move |d| [a, d])).map(margin);
        let chances = margins.clone().filter(|margin| margin.is_gt()).count();
        let out_of = margins.filter(|margin| holds_ties || margin.is_ne()).count();
        let fall = self.lose_figure(loser, zone, fate, dice);
        Duel { attacker: attack, defender: defence, chances, out_of, throws, fall }
    }

    fn fighter(&self, unit: &Unit, enemy: &Unit, zone: Zone) -> Fighter {
        let bonuses = [
            (true, unit.troops.bonus),
            (unit.this_turn.charging, unit.troops.charging_bonus),
            (unit.leader, self.modifiers.leader),
            (self.is_in_works(unit, zone), self.modifiers.works),
            (unit.tag.arm == Arm::Horse && enemy.tag.arm != Arm::Horse, self.modifiers.horse),
        ];
        let bonus = bonuses.into_iter().filter(|(applies, _)| *applies).map(|(_, bonus)| bonus).sum();
        Fighter { unit: unit.tag.clone(), bonus }
    }
}
