//! One unit's move, worked out from its standing orders. It throws no dice, and changes nothing.

use super::battle::{Battle, STAND_OFF};
use super::event::Hitch;
use super::going::Going;
use super::marcher::{Frame, IsOver, Marcher, NEAR_ENOUGH, Track};
use super::order::{Aim, Course, Task};
use super::unit::{Object, State, UnitId};
use crate::rules::geometry::{Hand, Heading, Inches, Point, Pose};

const FURTHER_THAN_ANY_TABLE: Inches = Inches::whole(400);

pub fn plan(battle: &Battle, id: UnitId) -> Track {
    let unit = &battle.units[id];
    let now = Frame {
        spent: 0,
        pose: unit.pose,
        drill: unit.drill,
        distance: Inches::ZERO,
        done: 0,
        mark: unit.mark,
        goal: None,
        has_arrived: false,
        is_retiring: false,
        slowed_by: None,
    };
    let mut track = Track { id, frames: vec![now], hitch: None, quarry: None };
    if let Some(hitch) = battle.restraint(id) {
        // One who meant to charge has no complaint of a melee.
        let is_content =
            |task: &Task<Object>| hitch == Hitch::Engaged && matches!(task, Task::Charge(_) | Task::Flank(_));
        track.hitch = unit.tasks.first().is_some_and(|task| !is_content(task)).then_some(hitch);
        return track;
    }
    let mut marcher = Marcher { going: Going::new(battle, id), battle, unit, now, track };
    for task in &unit.tasks {
        if !marcher.perform(*task) {
            return marcher.track;
        }
        (marcher.now.done, marcher.now.mark) = (marcher.now.done + 1, None);
        marcher.note();
    }
    marcher.bring_to_bear();
    marcher.track
}

