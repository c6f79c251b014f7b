//! A unit in the course of its move: turning, forming and following a way, each at its price.

use super::battle::{Battle, STAND_OFF};
use super::event::Hitch;
use super::going::{Going, cost};
use super::troops::{Arm, Drill};
use super::unit::{MOVE, Object, Unit, UnitId, of_a_move};
use crate::rules::geometry::{Block, Heading, Inches, Point, Pose, Quarter, Way};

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

/// A whole move, which the enemy's may yet cut short.
pub struct Track {
    pub id: UnitId,
    /// The first is where it stands.
    pub frames: Vec<Frame>,
    pub hitch: Option<Hitch>,
    pub quarry: Option<UnitId>,
}

pub struct Marcher<'a> {
    pub going: Going<'a>,
    pub battle: &'a Battle,
    pub unit: &'a Unit,
    pub now: Frame,
    pub track: Track,
}

/// Whether a task is over, for good or ill.
pub type IsOver = bool;

impl Marcher<'_> {
    pub fn block(&self) -> Block {
        self.unit.block_in(self.now.drill, self.now.pose)
    }

    pub fn note(&mut self) {
        self.track.frames.push(self.now);
    }

    pub fn hitch(&mut self, hitch: Hitch) {
        self.track.hitch = Some(hitch);
    }

    /// Takes up a new shape, shuffling a little if it must. `None` if there is no room, and false if no time.
    fn reshape(&mut self, drill: Drill, heading: Heading, price: i64) -> Option<bool> {
        let (left, pace) = (MOVE - self.now.spent - price.min(MOVE), drill.pace.max(self.now.drill.pace));
        if left < 0 {
            return Some(false);
        }
        let block = self.unit.block_in(drill, Pose { heading, ..self.now.pose });
        let limit = Inches::from_hundredths(pace.hundredths() * left / MOVE);
        let Some((place, shuffle)) = self.going.room_near(block, limit) else {
            // With a whole move in hand it may do better.
            return (self.now.spent > 0 && self.going.room_near(block, pace).is_some()).then_some(false);
        };
        (self.now.spent, self.now.distance) = (MOVE - left + cost(shuffle, pace), self.now.distance + shuffle);
        (self.now.pose, self.now.drill) = (Pose { place, heading }, drill);
        self.note();
        Some(true)
    }

    pub fn form(&mut self, drill: Drill) -> IsOver {
        let price = of_a_move(self.battle.figures.form);
        drill == self.now.drill
            || self.reshape(drill, self.now.pose.heading, price).unwrap_or_else(|| {
                self.hitch(Hitch::NoRoomToForm(drill.formation));
                // It goes on trying, unless that would keep it from something else.
                self.now.done + 1 < self.unit.tasks.len()
            })
    }

    /// To turn about costs as much as to wheel by 45 degrees.
    pub fn wheel(&mut self, heading: Heading) -> Option<bool> {
        let turns = self.now.pose.heading.turns_to(heading);
        let is_free = self.now.drill.formation.is_of_march() || matches!(self.unit.tag.arm, Arm::Light | Arm::General);
        let price = if is_free { 0 } else { turns.min(5 - turns) * of_a_move(self.battle.figures.wheel) };
        if turns == 0 { Some(true) } else { self.reshape(self.now.drill, heading, price) }
    }

    pub fn face(&mut self, heading: Heading) -> IsOver {
        self.wheel(heading).unwrap_or_else(|| {
            self.hitch(Hitch::NoRoomToWheel);
            true
        })
    }

    /// Faces a goal, if it must, and gives the pace to go at: half, with no room to turn. `None` if no time is left.
    pub fn set_out(&mut self, goal: Point, is_before_it: bool) -> Option<Inches> {
        let (pose, pace) = (self.now.pose, self.now.drill.pace);
        let is_before_it = is_before_it || pose.has_in(Quarter::Front, goal);
        let is_content = is_before_it && !self.now.drill.formation.is_of_march();
        match Heading::between(pose.place, goal).filter(|_| !is_content) {
            None => Some(pace),
            // It is not worth turning for a step or two.
            Some(_) if pose.place.range_to(goal).is_within(STAND_OFF) => {
                Some(if is_before_it { pace } else { pace.half() })
            }
            Some(heading) => match self.wheel(heading) {
                Some(has_turned) => has_turned.then_some(pace),
                None if is_before_it => Some(pace),
                None => {
                    self.hitch(Hitch::NoRoomToWheel);
                    Some(pace.half())
                }
            },
        }
    }

    /// Goes as far as it can, or until it is `content`. True if it got to the end of the way, or was content.
    pub fn follow(&mut self, way: &Way, pace: Inches, content: impl Fn(Block) -> bool) -> bool {
        let (start, block) = (self.now, self.block());
        for stride in self.going.strides_of(block, way, pace, MOVE - start.spent) {
            (self.now.spent, self.now.distance) = (start.spent + stride.cost, start.distance + stride.distance);
            (self.now.pose.place, self.now.slowed_by) = (stride.place, stride.slowed_by.or(self.now.slowed_by));
            self.note();
            if content(block.at(stride.place)) {
                return true;
            }
        }
        way.points.last().is_none_or(|end| end.range_to(self.now.pose.place).is_within(NEAR_ENOUGH))
    }

    /// Says who is in the way, if the way ends against anybody but `wanted`.
    pub fn is_blocked(&mut self, way: &Way, wanted: Option<UnitId>) -> bool {
        let by =
            way.stop.and_then(|index| self.going.others.get(index)).map(|(by, _)| *by).filter(|by| Some(*by) != wanted);
        by.map(|by| self.hitch(Hitch::Blocked(self.battle.named(Object::Unit(by))))).is_some()
    }

    pub fn aim_for(&mut self, goal: Option<Object>) {
        (self.now.goal, self.now.has_arrived, self.now.is_retiring) = (goal, false, false);
    }
}
