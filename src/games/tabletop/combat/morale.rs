//! Tests of nerve, retirements, and units that break.

use std::cmp::Reverse;

use crate::dice::Dice;
use crate::games::tabletop::event::{Event, Retreat, Roll};
use crate::games::tabletop::movement::pathfinding::Pathfinder;
use crate::games::tabletop::position::{Battle, STAND_OFF};
use crate::games::tabletop::unit::{State, UnitId, of_a_move};
use crate::games::tabletop::variant::Variant;
use crate::rules::Events;
use crate::rules::geometry::{Hand, Heading, Inches, Point, Quarter};

/// Where a unit would end if it retired on one heading.
struct Retirement {
    place: Point,
    distance: Inches,
    is_off_table: bool,
    is_unhindered: bool,
}

impl Battle {
    /// Junior General's: at or under the bases left, and a 6 always fails.
    pub fn test(&self, id: UnitId, purpose: &'static str, dice: &mut dyn Dice) -> Roll {
        Roll::between(1, self.nerve(id), &self.units[id].tag, purpose, dice)
    }

    /// The highest face with which it passes.
    pub fn nerve(&self, id: UnitId) -> u16 {
        let unit = &self.units[id];
        let general = self.general_with(id).map_or(0, |general| general.troops.nerve);
        let nerve = i32::from(unit.strength + unit.troops.nerve + general) + unit.quality.nerve;
        nerve.clamp(1, 5) as u16
    }

    /// Whether it is too weak to stay past the end of the turn.
    pub fn is_broken(&self, id: UnitId) -> bool {
        self.units[id].strength < self.fewest_that_stay(id)
    }

    pub fn fewest_that_stay(&self, id: UnitId) -> u16 {
        let unit = &self.units[id];
        let by_share = (unit.quality.breaks.unwrap_or(self.figures.breaks) as u16 * unit.started).div_ceil(100);
        by_share.max(if self.has_morale { unit.started / 3 + 1 } else { 1 })
    }

    pub fn test_morale(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        for id in 0..self.units.len() {
            let unit = &self.units[id];
            if !unit.is_in_the_field() {
                continue;
            }
            let tag = unit.tag.clone();
            let is_shaken = unit.this_turn.has_lost && !unit.this_turn.has_retired;
            if self.is_broken(id) {
                events.push(Event::Broke { unit: tag, fled: unit.strength, place: self.part_at(unit.place()) });
                self.rout(id);
            } else if self.variant == Variant::JuniorGeneral && is_shaken {
                let roll = self.test(id, "morale", dice);
                let retreat = (!roll.passed).then(|| self.retire(id, self.nearest_enemy(id).as_slice()));
                events.push(Event::Tested { unit: tag, roll, retreat });
            }
        }
    }

    fn rout(&mut self, id: UnitId) {
        self.units[id].state = State::Fled;
        if !self.traces.fallen.contains(&id) {
            self.traces.fallen.push(id);
        }
    }

    /// Straight away from some enemies, or 45 degrees off that if it gets further so, and still facing as it was.
    /// It passes through friends, but not through the enemy. Its orders are forgotten.
    pub fn retire(&mut self, id: UnitId, from: &[UnitId]) -> Retreat {
        let unit = &self.units[id];
        let pathfinder = Pathfinder::new(self, id);
        let block = unit.block();
        let middle = self.ground.middle();
        let threats = || from.iter().map(|enemy| self.units[*enemy].place());
        let behind = threats().find(|enemy| !block.has_before_it(*enemy) && !block.pose.has_in(Quarter::Front, *enemy));
        let is_only_behind = threats().all(|enemy| block.is_outflanked_from(enemy));
        let away = match behind {
            Some(enemy) if is_only_behind => Heading::between(enemy, unit.place()),
            _ => None,
        };
        let away = away.unwrap_or(block.pose.heading.reversed());

        let mut maze = pathfinder.maze(block, STAND_OFF, |other, _| self.are_enemies(id, other));
        maze.obstacles.retain(|(_, is_enemy)| *is_enemy);
        let pace = unit.drill.pace;
        let allowed = of_a_move(self.figures.recoil);
        let attempt = |heading: Heading| {
            // Junior General's six inches are the same over any ground.
            let (most, allowed) =
                if self.variant == Variant::Charge { (pace, allowed) } else { (self.figures.retire, i64::MAX) };
            let (end, meets_edge) = pathfinder.straight_on(block, heading, most);
            let route = maze.straight(end);
            let reached =
                pathfinder.strides(&route, unit.drill, pace, allowed).last().map_or(unit.place(), |last| last.place);
            let is_off_table = meets_edge && reached == end;
            let last = pathfinder.strides_of(block, &route, unit.drill, pace, allowed).pop();
            let place = last.map_or(unit.place(), |last| last.place);
            let distance = last.map_or(Inches::ZERO, |last| last.distance);
            Retirement { place, distance, is_off_table, is_unhindered: route.stop.is_none() && place == reached }
        };
        let mut best = attempt(away);
        if !best.is_off_table && !best.is_unhindered {
            let aslant = Hand::BOTH.map(|hand| attempt(away.turned(hand)));
            let further = aslant.into_iter().filter(|other| !other.is_off_table && other.distance > best.distance);
            best = further.min_by_key(|other| (Reverse(other.distance), middle.range_to(other.place))).unwrap_or(best);
        }
        let Retirement { place, distance, is_off_table, .. } = best;

        let start = unit.place();
        let part = self.part_at(unit.place());
        self.traces.moves.retain(|(moved, _)| *moved != id);
        self.traces.moves.push((id, start));
        let unit = &mut self.units[id];
        unit.pose.place = place;
        unit.this_turn.has_retired = true;
        unit.mark = None;
        unit.tasks.clear();
        let tag = unit.tag.clone();
        let to = unit.pose;
        let fled = if is_off_table { unit.strength } else { 0 };
        if is_off_table {
            self.rout(id);
        }
        // To the nearest tenth, since a diagonal is a hair out.
        let distance = Inches::from_hundredths((distance.hundredths() + 5) / 10 * 10);
        Retreat { unit: tag, distance, to, fled, is_trapped: self.is_engaged(id), place: part }
    }
}