impl Marcher<'_> {
    fn perform(&mut self, task: Task<Object>) -> IsOver {
        let (Pose { place, heading }, battle) = (self.now.pose, self.battle);
        let object = match task {
            Task::Advance(None) | Task::Charge(None) => match battle.nearest_enemy(self.track.id) {
                Some(enemy) => Object::Unit(enemy),
                None => {
                    self.hitch(Hitch::NoEnemy);
                    return false;
                }
            },
            Task::Advance(Some(it)) | Task::Charge(Some(it)) | Task::Flank(it) | Task::Join(it) | Task::Face(it) => it,
            Task::March(course, distance) => return self.march(course, distance),
            Task::Front(heading) => return self.face(heading),
            Task::Wheel(hand, turns) => return self.face((0..turns).fold(heading, |heading, _| heading.turned(hand))),
            Task::AboutFace => return self.face(heading.reversed()),
            Task::Form(formation) => return self.unit.troops.drill(formation).is_none_or(|drill| self.form(drill)),
        };
        if let Object::Unit(other) = object
            && battle.units[other].state != State::Present
        {
            let is_gone = battle.units[other].is_gone();
            self.hitch(if is_gone { Hitch::Gone } else { Hitch::Absent }(battle.named(object)));
            return is_gone;
        }
        match (task, object) {
            (Task::Face(_), _) => self.face(Heading::between(place, battle.middle_of(object)).unwrap_or(heading)),
            (Task::Charge(_), Object::Unit(target)) => self.charge(target),
            (Task::Flank(_), Object::Unit(target)) => self.go_round(target) && self.charge(target),
            (_, Object::Unit(other)) => self.go_up_to(other),
            (_, Object::Place(index)) => self.occupy(index),
        }
    }

    fn march(&mut self, course: Course, distance: Option<Inches>) -> IsOver {
        let (facing, full, spent) = (self.now.pose.heading, self.now.drill.pace, self.now.spent);
        let (heading, pace) = match course {
            Course::Ahead => (facing, full),
            Course::Back => (facing.reversed(), full.half()),
            Course::Compass(heading) => match self.wheel(heading) {
                Some(true) => (heading, full),
                Some(false) => return false,
                None => {
                    self.hitch(Hitch::NoRoomToWheel);
                    (heading, full.half())
                }
            },
        };
        self.aim_for(None);
        let (block, battle, id) = (self.block(), self.battle, self.track.id);
        let end = || self.going.straight_on(block, heading, distance.unwrap_or(FURTHER_THAN_ANY_TABLE)).0;
        let mark = self.going.on_the_table(block, self.now.mark.unwrap_or_else(end));
        (self.now.mark, self.now.is_retiring) = (Some(mark), course == Course::Back);
        let maze =
            self.going.maze(block, STAND_OFF, |other, barred| battle.are_enemies(id, other) || barred.holds(mark));
        let way = maze.way(mark).unwrap_or_else(|| maze.straight(mark));
        let is_over = self.follow(&way, pace, |_| false);
        let is_last_move = course == Course::Back && distance.is_none() && self.now.spent > spent;
        if is_over && !self.is_blocked(&way, None) && self.going.straight_on(self.block(), heading, NEAR_ENOUGH).1 {
            self.hitch(Hitch::Edge);
        }
        is_over || is_last_move
    }

    /// To the middle of a place; or if that is taken, to the nearest part that is free.
    fn occupy(&mut self, index: usize) -> IsOver {
        let (feature, middle) = (&self.battle.ground.features[index], self.battle.ground.middle());
        self.aim_for(Some(Object::Place(index)));
        let station = |marcher: &Self| {
            let (block, place) = (marcher.block(), marcher.now.pose.place);
            let maze = marcher.going.maze(block, STAND_OFF, |_, _| false);
            let stations = feature.stations().chain(feature.holds(place).then_some(place));
            let stations = stations.map(|station| marcher.going.on_the_table(block, station));
            let mut free = stations.filter(|station| !maze.obstacles.iter().any(|(barred, _)| barred.holds(*station)));
            let (first, best) = (free.next(), marcher.going.on_the_table(block, feature.middle));
            let nearest = || first.into_iter().chain(free).min_by_key(|it| (place.range_to(*it), middle.range_to(*it)));
            first.filter(|first| *first == best).or_else(nearest).unwrap_or(best)
        };
        let Some(pace) = self.set_out(station(self), false) else { return false };
        let goal = station(self);
        let way =
            self.going.quickest(self.going.maze(self.block(), STAND_OFF, |_, barred| barred.holds(goal)), goal, pace);
        if !self.follow(&way, pace, |_| false) {
            return false;
        }
        self.now.has_arrived = feature.holds(self.now.pose.place);
        self.now.has_arrived || !self.is_blocked(&way, None) || self.now.done + 1 < self.unit.tasks.len()
    }

    /// Up to a friend; or up to an enemy, unless it can shoot at him sooner.
    fn go_up_to(&mut self, other: UnitId) -> IsOver {
        let (battle, id) = (self.battle, self.track.id);
        self.aim_for(Some(Object::Unit(other)));
        let is_enemy = battle.are_enemies(id, other);
        let bears = |block| is_enemy && battle.line_of_fire(id, block, other).is_ok();
        if bears(self.block()) {
            return true;
        }
        let Some(pace) = self.set_out(battle.units[other].place(), false) else { return false };
        let way = self.going.way_to(self.block(), other, STAND_OFF, pace);
        let is_there = bears(self.block()) || self.follow(&way, pace, bears);
        self.now.has_arrived = is_there && (bears(self.block()) || !self.is_blocked(&way, Some(other)));
        self.now.has_arrived
    }

    /// To the nearer flank that has room beside it. True once the unit is behind the enemy's front.
    fn go_round(&mut self, target: UnitId) -> bool {
        let (enemy, place, middle) =
            (self.battle.units[target].block(), self.now.pose.place, self.battle.ground.middle());
        if enemy.is_outflanked_from(place) {
            return true;
        }
        self.aim_for(Some(Object::Unit(target)));
        let block = self.block();
        let sides = Hand::BOTH.map(|hand| enemy.beside(hand, block.frontage.max(block.depth).half() + STAND_OFF * 2));
        let rank =
            |side: &Point| (!self.going.has_room(block.at(*side)), place.range_to(*side), middle.range_to(*side));
        let goal = if rank(&sides[0]) <= rank(&sides[1]) { sides[0] } else { sides[1] };
        let Some(pace) = self.set_out(goal, false) else { return false };
        let goal = self.going.on_the_table(self.block(), goal);
        let way =
            self.going.quickest(self.going.maze(self.block(), STAND_OFF, |_, barred| barred.holds(goal)), goal, pace);
        let is_there = self.follow(&way, pace, |_| false);
        let is_round = enemy.is_outflanked_from(self.now.pose.place);
        if is_there && !is_round {
            self.is_blocked(&way, None);
        }
        is_there && is_round
    }

    /// Up to the stand-off. The rest is for the charges, so the task is never over here.
    fn charge(&mut self, target: UnitId) -> IsOver {
        let enemy = self.battle.units[target].block();
        self.aim_for(Some(Object::Unit(target)));
        let is_before_it = self.battle.marks_on(self.block(), enemy).next().is_some();
        if let Some(pace) = self.set_out(enemy.pose.place, is_before_it) {
            self.track.quarry = Some(target);
            let way = self.going.way_to(self.block(), target, STAND_OFF, pace);
            if self.follow(&way, pace, |_| false) {
                self.is_blocked(&way, Some(target));
            }
        }
        false
    }

    /// With nothing else to do, it turns to the target that it has been given.
    fn bring_to_bear(&mut self) {
        if let Aim::At(Object::Unit(target)) = self.unit.aim
            && let enemy = &self.battle.units[target]
            && enemy.is_in_the_field()
            && self.battle.marks_on(self.block(), enemy.block()).next().is_none()
            && let Some(heading) = Heading::between(self.now.pose.place, enemy.place())
        {
            self.face(heading);
        }
    }
}
