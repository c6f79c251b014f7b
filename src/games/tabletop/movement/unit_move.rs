//! Works out one unit's move from its standing orders, task by task. It throws no dice, and changes nothing.

use super::mover::{Frame, IsOver, Mover, NEAR_ENOUGH, Track};
use super::pathfinding::Pathfinder;
use super::stations;
use crate::games::tabletop::event::Hitch;
use crate::games::tabletop::order::{Aim, Course, Task};
use crate::games::tabletop::position::{Battle, STAND_OFF};
use crate::games::tabletop::troops::Formation;
use crate::games::tabletop::unit::{Object, State, UnitId};
use crate::rules::geometry::{Block, Hand, Heading, Inches, Point, Pose, Segment};

const FURTHER_THAN_ANY_TABLE: Inches = Inches::whole(400);
/// A unit in support charges an enemy who is this near to its friend.
const SUPPORTING_DISTANCE: Inches = Inches::whole(3);

pub fn plan_move(battle: &Battle, id: UnitId) -> Track {
    let unit = &battle.units[id];
    let now = Frame::at_rest(unit);
    let mut track = Track { id, frames: vec![now], hitch: None, quarry: None };
    if let Some(hitch) = battle.restraint(id) {
        // One who meant to charge has no complaint of a melee.
        let is_content =
            |task: &Task<Object>| hitch == Hitch::Engaged && (task.is_charge() || matches!(task, Task::Support(_)));
        track.hitch = unit.tasks.first().is_some_and(|task| !is_content(task)).then_some(hitch);
        return track;
    }
    let mut mover = Mover { pathfinder: Pathfinder::on_the_march(battle, id), battle, unit, now, track };
    for task in &unit.tasks {
        if !perform(&mut mover, *task) {
            return mover.track;
        }
        mover.now.done += 1;
        mover.now.mark = None;
        mover.push_frame();
    }
    bring_to_bear(&mut mover);
    mover.track
}

fn perform(mover: &mut Mover, task: Task<Object>) -> IsOver {
    let Pose { place, heading } = mover.now.pose;
    let battle = mover.battle;
    let object = match task {
        Task::Advance(None) | Task::Charge(None) | Task::Close(_, None) => match battle.nearest_enemy(mover.track.id) {
            Some(enemy) => Object::Unit(enemy),
            None => {
                mover.set_hitch(Hitch::NoEnemy);
                return false;
            }
        },
        Task::Advance(Some(object))
        | Task::Charge(Some(object))
        | Task::Flank(object)
        | Task::Join(object)
        | Task::Face(object)
        | Task::Edge(_, object)
        | Task::Close(_, Some(object))
        | Task::Follow(object)
        | Task::Support(object)
        | Task::FormOn(_, object) => object,
        Task::AdvanceToPoint(point) => {
            mover.aim_for(None);
            return mover.go_to(point, |_| false);
        }
        Task::Deploy(_) => return true,
        Task::March(course, distance) => return march(mover, course, distance),
        Task::Front(heading) => return mover.face(heading),
        Task::Wheel(hand, turns) => return mover.face((0..turns).fold(heading, |heading, _| heading.turned(hand))),
        Task::AboutFace => return mover.face(heading.reversed()),
        Task::Form(formation) => return mover.unit.troops.drill(formation).is_none_or(|drill| mover.form(drill)),
    };
    if let Object::Unit(other) = object
        && battle.units[other].state != State::Present
    {
        let is_gone = battle.units[other].is_gone();
        let named = battle.named(object);
        mover.set_hitch(if is_gone { Hitch::Gone(named) } else { Hitch::Absent(named) });
        return is_gone;
    }
    match (task, object) {
        (Task::Face(_), _) => mover.face(Heading::between(place, battle.heart_of(object, place)).unwrap_or(heading)),
        (Task::Close(distance, _), _) => close(mover, object, distance),
        (Task::Edge(side, _), Object::Place(index)) => line_edge(mover, index, side),
        (Task::Support(_), Object::Unit(friend)) if let Some(enemy) = threat_to(mover, friend) => charge(mover, enemy),
        (Task::Follow(_) | Task::Support(_), Object::Unit(friend)) => {
            keep_station(mover, friend, stations::behind(battle.units[friend].block(), mover.block()))
        }
        (Task::FormOn(hand, _), Object::Unit(friend)) => {
            keep_station(mover, friend, stations::beside(battle.units[friend].block(), hand, mover.block()))
        }
        (Task::Charge(_), Object::Unit(target)) => charge(mover, target),
        (Task::Flank(_), Object::Unit(target)) => go_round(mover, target) && charge(mover, target),
        (_, Object::Unit(other)) => go_up_to(mover, other),
        (_, Object::Place(index)) => occupy(mover, index),
    }
}

