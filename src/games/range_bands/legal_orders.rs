//! A sample of the legal orders, and the pieces from which the bot and the hints build theirs.

use super::check::Shift;
use super::order::{CarryOn, Command, Order, Stance, Who};
use super::position::RangeBands;
use super::unit::Unit;
use crate::rules::seat::Colour;

pub const STANCES: [Stance; 4] = [Stance::Advance(None), Stance::Hold, Stance::Retreat(None), Stance::Discretion];
/// Each single command, but not their combinations.
pub fn sample(game: &RangeBands, side: Colour) -> Vec<Order> {
    let mut orders =
        vec![Order::carrying_on(CarryOn::Once), Order::carrying_on(CarryOn::Turns(3)), deployment(game, side)];
    for who in game.force(side).map(|(_, unit)| named(unit)).chain([Who::All]) {
        orders.extend(STANCES.map(|stance| Order::single(who.clone(), Command::Stance(stance))));
    }
    orders.extend(game.open_shifts(side).map(|shift| shifting(game, shift)));
    for (_, unit) in game.force(side) {
        let shares_a_zone = |enemy: &Unit| unit.figures.zones().any(|zone| enemy.figures[zone] > 0);
        let targets =
            game.force(!side).filter(|(_, enemy)| shares_a_zone(enemy) && unit.range_to(enemy) <= unit.weapon.reach());
        let fire_at = |enemy: &Unit| Command::FireAt(Some(enemy.tag.name.to_ascii_lowercase()));
        orders.extend(targets.map(|(_, enemy)| Order::single(named(unit), fire_at(enemy))));
    }
    for order in orders.iter_mut().filter(|order| order.carry_on.is_none()) {
        order.deploy |= !game.deployed[side];
    }
    orders.retain(|order| game.check_order(side, order).is_ok());
    orders
}

pub fn deployment(game: &RangeBands, side: Colour) -> Order {
    Order { deploy: true, postings: game.postings(side), ..Order::default() }
}

pub fn shifting(game: &RangeBands, Shift { unit, from, to }: Shift) -> Order {
    let unit = &game.units[unit];
    Order::single(named(unit), Command::Shift { from: game.defends(unit).then_some(from), to })
}

pub fn named(unit: &Unit) -> Who {
    Who::Unit(unit.tag.name.to_ascii_lowercase())
}
