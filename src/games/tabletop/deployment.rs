//! Free deployment: a commander puts his units where he likes in his side's zone, by the commands that he uses in play.

use super::event::{Event, Posting};
use super::movement::stations;
use super::order::{Command, Site, Task};
use super::position::{Battle, STAND_OFF, Zone};
use super::troops::Drill;
use super::unit::{Object, State, Unit, UnitId};
use crate::reason::{Reason, reason};
use crate::rules::geometry::{Hand, Heading, Inches, Point, Pose};
use crate::rules::seat::Colour;

/// Where one unit is to stand.
#[derive(Clone, Copy)]
pub struct Placing {
    id: UnitId,
    pose: Pose,
    drill: Drill,
    escort: Option<UnitId>,
}

/// How nearly a unit must be where it was told.
#[derive(Clone, Copy, PartialEq)]
enum Latitude {
    Exact,
    Within(Object),
    Anywhere,
}

/// A unit that is to be beside a friend or at an edge may be so far from the very spot.
const NEAR: Inches = Inches::whole(3);

/// Whether its commander may move it.
pub fn is_free(zone: Zone, unit: &Unit) -> bool {
    zone.holds(unit.place())
}

/// Units are put down in the order of the `commands`. Those that have none stay where they are, or as near as there is room.
pub fn arrange(
    battle: &Battle,
    side: Colour,
    zone: Zone,
    commands: &[(UnitId, Vec<Command<Object>>)],
) -> Result<Vec<Placing>, Reason> {
    let mut battle = battle.clone();
    let is_own_and_free = |id: &UnitId| battle.units[*id].side() == side && is_free(zone, &battle.units[*id]);
    let free: Vec<_> = (0..battle.units.len()).filter(is_own_and_free).collect();
    if let Some((id, _)) = commands.iter().find(|(id, _)| !free.contains(id)) {
        return Err(reason!("tabletop.fixed_by_scenario", at = battle.units[*id].tag.name));
    }
    let mut waiting: Vec<_> = commands.iter().map(|(id, _)| *id).collect();
    waiting.extend(free.iter().filter(|id| commands.iter().all(|(named, _)| named != *id)));
    let commands_of = |id: UnitId| commands.iter().find(|(named, _)| *named == id).map_or(&[][..], |(_, it)| it);
    let mut placings = Vec::new();
    while !waiting.is_empty() {
        // A unit that takes its place from another must wait for it.
        let leader_of = |id: UnitId| {
            let mut tasks = commands_of(id).iter().filter_map(Command::task);
            tasks.find_map(|task| task.leader()).filter(|leader| waiting.contains(leader))
        };
        let mut next = waiting[0];
        for _ in 0..waiting.len() {
            next = leader_of(next).unwrap_or(next);
        }
        if leader_of(next).is_some() {
            return Err(reason!("tabletop.posted_in_a_ring", at = battle.units[next].tag.name));
        }
        let mut latitude = Latitude::Anywhere;
        for command in commands_of(next) {
            latitude = obey(&mut battle, next, zone, command)?.unwrap_or(latitude);
        }
        settle(&mut battle, next, zone, latitude, &waiting)?;
        waiting.retain(|id| *id != next);
        let Unit { pose, drill, escort, .. } = battle.units[next];
        placings.push(Placing { id: next, pose, drill, escort });
    }
    Ok(placings)
}

pub fn put_down(battle: &mut Battle, placings: &[Placing]) {
    for &Placing { id, pose, drill, escort } in placings {
        let unit = &mut battle.units[id];
        (unit.pose, unit.drill, unit.escort) = (pose, drill, escort);
    }
    battle.generals_follow();
}

/// Spreads out the units to which a scenario gives no place. Gives the first for which there is no room.
pub fn spread_out(battle: &mut Battle, zone: Zone, units: &[UnitId]) -> Result<(), UnitId> {
    for (index, &id) in units.iter().enumerate() {
        let share = 100 * (2 * index as i64 + 1) / (2 * units.len() as i64);
        battle.units[id].pose = Pose { place: zone.across(share), heading: zone.front };
        settle(battle, id, zone, Latitude::Anywhere, &units[index..]).map_err(|_| id)?;
    }
    Ok(())
}

pub fn event(battle: &Battle, side: Colour) -> Event {
    let posting = |unit: &Unit| Posting {
        unit: unit.tag.clone(),
        at: unit.pose,
        formation: unit.formation(),
        ground: battle.ground_at(unit.place()),
        wing: battle.wing_at(side, unit.place()).part,
    };
    Event::Deployed { side, postings: battle.units.iter().filter(|unit| unit.side() == side).map(posting).collect() }
}

