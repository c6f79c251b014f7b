//! Works out the legs of one move from what it is for: a heading, or something to do with another ship.

use super::candidate_courses::{Course, Plot};
use super::movement::Mishap;
use super::sea::Sea;
use super::ship::{Ship, ShipId};
use crate::reason::{Reason, reason};
use crate::rules::geometry::{Hand, Heading, Inches};

/// How far astern of her leader a ship keeps station.
const STATION: Inches = Inches::whole(3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// To this range, or else as near as she can.
    Close(Option<Inches>),
    Away,
    Ram,
    Follow,
}

/// The shorter way round; `None` if she is on that heading already.
pub fn hand_towards(ship: &Ship, wanted: Heading) -> Result<Option<Hand>, Reason> {
    let heading = ship.pose.heading;
    if wanted == heading.reversed() {
        return Err(reason!("naval.dead_astern", ship = ship.name, heading, wanted));
    }
    Ok(Hand::BOTH.into_iter().find(|hand| heading.turned(*hand).turns_to(wanted) < heading.turns_to(wanted)))
}

/// She comes 45 degrees nearer to it, as early as she may.
pub fn for_heading(ship: &Ship, wanted: Heading, distance: Option<Inches>) -> Result<Course, Reason> {
    let distance = distance.unwrap_or(ship.least_move());
    Ok(Course { distance, turn: hand_towards(ship, wanted)?.map(|hand| (distance - distance.half(), hand)) })
}

/// The safe course that best does what is asked; or for a ram, one that strikes.
pub fn for_ship(sea: &Sea, id: ShipId, goal: Goal, other: ShipId, distance: Option<Inches>) -> Result<Course, Reason> {
    let ship = &sea[id];
    if other == id {
        return Err(reason!("naval.steer_for_whom"));
    }
    let every_inch = (ship.least_move().hundredths() / 100..=ship.longest_move().hundredths() / 100).rev();
    let distances = distance.map_or_else(|| every_inch.map(Inches::whole).collect(), |distance| vec![distance]);
    let with_turns = |distance: Inches| {
        let turns = Hand::BOTH.map(|hand| Some((distance - distance.half(), hand)));
        let turns = turns.into_iter().filter(move |_| distance > Inches::ZERO);
        [None].into_iter().chain(turns).map(move |turn| Course { distance, turn })
    };
    let courses = distances.iter().copied().flat_map(with_turns);
    let sailed = |course| Plot::new(sea, id, course).movement;
    let mark = sea[other].pose;
    let rating = |course: &Course| {
        let movement = sailed(*course);
        let end = movement.pose();
        let range = end.place.range_to(mark.place);
        let (is_short, miss) = match goal {
            Goal::Close(Some(wanted)) => (!range.is_within(wanted), (range.rounded_up() - wanted).hundredths().abs()),
            Goal::Close(None) | Goal::Ram => (false, range.rounded_down().hundredths()),
            Goal::Away => (false, -range.rounded_down().hundredths()),
            Goal::Follow => (false, end.place.range_to(mark.advanced(STATION * -1).place).rounded_down().hundredths()),
        };
        (movement.mishap.is_some(), is_short, miss)
    };
    if goal == Goal::Ram {
        if sea[other].side == ship.side {
            let choices: Vec<_> = sea.fleet(!ship.side).map(|(_, enemy)| &enemy.name).collect();
            return Err(reason!("naval.friend", at = sea[other].name, choices));
        }
        let mut courses = courses.chain(distances.first().copied().into_iter().flat_map(later_turns));
        let strikes = |course: &Course| sailed(*course).mishap == Some(Mishap::Rams(vec![other]));
        return courses
            .find(strikes)
            .ok_or_else(|| reason!("naval.cannot_ram", ship = ship.name, target = sea[other].name));
    }
    Ok(courses.min_by_key(rating).unwrap_or(Course { distance: ship.longest_move(), turn: None }))
}

/// At each quarter of an inch in the second half of a move.
fn later_turns(distance: Inches) -> impl Iterator<Item = Course> {
    let points = ((distance - distance.half()).hundredths()..distance.hundredths()).step_by(25);
    points
        .flat_map(move |at| Hand::BOTH.map(|hand| Course { distance, turn: Some((Inches::from_hundredths(at), hand)) }))
}
