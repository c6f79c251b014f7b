//! A sample of the legal orders, which are too many to list.

use super::candidate_courses::{Course, Plot};
use super::check;
use super::order::Order;
use super::position::Naval;
use super::sea::Sea;
use super::ship::{Part, Preference, ShipId};
use crate::rules::seat::Colour;

/// Each ship's courses, each against a different enemy in turn; and each repair that could come first.
pub fn sample(game: &Naval, side: Colour) -> Vec<Order> {
    let mut orders: Vec<_> = game.sea.ready(side).flat_map(|(id, _)| for_ship(&game.sea, id)).collect();
    let is_wanted = |part: &Part| game.sea.fleet(side).any(|(_, ship)| ship.damage.has(*part));
    let parts = game.preference[side].parts().into_iter().skip(1).filter(is_wanted);
    let repairs = parts.map(|part| Order::Repair(Preference::starting_with(&[part])));
    orders.extend(repairs.filter(|order| check::check(game, side, order).is_ok()));
    orders
}

fn for_ship(sea: &Sea, id: ShipId) -> Vec<Order> {
    let courses = Course::all(&sea[id]);
    let targets: Vec<_> = sea.fleet(!sea[id].side).map(|(enemy, _)| Some(enemy)).chain([None]).collect();
    // A ship with few courses takes each more than once, so that no target is left out.
    let pairs = courses.iter().cycle().zip(targets.iter().cycle()).take(courses.len().max(targets.len()));
    let mut orders = Vec::new();
    for order in pairs.map(|(course, target)| Plot::new(sea, id, *course).order_against(*target)) {
        if !orders.contains(&order) {
            orders.push(order);
        }
    }
    orders
}