fn march(mover: &mut Mover, course: Course, distance: Option<Inches>) -> IsOver {
    let facing = mover.now.pose.heading;
    let full = mover.now.drill.pace;
    let spent = mover.now.spent;
    let (heading, pace) = match course {
        Course::Ahead => (facing, full),
        Course::Back => (facing.reversed(), full.half()),
        Course::Compass(heading) => match mover.wheel(heading) {
            Some(true) => (heading, full),
            Some(false) => return false,
            None => {
                mover.set_hitch(Hitch::NoRoomToWheel);
                (heading, full.half())
            }
        },
    };
    mover.aim_for(None);
    let block = mover.block();
    let battle = mover.battle;
    let id = mover.track.id;
    let end = || mover.pathfinder.straight_on(block, heading, distance.unwrap_or(FURTHER_THAN_ANY_TABLE)).0;
    let mark = mover.pathfinder.on_the_table(block, mover.now.mark.unwrap_or_else(end));
    mover.now.mark = Some(mark);
    mover.now.is_retiring = course == Course::Back;
    let maze =
        mover.pathfinder.maze(block, STAND_OFF, |other, barred| battle.are_enemies(id, other) || barred.holds(mark));
    let route = maze.route(mark).unwrap_or_else(|| maze.straight(mark));
    let is_over = mover.follow(&route, pace, |_| false);
    let is_last_move = course == Course::Back && distance.is_none() && mover.now.spent > spent;
    if is_over && !mover.is_blocked(&route, None) && mover.pathfinder.straight_on(mover.block(), heading, NEAR_ENOUGH).1
    {
        mover.set_hitch(Hitch::Edge);
    }
    is_over || is_last_move
}

/// To the middle of a place; or if that is taken, to the nearest part that is free.
fn occupy(mover: &mut Mover, index: usize) -> IsOver {
    let feature = &mover.battle.ground.features[index];
    let middle = mover.battle.ground.middle();
    let going = mover.going();
    if feature.course().is_some() || feature.paces.of(going) == 0 {
        return reach_nearest_part(mover, index);
    }
    mover.aim_for(Some(Object::Place(index)));
    if !mover.cross_country(feature.middle, None, |_| false) {
        return false;
    }
    let spot = |mover: &Mover| {
        let block = mover.block();
        let place = mover.now.pose.place;
        let maze = mover.pathfinder.maze(block, STAND_OFF, |_, _| false);
        let spots = feature.spots().chain(feature.holds(place).then_some(place));
        let spots = spots.map(|spot| mover.pathfinder.on_the_table(block, spot));
        let spots = spots.filter(|spot| mover.battle.ground.bar_at(*spot, going).is_none());
        let mut free = spots.filter(|spot| !maze.obstacles.iter().any(|(barred, _)| barred.holds(*spot)));
        let first = free.next();
        let best = mover.pathfinder.on_the_table(block, feature.middle);
        let nearest =
            || first.into_iter().chain(free).min_by_key(|point| (place.range_to(*point), middle.range_to(*point)));
        first.filter(|first| *first == best).or_else(nearest).unwrap_or(best)
    };
    let Some(pace) = mover.set_out(spot(mover), false) else { return false };
    let goal = spot(mover);
    let route = mover.route_to_point(goal, pace);
    if !mover.follow(&route, pace, |_| false) {
        return false;
    }
    mover.now.has_arrived = feature.holds(mover.now.pose.place);
    mover.now.has_arrived || !mover.is_blocked(&route, None) || mover.now.done + 1 < mover.unit.tasks.len()
}

/// On to a road; or to the nearer edge of water, or of ground that it cannot enter.
fn reach_nearest_part(mover: &mut Mover, index: usize) -> IsOver {
    let feature = &mover.battle.ground.features[index];
    let place = mover.now.pose.place;
    if feature.kind.is_water() || feature.paces.of(mover.going()) == 0 {
        return stations::side_towards(feature, place).is_none_or(|side| line_edge(mover, index, side));
    }
    mover.aim_for(Some(Object::Place(index)));
    mover.now.has_arrived = mover.go_to(feature.heart_from(place), |_| false);
    mover.now.has_arrived
}

fn line_edge(mover: &mut Mover, index: usize, side: Heading) -> IsOver {
    let ground = &mover.battle.ground;
    mover.aim_for(Some(Object::Place(index)));
    let station = stations::at_edge(ground, &ground.features[index], side, mover.block(), mover.going());
    // The nearest part of a river changes as the unit goes, so the first that it chose is kept.
    let place = *mover.now.mark.get_or_insert(station.place);
    mover.now.has_arrived = mover.go_to(place, |_| false);
    mover.now.has_arrived && mover.face(station.heading)
}

/// It is never over, unless the unit has something to do afterwards.
fn keep_station(mover: &mut Mover, friend: UnitId, station: Pose) -> IsOver {
    let leader = &mover.battle.units[friend];
    let (ahead, _) = station.ahead_and_left(mover.now.pose.place);
    // It would only have to turn about again when its leader came up.
    if ahead > STAND_OFF && !leader.tasks.is_empty() && leader.tasks.iter().all(|task| task.leader().is_none()) {
        return false;
    }
    mover.aim_for(Some(Object::Unit(friend)));
    mover.now.has_arrived = mover.go_to(station.place, |_| false);
    mover.now.has_arrived && mover.face(station.heading) && mover.now.done + 1 < mover.unit.tasks.len()
}

