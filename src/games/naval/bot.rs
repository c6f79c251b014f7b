//! The built-in player's rules of thumb: close the range, keep the broadside bearing, and leave sea room.

use super::candidate_courses::{Course, Plot, Shot};
use super::class::Weapon;
use super::gunnery::Sight;
use super::movement::{Mishap, Movement};
use super::order::Order;
use super::sea::Sea;
use super::ship::{LEAST_MOVE, Ship, ShipId};
use crate::dice::Dice;
use crate::rules::geometry::{Hand, Inches, Pose};
use crate::rules::seat::Colour;

/// What a point of a ship's value is worth, on the scale of [`worth`].
const POINT: i64 = 600;

pub fn advise(sea: &Sea, side: Colour, tie_breaker: &mut dyn Dice) -> Option<Order> {
    // The ship in most danger acts while she still can.
    let (id, _) = sea.ready(side).min_by_key(|(_, ship)| sea.range_to_enemy(side, ship.pose.place))?;
    best_orders(sea, id, tie_breaker).next()
}

/// One for each of a ship's courses, best first.
fn best_orders<'a>(sea: &'a Sea, id: ShipId, tie_breaker: &mut dyn Dice) -> impl Iterator<Item = Order> + use<'a> {
    let ship = &sea[id];
    let rated = Course::all(ship).into_iter().map(|course| {
        let plot = Plot::new(sea, id, course);
        let shots = plot.best_shots(|shot| Some(worth(sea, ship, shot)));
        let fire: i64 = shots.iter().map(|shot| worth(sea, ship, shot)).sum();
        (fire + prospects(sea, id, &plot.movement, course.distance) + i64::from(tie_breaker.roll(8)), plot, shots)
    });
    let mut rated: Vec<_> = rated.collect();
    rated.sort_by_key(|(score, ..)| *score);
    rated.into_iter().rev().map(|(_, plot, shots)| plot.order(&shots))
}

/// Roughly the value that a shot can be expected to sink.
fn worth(sea: &Sea, firer: &Ship, shot: &Shot) -> i64 {
    let target = &sea[shot.target];
    let weight = if shot.weapon == Weapon::Tube { 24 } else { 6 * firer.class.dice_against(&target.class) as i64 };
    i64::from(7 - shot.needs) * weight * value_of_a_hole(target) / (POINT / 2)
}

fn value(ship: &Ship) -> i64 {
    POINT * i64::from(ship.class.value)
}

fn value_of_a_hole(ship: &Ship) -> i64 {
    value(ship) / i64::from(ship.holes_left())
}

/// How well she lies when the move is over.
fn prospects(sea: &Sea, id: ShipId, movement: &Movement, speed: Inches) -> i64 {
    let ship = &sea[id];
    let pose = movement.pose();
    match &movement.mishap {
        Some(Mishap::Rams(others)) => {
            let gain = |other: &Ship| value_of_a_hole(other) * if other.side == ship.side { -1 } else { 1 };
            return others.iter().map(|other| gain(&sea[*other]) - value_of_a_hole(ship)).sum::<i64>() - POINT;
        }
        Some(Mishap::Strikes(_)) if ship.would_be_wrecked(speed) => return -2 * value(ship) - POINT,
        Some(_) => return -value(ship) - POINT,
        None => {}
    }
    let close = Inches::from_hundredths(ship.class.guns.shortest().hundredths() * 2 / 3);
    // Looking a little ahead rewards a turn before it has paid.
    let range =
        sea.range_to_enemy(ship.side, pose.advanced(LEAST_MOVE).place).map_or(close, |range| range.rounded_up());
    let mut score = -(range - close).hundredths().abs() / 12;
    let broadside = |(target, _)| {
        let sight = Sight::new(sea, id, pose, target);
        let shots = ship.weapons().filter_map(|weapon| sight.needs(weapon).ok());
        shots.map(|needs| 4 * i64::from(7 - needs)).sum::<i64>()
    };
    score += sea.fleet(!ship.side).map(broadside).max().unwrap_or(0);

    let mut blind = Movement::starting_at(pose, id);
    blind.advance(sea, speed);
    if blind.mishap.is_some() {
        score -= value(ship) / 20;
    }
    if !Hand::BOTH.into_iter().any(|hand| can_come_about(sea, id, pose, hand)) {
        score -= value(ship) / 2 + POINT;
    }
    score
}

/// Whether her tightest half circle is clear.
pub fn can_come_about(sea: &Sea, id: ShipId, pose: Pose, hand: Hand) -> bool {
    let mut movement = Movement::starting_at(pose, id);
    for leg in [LEAST_MOVE.half(), LEAST_MOVE, LEAST_MOVE, LEAST_MOVE] {
        movement.advance(sea, leg);
        movement.turn(hand);
    }
    // Another ship will have moved by the time that she gets far.
    movement.mishap.is_none_or(|mishap| matches!(mishap, Mishap::Rams(_)) && movement.sailed > LEAST_MOVE)
}
