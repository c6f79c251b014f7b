//! A unit in the course of its move: how it wheels, forms and goes from one point to another.

use super::cross_country;
use super::pathfinding::{Pathfinder, cost};
use crate::games::tabletop::event::Hitch;
use crate::games::tabletop::position::{Battle, STAND_OFF};
use crate::games::tabletop::terrain::Going;
use crate::games::tabletop::troops::{Arm, Drill};
use crate::games::tabletop::unit::{MOVE, Object, Unit, UnitId, of_a_move};
use crate::rules::geometry::{Block, Heading, Inches, Point, Pose, Quarter, Route, Segment};

/// Within this of a place, a unit is there.
pub const NEAR_ENOUGH: Inches = Inches::from_hundredths(5);

/// A unit at one moment of its move.
#[derive(Clone, Copy)]
pub struct Frame {
    pub spent: i64,
    pub pose: Pose,
    pub drill: Drill,
    pub distance: Inches,
    /// How many of its tasks are behind it.
    pub done: usize,
    pub mark: Option<Point>,
    pub goal: Option<Object>,
    pub has_arrived: bool,
    pub is_retiring: bool,
    pub slowed_by: Option<usize>,
}

impl Frame {
    pub fn at_rest(unit: &Unit) -> Self {
        Self {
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
        }
    }
}

/// A whole move, which the enemy's may yet cut short.
pub struct Track {
    pub id: UnitId,
    /// The first is where it stands.
    pub frames: Vec<Frame>,
    pub hitch: Option<Hitch>,
    pub quarry: Option<UnitId>,
}

pub struct Mover<'a> {
    pub pathfinder: Pathfinder<'a>,
    pub battle: &'a Battle,
    pub unit: &'a Unit,
    pub now: Frame,
    pub track: Track,
}

/// Whether a task is over, for good or ill.
pub type IsOver = bool;