/// Gives the latitude, if the command says where the unit is to be.
fn obey(battle: &mut Battle, id: UnitId, zone: Zone, command: &Command<Object>) -> Result<Option<Latitude>, Reason> {
    let unit = &battle.units[id];
    let block = unit.block();
    let at = |place| Pose { place, ..unit.pose };
    let friend = |other: UnitId| battle.units[other].block();
    let task = match command {
        Command::Hold => return Ok(None),
        Command::Task(task) => *task,
        Command::Aim(_) => return Err(reason!("tabletop.deploy_first", command = battle.spelt(command).to_string())),
    };
    let (pose, latitude) = match task {
        Task::Deploy(Site::Point(point)) | Task::AdvanceToPoint(point) => (at(point), Some(Latitude::Exact)),
        Task::Deploy(Site::Wing(hand)) => {
            let share = hand.map_or(50, |hand| if hand == Hand::Left { 17 } else { 83 });
            (at(zone.across(share)), Some(Latitude::Anywhere))
        }
        Task::Deploy(Site::In(place @ Object::Place(index))) | Task::Advance(Some(place @ Object::Place(index))) => {
            (at(battle.ground.features[index].heart_from(unit.place())), Some(Latitude::Within(place)))
        }
        Task::Edge(side, place @ Object::Place(index)) => {
            let pose = stations::at_edge(&battle.ground, &battle.ground.features[index], side, block, unit.going());
            (pose, Some(Latitude::Within(place)))
        }
        Task::Join(Object::Unit(escort)) if unit.is_general() && unit.state == battle.units[escort].state => {
            battle.units[id].escort = Some(escort);
            return Ok(None);
        }
        Task::FormOn(hand, leader @ Object::Unit(other)) => {
            (stations::beside(friend(other), hand, block), Some(Latitude::Within(leader)))
        }
        Task::Follow(leader @ Object::Unit(other)) | Task::Support(leader @ Object::Unit(other)) => {
            (stations::behind(friend(other), block), Some(Latitude::Within(leader)))
        }
        Task::Front(heading) => (Pose { heading, ..unit.pose }, None),
        Task::Face(object) => {
            let heading = Heading::between(unit.place(), battle.middle_of(object)).unwrap_or(unit.pose.heading);
            (Pose { heading, ..unit.pose }, None)
        }
        Task::Form(formation) => {
            battle.units[id].drill = unit.troops.drill(formation).unwrap_or(unit.drill);
            return Ok(None);
        }
        _ => return Err(reason!("tabletop.deploy_first", command = battle.spelt(command).to_string())),
    };
    let unit = &mut battle.units[id];
    unit.pose = pose;
    if latitude.is_some() && unit.state == State::Present {
        unit.escort = None;
    }
    Ok(latitude)
}

/// Moves a unit to the nearest room, among all but those that are still `waiting` to be put down.
fn settle(battle: &mut Battle, id: UnitId, zone: Zone, latitude: Latitude, waiting: &[UnitId]) -> Result<(), Reason> {
    let unit = &battle.units[id];
    if unit.escort.is_some() {
        return Ok(());
    }
    let (at, wanted, block) = (&unit.tag.name, unit.place(), unit.block());
    let mut others = if unit.is_in_the_field() { battle.others(id) } else { Vec::new() };
    others.retain(|(other, _)| !waiting.contains(other));
    let obstacle = |place: Point| {
        let outline = block.at(place).outline();
        let least = |other: UnitId| if battle.are_enemies(id, other) { STAND_OFF } else { Inches::ZERO };
        let unit_there = others.iter().find(|(other, body)| outline.clearance(body) < least(*other));
        let barred_by = || battle.ground.bar_at(place, unit.going()).map(Object::Place);
        unit_there.map(|(other, _)| Object::Unit(*other)).or_else(barred_by)
    };
    let is_in_zone = |place: Point| block.at(place).corners().into_iter().all(|corner| zone.holds(corner));
    let is_near_enough = |place: &Point| match latitude {
        Latitude::Exact => false,
        Latitude::Within(Object::Place(index)) if battle.ground.features[index].holds(*place) => true,
        Latitude::Within(Object::Place(index)) if battle.ground.features[index].holds(wanted) => false,
        Latitude::Within(_) => place.range_to(wanted).is_within(NEAR),
        Latitude::Anywhere => true,
    };
    let has_room = |place: &Point| is_in_zone(*place) && obstacle(*place).is_none();
    if has_room(&wanted) {
        return Ok(());
    }
    // A zone may have thousands of places, and the nearest is seldom far.
    let nearest_within = |limit: Inches| {
        let places = zone.places().filter(|place| place.range_to(wanted).is_within(limit));
        let places = places.filter(is_near_enough).filter(has_room);
        places.min_by_key(|place| (wanted.range_to(*place), battle.ground.middle().range_to(*place)))
    };
    match [12, 400].into_iter().find_map(|limit| nearest_within(Inches::whole(limit))) {
        Some(place) => {
            battle.units[id].pose.place = place;
            Ok(())
        }
        None => {
            let other = obstacle(wanted).filter(|_| is_in_zone(wanted)).map(|other| battle.name_of(other));
            Err(reason!("tabletop.no_room_to_deploy", at, other, zone, frontage = block.frontage, depth = block.depth))
        }
    }
}
