//! Works out one unit's move from its standing orders. It throws no dice, and changes nothing.

use super::pathfinding::{Pathfinder, cost};
use crate::games::tabletop::event::Hitch;
use crate::games::tabletop::order::{Aim, Course, Task};
use crate::games::tabletop::position::{Battle, STAND_OFF};
use crate::games::tabletop::troops::{Arm, Drill};
use crate::games::tabletop::unit::{MOVE, Object, State, Unit, UnitId, of_a_move};
use crate::rules::geometry::{Block, Hand, Heading, Inches, Point, Pose, Quarter, Route};

const FURTHER_THAN_ANY_TABLE: Inches = Inches::whole(400);

/// Within this of a place, a unit is there.
const NEAR_ENOUGH: Inches = Inches::from_hundredths(5);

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

/// A unit in the course of its move.
struct Mover<'a> {
    pathfinder: Pathfinder<'a>,
    battle: &'a Battle,
    unit: &'a Unit,
    now: Frame,
    track: Track,
}

/// Whether a task is over, for good or ill.
type IsOver = bool;

pub fn plan_move(battle: &Battle, id: UnitId) -> Track {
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
    let mut mover = Mover { pathfinder: Pathfinder::new(battle, id), battle, unit, now, track };
    for task in &unit.tasks {
        if !mover.perform(*task) {
            return mover.track;
        }
        mover.now.done += 1;
        mover.now.mark = None;
        mover.push_frame();
    }
    mover.bring_to_bear();
    mover.track
}

