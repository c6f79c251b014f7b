//! Tests of nerve, retirements, and units that break.

use std::cmp::Reverse;

use super::battle::{Battle, STAND_OFF};
use super::event::{Event, Retreat, Roll};
use super::going::Going;
use super::set::Set;
use super::unit::{State, UnitId, of_a_move};
use crate::dice::Dice;
use crate::rules::geometry::{Hand, Heading, Inches, Quarter};

impl Battle {
    /// Junior General's: at or under the bases left, and a 6 always fails.
    pub fn test(&self, id: UnitId, dice: &mut dyn Dice) -> Roll {
        let (unit, general) = (&self.units[id], self.general_with(id).map_or(0, |general| general.troops.nerve));
        Roll::between(1, (unit.strength + unit.troops.nerve + general).min(5), dice)
    }

    /// Whether it is too weak to stay past the end of the turn.
    pub fn is_broken(&self, id: UnitId) -> bool {
        let (left, started) = (i64::from(self.units[id].strength), i64::from(self.units[id].started));
        100 * left < self.figures.breaks * started || (self.has_morale && 3 * left <= started)
    }

    pub fn try_morale(&mut self, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        for id in 0..self.units.len() {
            let unit = &self.units[id];
            if !unit.is_in_the_field() {
                continue;
            }
            let (tag, is_shaken) = (unit.tag.clone(), unit.this_turn.has_lost && !unit.this_turn.has_retired);
            if self.is_broken(id) {
                events.push(Event::Broke { unit: tag, fled: unit.strength, place: self.part_at(unit.place()) });
                self.rout(id);
            } else if self.set == Set::JuniorGeneral && is_shaken {
                let roll = self.test(id, dice);
                let retreat = (!roll.passed).then(|| self.retire(id, self.nearest_enemy(id).as_slice()));
                events.push(Event::Tested { unit: tag, roll, retreat });
            }
        }
    }

    fn rout(&mut self, id: UnitId) {
        self.units[id].state = State::Fled;
        self.traces.fallen.extend((!self.traces.fallen.contains(&id)).then_some(id));
    }

    /// Straight away from some enemies, or 45 degrees off that if it gets further so, and still facing as it was.
    /// It passes through friends, but not through the enemy. Its orders are forgotten.
    pub fn retire(&mut self, id: UnitId, from: &[UnitId]) -> Retreat {
        let (unit, going) = (&self.units[id], Going::new(self, id));
        let (block, middle) = (unit.block(), self.ground.middle());
        let threats = || from.iter().map(|enemy| self.units[*enemy].place());
        let behind = threats().find(|enemy| !block.has_before_it(*enemy) && !block.pose.has_in(Quarter::Front, *enemy));
        let is_only_behind = threats().all(|enemy| block.is_outflanked_from(enemy));
        let away = behind.filter(|_| is_only_behind).and_then(|enemy| Heading::between(enemy, unit.place()));
        let away = away.unwrap_or(block.pose.heading.reversed());

        let mut maze = going.maze(block, STAND_OFF, |other, _| self.are_enemies(id, other));
        maze.obstacles.retain(|(_, is_enemy)| *is_enemy);
        let (pace, allowed) = (unit.drill.pace, of_a_move(self.figures.recoil));
        let attempt = |heading: Heading| {
            // Junior General's six inches are the same over any ground.
            let (most, allowed) =
                if self.set == Set::Charge { (pace, allowed) } else { (self.figures.retire, i64::MAX) };
            let (end, meets_edge) = going.straight_on(block, heading, most);
            let way = maze.straight(end);
            let reached = going.strides(&way, pace, allowed).last().map_or(unit.place(), |last| last.place);
            let is_off = meets_edge && reached == end;
            let mut strides = going.strides_of(block, &way, pace, allowed);
            let (place, distance) =
                strides.pop().map_or((unit.place(), Inches::ZERO), |last| (last.place, last.distance));
            (place, distance, is_off, way.stop.is_none() && place == reached)
        };
        let straight = attempt(away);
        let aslant =
            || Hand::BOTH.map(|hand| attempt(away.turned(hand))).into_iter().filter(|(_, _, is_off, _)| !is_off);
        let (place, distance, is_off, _) = match straight {
            (_, _, true, _) | (.., true) => straight,
            _ => {
                let further = aslant().filter(|(_, distance, ..)| *distance > straight.1);
                further
                    .min_by_key(|(place, distance, ..)| (Reverse(*distance), middle.range_to(*place)))
                    .unwrap_or(straight)
            }
        };

        let (start, part) = (unit.place(), self.part_at(unit.place()));
        self.traces.moves.retain(|(moved, _)| *moved != id);
        self.traces.moves.push((id, start));
        let unit = &mut self.units[id];
        (unit.pose.place, unit.this_turn.has_retired, unit.mark) = (place, true, None);
        unit.tasks.clear();
        let (tag, to, fled) = (unit.tag.clone(), unit.pose, if is_off { unit.strength } else { 0 });
        if is_off {
            self.rout(id);
        }
        // To the nearest tenth, since a diagonal is a hair out.
        let distance = Inches::from_hundredths((distance.hundredths() + 5) / 10 * 10);
        Retreat { unit: tag, distance, to, fled, is_trapped: self.is_engaged(id), place: part }
    }
}