/// The enemy that a unit in support of this friend should charge.
fn threat_to(mover: &Mover, friend: UnitId) -> Option<UnitId> {
    let gaps = mover.battle.enemies_of(friend).map(|(enemy, _)| (mover.battle.clearance(friend, enemy), enemy));
    let nearest = gaps.min().filter(|(gap, _)| *gap <= SUPPORTING_DISTANCE && mover.unit.tag.arm.can_charge());
    nearest.map(|(_, enemy)| enemy)
}

fn close(mover: &mut Mover, object: Object, distance: Inches) -> IsOver {
    let battle = mover.battle;
    mover.aim_for(Some(object));
    let is_near = |block: Block| match object {
        Object::Unit(other) => block.range_to(battle.units[other].block()).is_within(distance),
        Object::Place(index) => battle.ground.features[index].outline.range_from(block.pose.place).is_within(distance),
    };
    mover.now.has_arrived = match object {
        Object::Unit(other) => mover.approach(other, is_near),
        Object::Place(_) => {
            is_near(mover.block()) || mover.go_to(battle.heart_of(object, mover.now.pose.place), is_near)
        }
    };
    mover.now.has_arrived
}

/// Up to a friend; or up to an enemy, unless it can shoot at him sooner.
fn go_up_to(mover: &mut Mover, other: UnitId) -> IsOver {
    let battle = mover.battle;
    let id = mover.track.id;
    mover.aim_for(Some(Object::Unit(other)));
    let is_enemy = battle.are_enemies(id, other);
    let bears = |block| is_enemy && battle.line_of_fire(id, block, other).is_ok();
    if bears(mover.block()) {
        return true;
    }
    mover.now.has_arrived = mover.approach(other, bears);
    mover.now.has_arrived
}

/// To the nearer flank that has room beside it. True once the unit is behind the enemy's front.
fn go_round(mover: &mut Mover, target: UnitId) -> bool {
    let enemy = mover.battle.units[target].block();
    let place = mover.now.pose.place;
    let middle = mover.battle.ground.middle();
    if enemy.is_outflanked_from(place) || mover.battle.units[target].formation() == Formation::Square {
        return true;
    }
    mover.aim_for(Some(Object::Unit(target)));
    let block = mover.block();
    let sides = Hand::BOTH.map(|hand| enemy.beside(hand, block.frontage.max(block.depth).half() + STAND_OFF * 2));
    let rank =
        |side: &Point| (!mover.pathfinder.has_room(block.at(*side)), place.range_to(*side), middle.range_to(*side));
    let goal = if rank(&sides[0]) <= rank(&sides[1]) { sides[0] } else { sides[1] };
    if !mover.cross_country(goal, None, |_| false) {
        return false;
    }
    let Some(pace) = mover.set_out(goal, false) else { return false };
    let goal = mover.pathfinder.on_the_table(mover.block(), goal);
    let route = mover.route_to_point(goal, pace);
    let is_there = mover.follow(&route, pace, |_| false);
    let is_round = enemy.is_outflanked_from(mover.now.pose.place);
    if is_there && !is_round {
        mover.is_blocked(&route, None);
    }
    is_there && is_round
}

/// Up to the stand-off. The rest is for the charges, so the task is never over here.
fn charge(mover: &mut Mover, target: UnitId) -> IsOver {
    let enemy = mover.battle.units[target].block();
    mover.aim_for(Some(Object::Unit(target)));
    if mover.now.drill.formation == Formation::Square {
        mover.form(mover.unit.troops.fighting_drill());
    }
    // From near at hand it goes straight in, whatever road might be quicker.
    let straight = Segment(mover.now.pose.place, enemy.pose.place);
    let is_at_hand = mover.block().range_to(enemy).is_within(mover.now.drill.pace)
        && mover.battle.ground.bar_on(straight, mover.going()).is_none();
    if mover.now.drill.formation == Formation::Square
        || !(is_at_hand || mover.cross_country(enemy.pose.place, Some(target), |_| false))
    {
        return false;
    }
    let is_before_it = mover.battle.marks_on(mover.block(), enemy).next().is_some();
    if let Some(pace) = mover.set_out(enemy.pose.place, is_before_it) {
        mover.track.quarry = Some(target);
        let route = mover.pathfinder.route_to(mover.block(), target, STAND_OFF, mover.now.drill, pace);
        if mover.follow(&route, pace, |_| false) {
            mover.is_blocked(&route, Some(target));
        }
    }
    false
}

/// With nothing else to do, it turns to the target that it has been given.
fn bring_to_bear(mover: &mut Mover) {
    if let Aim::At(Object::Unit(target)) = mover.unit.aim
        && mover.now.drill.formation != Formation::Square
        && let enemy = &mover.battle.units[target]
        && enemy.is_in_the_field()
        && mover.battle.marks_on(mover.block(), enemy.block()).next().is_none()
        && let Some(heading) = Heading::between(mover.now.pose.place, enemy.place())
    {
        mover.face(heading);
    }
}
