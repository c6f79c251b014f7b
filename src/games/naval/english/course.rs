//! A ship's move, from what was said to her engines and her helm.

use super::gunnery::Moment;
use super::phrase::{Helm, Phrase, Speed};
use crate::games::naval::candidate_courses::Course;
use crate::games::naval::helm::{self, Goal};
use crate::games::naval::order::{self, Step};
use crate::games::naval::sea::Sea;
use crate::games::naval::ship::{LEAST_MOVE, Ship, ShipId};
use crate::reason::{Reason, reason};
use crate::rules::english::Found;
use crate::rules::geometry::{Hand, Inches};

pub struct Move {
    pub steps: Vec<Step>,
    /// Whether he gave its legs himself, and so also the points at which she fires.
    pub is_by_legs: bool,
    /// Why it is only a guess.
    pub doubt: Option<Reason>,
}

pub fn work_out(sea: &Sea, id: ShipId, phrases: &[&Phrase]) -> Result<Move, Reason> {
    let ship = &sea[id];
    let mut doubt = None;
    let mut legs = Vec::new();
    let mut speed = None;
    let mut approach = None;
    let mut turn_at = None;
    for phrase in phrases {
        match phrase {
            Phrase::Ahead(length) => legs.push(Step::Ahead(*length)),
            Phrase::Speed(new) if speed.is_some_and(|old| old != *new && old != Speed::Same && *new != Speed::Same) => {
                return Err(reason!("english.contradiction", name = ship.name));
            }
            Phrase::Speed(new) => speed = speed.filter(|old| *old != Speed::Same).or(Some(*new)),
            Phrase::Helm(helm) => {
                legs.extend(hand_for(ship, helm, &mut doubt)?.map(Step::Turn));
                turn_at = helm.moment.or(turn_at);
            }
            Phrase::Approach(manner, other) => approach = Some((*manner, other.as_ref())),
            _ => {}
        }
    }
    let has_helm = phrases.iter().any(|phrase| matches!(phrase, Phrase::Helm(_)));
    let is_under_way = phrases.iter().any(|phrase| matches!(phrase, Phrase::KeepCourse));
    let by_legs = Some(order::distance(&legs)).filter(|_| legs.iter().any(|leg| matches!(leg, Step::Ahead(_))));
    let by_speed = speed.map(|speed| distance_at(ship, speed));
    if speed == Some(Speed::Stop) && ship.longest_move() > Inches::ZERO {
        doubt = Some(reason!("naval.cannot_stop", least = LEAST_MOVE));
    }
    // "Ahead 4, port, and on at full speed" leaves the rest of the move for after the turn.
    if let (Some(run), Some(whole)) = (by_legs, by_speed)
        && speed != Some(Speed::Same)
        && run != whole
    {
        if run > whole || !matches!(legs.last(), Some(Step::Turn(_))) {
            return Err(reason!("english.contradiction", name = ship.name));
        }
        legs.push(Step::Ahead(whole - run));
    }
    let distance = by_legs.map(|_| order::distance(&legs)).or(by_speed);

    if let Some((manner, other)) = approach.filter(|_| !has_helm) {
        let course = steer(sea, id, manner, other, distance, &mut doubt)?;
        return Ok(Move { steps: course.steps(), is_by_legs: false, doubt });
    }
    let turns: Vec<_> =
        legs.iter().filter_map(|leg| if let Step::Turn(hand) = leg { Some(*hand) } else { None }).collect();
    let begins_with_turn = matches!(legs.first(), Some(Step::Turn(_)));
    if turns.len() > 1 || (by_legs.is_some() && !begins_with_turn && turn_at.is_none()) {
        return Ok(Move { steps: legs, is_by_legs: true, doubt });
    }
    let distance = distance.unwrap_or_else(|| distance_at(ship, if is_under_way { Speed::Same } else { Speed::Least }));
    let earliest = distance - distance.half();
    let at = match turn_at {
        Some(Moment::End) => distance,
        Some(Moment::After(run)) => run.min(distance),
        _ => earliest,
    };
    // He meant her to turn first and then to run so far, which no ship can.
    let is_by_compass = phrases.iter().any(|phrase| matches!(phrase, Phrase::Helm(helm) if helm.heading.is_some()));
    if begins_with_turn
        && (turn_at == Some(Moment::Start) || (by_legs.is_some() && turn_at.is_none() && !is_by_compass))
    {
        doubt.get_or_insert(reason!("naval.turn_comes_later"));
    }
    let course = Course { distance, turn: turns.first().map(|hand| (at, *hand)) };
    Ok(Move { steps: course.steps(), is_by_legs: false, doubt })
}

fn distance_at(ship: &Ship, speed: Speed) -> Inches {
    let most = ship.longest_move();
    let wanted = match speed {
        Speed::Share(100) => most,
        Speed::Share(share) => Inches::from_hundredths(ship.class.speed.hundredths() * share / 100),
        Speed::Least | Speed::Stop => LEAST_MOVE,
        Speed::Same => ship.last_speed,
    };
    wanted.max(LEAST_MOVE).min(most)
}

/// `None` if she is on that heading already.
fn hand_for(ship: &Ship, helm: &Helm, doubt: &mut Option<Reason>) -> Result<Option<Hand>, Reason> {
    if helm.degrees.is_some_and(|degrees| degrees != 45) {
        *doubt = Some(reason!("naval.only_45"));
    }
    let Some(wanted) = helm.heading else { return helm.hand.map(Some).ok_or_else(|| reason!("naval.which_way")) };
    Ok(match helm::hand_towards(ship, wanted) {
        Ok(shorter) => shorter.map(|shorter| helm.hand.unwrap_or(shorter)),
        Err(_) if helm.hand.is_some() => helm.hand,
        Err(reason) => {
            *doubt = Some(reason);
            Some(Hand::Left)
        }
    })
}

/// A ship that cannot ram is offered the next best thing.
fn steer(
    sea: &Sea,
    id: ShipId,
    goal: Goal,
    other: Option<&Found>,
    distance: Option<Inches>,
    doubt: &mut Option<Reason>,
) -> Result<Course, Reason> {
    let ship = &sea[id];
    let enemies = sea.fleet(!ship.side).map(|(enemy, _)| enemy).collect();
    let candidates = other.map_or(enemies, |found| found.ids.clone());
    let nearest = candidates.into_iter().min_by_key(|other| ship.pose.place.range_to(sea[*other].pose.place));
    let other = nearest.filter(|it| *it != id && (other.is_some() || goal != Goal::Follow));
    let other = other.ok_or_else(|| reason!("naval.steer_for_whom"))?;
    match helm::for_ship(sea, id, goal, other, distance) {
        Err(reason) if sea[other].side != ship.side => {
            *doubt = Some(reason);
            helm::for_ship(sea, id, Goal::Close(None), other, distance)
        }
        course => course,
    }
}