impl Mover<'_> {
    /// True once it has come up to another unit, or is `content`.
    pub fn approach(&mut self, other: UnitId, content: impl Fn(Block) -> bool + Copy) -> bool {
        let goal = self.battle.units[other].place();
        if content(self.block()) || !self.cross_country(goal, Some(other), content) || content(self.block()) {
            return content(self.block());
        }
        let Some(pace) = self.set_out(goal, false) else { return false };
        let route = self.pathfinder.route_to(self.block(), other, STAND_OFF, self.now.drill, pace);
        let is_there = content(self.block()) || self.follow(&route, pace, content);
        is_there && (content(self.block()) || !self.is_blocked(&route, Some(other)))
    }

    /// True once it is at the point, or as near as the units there allow, or is `content`.
    pub fn go_to(&mut self, goal: Point, content: impl Fn(Block) -> bool + Copy) -> bool {
        if !self.cross_country(goal, None, content) || content(self.block()) {
            return content(self.block());
        }
        let Some(pace) = self.set_out(goal, false) else { return false };
        let route = self.route_to_point(self.pathfinder.on_the_table(self.block(), goal), pace);
        let is_there = self.follow(&route, pace, content);
        if is_there && !content(self.block()) && !goal.range_to(self.now.pose.place).is_within(STAND_OFF) {
            self.is_blocked(&route, None);
        }
        is_there
    }

    /// Goes by road, bridge or ford until the rest of the way to `goal` is straight. False if the move ends first.
    /// It may stop sooner against the unit that is `wanted`, or where it is `content`.
    pub fn cross_country(
        &mut self,
        goal: Point,
        wanted: Option<UnitId>,
        content: impl Fn(Block) -> bool + Copy,
    ) -> bool {
        let ground = &self.battle.ground;
        let bends = cross_country::bends(ground, self.going(), self.now.pose.place, goal);
        for (index, bend) in bends.iter().enumerate() {
            let Some(pace) = self.set_out(*bend, false) else { return false };
            let bend = self.pathfinder.on_the_table(self.block(), *bend);
            let maze = self
                .pathfinder
                .maze(self.block(), STAND_OFF, |other, barred| barred.holds(bend) || Some(other) == wanted);
            let route = maze.route(bend).unwrap_or_else(|| maze.straight(bend));
            if !self.follow(&route, pace, content) {
                return false;
            }
            let stopped_by = route.stop.map(|index| self.pathfinder.others[index].0);
            if content(self.block()) || (stopped_by.is_some() && stopped_by == wanted) {
                return true;
            }
            // Somebody on a road can be gone round, but not somebody on a bridge.
            let next_leg = Segment(self.now.pose.place, bends.get(index + 1).copied().unwrap_or(goal));
            if ground.bar_on(next_leg, self.going()).is_some() && self.is_blocked(&route, None) {
                return false;
            }
        }
        true
    }

    pub fn route_to_point(&self, goal: Point, pace: Inches) -> Route {
        let maze = self.pathfinder.maze(self.block(), STAND_OFF, |_, barred| barred.holds(goal));
        self.pathfinder.quickest(maze, goal, self.now.drill, pace)
    }

    pub fn block(&self) -> Block {
        self.unit.block_in(self.now.drill, self.now.pose)
    }

    pub fn going(&self) -> Going {
        self.unit.going_in(self.now.drill)
    }

    pub fn push_frame(&mut self) {
        self.track.frames.push(self.now);
    }

    pub fn set_hitch(&mut self, hitch: Hitch) {
        self.track.hitch = Some(hitch);
    }

    /// Takes up a new shape, shuffling a little if it must. `None` if there is no room, and false if no time.
    fn reshape(&mut self, drill: Drill, heading: Heading, time_taken: i64) -> Option<bool> {
        let left = MOVE - self.now.spent - time_taken.min(MOVE);
        let pace = drill.pace.max(self.now.drill.pace);
        if left < 0 {
            return Some(false);
        }
        let block = self.unit.block_in(drill, Pose { heading, ..self.now.pose });
        let limit = Inches::from_hundredths(pace.hundredths() * left / MOVE);
        let Some((place, shuffle)) = self.pathfinder.room_near(block, limit) else {
            // With a whole move in hand it may do better.
            return (self.now.spent > 0 && self.pathfinder.room_near(block, pace).is_some()).then_some(false);
        };
        self.now.spent = MOVE - left + cost(shuffle, pace);
        self.now.distance = self.now.distance + shuffle;
        self.now.pose = Pose { place, heading };
        self.now.drill = drill;
        self.push_frame();
        Some(true)
    }

    pub fn form(&mut self, drill: Drill) -> IsOver {
        let time_taken = of_a_move(self.battle.figures.form);
        if drill == self.now.drill {
            return true;
        }
        if let Some(is_done) = self.reshape(drill, self.now.pose.heading, time_taken) {
            return is_done;
        }
        self.set_hitch(Hitch::NoRoomToForm(drill.formation));
        // It goes on trying, unless that would keep it from something else.
        self.now.done + 1 < self.unit.tasks.len()
    }

    /// To turn about costs as much as to wheel by 45 degrees.
    pub fn wheel(&mut self, heading: Heading) -> Option<bool> {
        let turns = self.now.pose.heading.turns_to(heading);
        let is_free = self.now.drill.formation.is_of_march() || matches!(self.unit.tag.arm, Arm::Light | Arm::General);
        let time_taken = if is_free { 0 } else { turns.min(5 - turns) * of_a_move(self.battle.figures.wheel) };
        if turns == 0 { Some(true) } else { self.reshape(self.now.drill, heading, time_taken) }
    }

    pub fn face(&mut self, heading: Heading) -> IsOver {
        if let Some(is_done) = self.wheel(heading) {
            return is_done;
        }
        self.set_hitch(Hitch::NoRoomToWheel);
        true
    }

    /// Faces a goal, if it must, and gives the pace to go at: half, with no room to turn. `None` if no time is left.
    pub fn set_out(&mut self, goal: Point, is_before_it: bool) -> Option<Inches> {
        let pose = self.now.pose;
        let pace = self.now.drill.pace;
        let is_before_it = is_before_it || pose.has_in(Quarter::Front, goal);
        if is_before_it && !self.now.drill.formation.is_of_march() {
            return Some(pace);
        }
        let Some(heading) = Heading::between(pose.place, goal) else { return Some(pace) };
        // It is not worth turning for a step or two.
        if pose.place.range_to(goal).is_within(STAND_OFF) {
            return Some(if is_before_it { pace } else { pace.half() });
        }
        match self.wheel(heading) {
            Some(has_turned) => has_turned.then_some(pace),
            None if is_before_it => Some(pace),
            None => {
                self.set_hitch(Hitch::NoRoomToWheel);
                Some(pace.half())
            }
        }
    }

    /// Goes as far as it can, or until it is `content`. True if it got to the end of the route, or was content.
    pub fn follow(&mut self, route: &Route, pace: Inches, content: impl Fn(Block) -> bool) -> bool {
        let start = self.now;
        let block = self.block();
        for stride in self.pathfinder.strides_of(block, route, start.drill, pace, MOVE - start.spent) {
            self.now.spent = start.spent + stride.cost;
            self.now.distance = start.distance + stride.distance;
            self.now.pose.place = stride.place;
            self.now.slowed_by = stride.slowed_by.or(self.now.slowed_by);
            self.push_frame();
            if content(block.at(stride.place)) {
                return true;
            }
        }
        let bars = route.points.windows(2).map(|leg| self.battle.ground.bar_on(Segment(leg[0], leg[1]), self.going()));
        if let Some((index, point)) = bars.flatten().next()
            && point.range_to(self.now.pose.place).is_within(STAND_OFF.half())
        {
            self.set_hitch(Hitch::Barred(self.battle.named(Object::Place(index))));
        }
        route.points.last().is_none_or(|end| end.range_to(self.now.pose.place).is_within(NEAR_ENOUGH))
    }

    /// Says who is in the way, if the route ends against anybody but `wanted`.
    pub fn is_blocked(&mut self, route: &Route, wanted: Option<UnitId>) -> bool {
        let by = route
            .stop
            .and_then(|index| self.pathfinder.others.get(index))
            .map(|(by, _)| *by)
            .filter(|by| Some(*by) != wanted);
        let Some(by) = by else { return false };
        self.set_hitch(Hitch::Blocked(self.battle.named(Object::Unit(by))));
        true
    }

    pub fn aim_for(&mut self, goal: Option<Object>) {
        self.now.goal = goal;
        self.now.has_arrived = false;
        self.now.is_retiring = false;
    }
}