impl Mover<'_> {
    fn perform(&mut self, task: Task<Object>) -> IsOver {
        let Pose { place, heading } = self.now.pose;
        let battle = self.battle;
        let object = match task {
            Task::Advance(None) | Task::Charge(None) => match battle.nearest_enemy(self.track.id) {
                Some(enemy) => Object::Unit(enemy),
                None => {
                    self.set_hitch(Hitch::NoEnemy);
                    return false;
                }
            },
            Task::Advance(Some(object))
            | Task::Charge(Some(object))
            | Task::Flank(object)
            | Task::Join(object)
            | Task::Face(object) => object,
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
            let named = battle.named(object);
            self.set_hitch(if is_gone { Hitch::Gone(named) } else { Hitch::Absent(named) });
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
        let facing = self.now.pose.heading;
        let full = self.now.drill.pace;
        let spent = self.now.spent;
        let (heading, pace) = match course {
            Course::Ahead => (facing, full),
            Course::Back => (facing.reversed(), full.half()),
            Course::Compass(heading) => match self.wheel(heading) {
                Some(true) => (heading, full),
                Some(false) => return false,
                None => {
                    self.set_hitch(Hitch::NoRoomToWheel);
                    (heading, full.half())
                }
            },
        };
        self.aim_for(None);
        let block = self.block();
        let battle = self.battle;
        let id = self.track.id;
        let end = || self.pathfinder.straight_on(block, heading, distance.unwrap_or(FURTHER_THAN_ANY_TABLE)).0;
        let mark = self.pathfinder.on_the_table(block, self.now.mark.unwrap_or_else(end));
        self.now.mark = Some(mark);
        self.now.is_retiring = course == Course::Back;
        let maze =
            self.pathfinder.maze(block, STAND_OFF, |other, barred| battle.are_enemies(id, other) || barred.holds(mark));
        let route = maze.route(mark).unwrap_or_else(|| maze.straight(mark));
        let is_over = self.follow(&route, pace, |_| false);
        let is_last_move = course == Course::Back && distance.is_none() && self.now.spent > spent;
        if is_over
            && !self.is_blocked(&route, None)
            && self.pathfinder.straight_on(self.block(), heading, NEAR_ENOUGH).1
        {
            self.set_hitch(Hitch::Edge);
        }
        is_over || is_last_move
    }

    /// To the middle of a place; or if that is taken, to the nearest part that is free.
    fn occupy(&mut self, index: usize) -> IsOver {
        let feature = &self.battle.ground.features[index];
        let middle = self.battle.ground.middle();
        self.aim_for(Some(Object::Place(index)));
        let spot = |mover: &Self| {
            let block = mover.block();
            let place = mover.now.pose.place;
            let maze = mover.pathfinder.maze(block, STAND_OFF, |_, _| false);
            let spots = feature.spots().chain(feature.holds(place).then_some(place));
            let spots = spots.map(|spot| mover.pathfinder.on_the_table(block, spot));
            let mut free = spots.filter(|spot| !maze.obstacles.iter().any(|(barred, _)| barred.holds(*spot)));
            let first = free.next();
            let best = mover.pathfinder.on_the_table(block, feature.middle);
            let nearest =
                || first.into_iter().chain(free).min_by_key(|point| (place.range_to(*point), middle.range_to(*point)));
            first.filter(|first| *first == best).or_else(nearest).unwrap_or(best)
        };
        let Some(pace) = self.set_out(spot(self), false) else { return false };
        let goal = spot(self);
        let route = self.pathfinder.quickest(
            self.pathfinder.maze(self.block(), STAND_OFF, |_, barred| barred.holds(goal)),
            goal,
            pace,
        );
        if !self.follow(&route, pace, |_| false) {
            return false;
        }
        self.now.has_arrived = feature.holds(self.now.pose.place);
        self.now.has_arrived || !self.is_blocked(&route, None) || self.now.done + 1 < self.unit.tasks.len()
    }

    /// Up to a friend; or up to an enemy, unless it can shoot at him sooner.
    fn go_up_to(&mut self, other: UnitId) -> IsOver {
        let battle = self.battle;
        let id = self.track.id;
        self.aim_for(Some(Object::Unit(other)));
        let is_enemy = battle.are_enemies(id, other);
        let bears = |block| is_enemy && battle.line_of_fire(id, block, other).is_ok();
        if bears(self.block()) {
            return true;
        }
        let Some(pace) = self.set_out(battle.units[other].place(), false) else { return false };
        let route = self.pathfinder.route_to(self.block(), other, STAND_OFF, pace);
        let is_there = bears(self.block()) || self.follow(&route, pace, bears);
        self.now.has_arrived = is_there && (bears(self.block()) || !self.is_blocked(&route, Some(other)));
        self.now.has_arrived
    }

    /// To the nearer flank that has room beside it. True once the unit is behind the enemy's front.
    fn go_round(&mut self, target: UnitId) -> bool {
        let enemy = self.battle.units[target].block();
        let place = self.now.pose.place;
        let middle = self.battle.ground.middle();
        if enemy.is_outflanked_from(place) {
            return true;
        }
        self.aim_for(Some(Object::Unit(target)));
        let block = self.block();
        let sides = Hand::BOTH.map(|hand| enemy.beside(hand, block.frontage.max(block.depth).half() + STAND_OFF * 2));
        let rank =
            |side: &Point| (!self.pathfinder.has_room(block.at(*side)), place.range_to(*side), middle.range_to(*side));
        let goal = if rank(&sides[0]) <= rank(&sides[1]) { sides[0] } else { sides[1] };
        let Some(pace) = self.set_out(goal, false) else { return false };
        let goal = self.pathfinder.on_the_table(self.block(), goal);
        let route = self.pathfinder.quickest(
            self.pathfinder.maze(self.block(), STAND_OFF, |_, barred| barred.holds(goal)),
            goal,
            pace,
        );
        let is_there = self.follow(&route, pace, |_| false);
        let is_round = enemy.is_outflanked_from(self.now.pose.place);
        if is_there && !is_round {
            self.is_blocked(&route, None);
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
            let route = self.pathfinder.route_to(self.block(), target, STAND_OFF, pace);
            if self.follow(&route, pace, |_| false) {
                self.is_blocked(&route, Some(target));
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

    fn block(&self) -> Block {
        self.unit.block_in(self.now.drill, self.now.pose)
    }

    fn push_frame(&mut self) {
        self.track.frames.push(self.now);
    }

    fn set_hitch(&mut self, hitch: Hitch) {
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

    fn form(&mut self, drill: Drill) -> IsOver {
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
    fn wheel(&mut self, heading: Heading) -> Option<bool> {
        let turns = self.now.pose.heading.turns_to(heading);
        let is_free = self.now.drill.formation.is_of_march() || matches!(self.unit.tag.arm, Arm::Light | Arm::General);
        let time_taken = if is_free { 0 } else { turns.min(5 - turns) * of_a_move(self.battle.figures.wheel) };
        if turns == 0 { Some(true) } else { self.reshape(self.now.drill, heading, time_taken) }
    }

    fn face(&mut self, heading: Heading) -> IsOver {
        if let Some(is_done) = self.wheel(heading) {
            return is_done;
        }
        self.set_hitch(Hitch::NoRoomToWheel);
        true
    }

    /// Faces a goal, if it must, and gives the pace to go at: half, with no room to turn. `None` if no time is left.
    fn set_out(&mut self, goal: Point, is_before_it: bool) -> Option<Inches> {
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
    fn follow(&mut self, route: &Route, pace: Inches, content: impl Fn(Block) -> bool) -> bool {
        let start = self.now;
        let block = self.block();
        for stride in self.pathfinder.strides_of(block, route, pace, MOVE - start.spent) {
            self.now.spent = start.spent + stride.cost;
            self.now.distance = start.distance + stride.distance;
            self.now.pose.place = stride.place;
            self.now.slowed_by = stride.slowed_by.or(self.now.slowed_by);
            self.push_frame();
            if content(block.at(stride.place)) {
                return true;
            }
        }
        route.points.last().is_none_or(|end| end.range_to(self.now.pose.place).is_within(NEAR_ENOUGH))
    }

    /// Says who is in the way, if the route ends against anybody but `wanted`.
    fn is_blocked(&mut self, route: &Route, wanted: Option<UnitId>) -> bool {
        let by = route
            .stop
            .and_then(|index| self.pathfinder.others.get(index))
            .map(|(by, _)| *by)
            .filter(|by| Some(*by) != wanted);
        let Some(by) = by else { return false };
        self.set_hitch(Hitch::Blocked(self.battle.named(Object::Unit(by))));
        true
    }

    fn aim_for(&mut self, goal: Option<Object>) {
        self.now.goal = goal;
        self.now.has_arrived = false;
        self.now.is_retiring = false;
    }
}
