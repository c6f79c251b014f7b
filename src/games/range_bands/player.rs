//! Orders that the judge offers, and those of the built-in player.

use super::RangeBands;
use super::check::Shift;
use super::order::{CarryOn, Command, Order, Stance, Who};
use super::unit::{Arm, Unit};
use crate::rules::seat::Colour;

const STANCES: [Stance; 4] = [Stance::Advance(None), Stance::Hold, Stance::Retreat(None), Stance::Discretion];

/// Each single command, but not their combinations.
pub fn legal(game: &RangeBands, side: Colour) -> Vec<Order> {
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

/// A sound deployment, or what else the unit at fault might do.
pub fn nearest(game: &RangeBands, side: Colour, refused: &Order) -> Vec<Order> {
    if !game.deployed[side] {
        return vec![Order { deploy: true, ..Order::default() }, deployment(game, side)];
    }
    let is_at_fault = |(who, command): &&(Who, Command)| {
        game.check_order(side, &Order::single(who.clone(), command.clone())).is_err()
    };
    let unit = match refused.commands.iter().find(is_at_fault) {
        Some((Who::Unit(name), _)) => game.unit_named(name, Some(side)).ok(),
        _ => None,
    };
    let who = unit.map_or(Who::All, |index| named(&game.units[index]));
    let mut orders = legal(game, side);
    orders.retain(|order| order.commands.first().is_some_and(|(other, _)| *other == who));
    let shifts = |order: &Order| order.commands.iter().any(|(_, command)| matches!(command, Command::Shift { .. }));
    orders.sort_by_key(|order| shifts(order) != shifts(refused));
    orders
}

pub fn example(game: &RangeBands, side: Colour) -> Option<Order> {
    if !game.deployed[side] {
        return Some(deployment(game, side));
    }
    game.force(side).next().map(|(_, unit)| Order::single(named(unit), Command::Stance(Stance::Hold)))
}

/// Leaves standing orders alone and the rest to discretion, so that it fights exactly the battle
/// that `Play: auto` would. What it spells out is what would have happened anyway.
pub fn advise(game: &RangeBands, side: Colour) -> Order {
    let mut order = if game.deployed[side] { Order::default() } else { deployment(game, side) };
    let has_guns = game.force(side).any(|(_, unit)| unit.tag.arm == Arm::Gun);
    if side != game.defender && !has_guns {
        let eager =
            game.force(side).filter(|(_, unit)| unit.stance == Stance::Discretion && RangeBands::is_for_shock(unit));
        order.commands.extend(eager.map(|(_, unit)| (named(unit), Command::Stance(Stance::Advance(None)))));
        if order.commands.len() == game.force(side).count() {
            order.commands = vec![(Who::All, Command::Stance(Stance::Advance(None)))];
        }
    }
    if game.deployed[side] {
        order.commands.extend(
            game.with_own_shifts(side, Vec::new()).into_iter().flat_map(|shift| shifting(game, shift).commands),
        );
    }
    if order == Order::default() { Order::carrying_on(CarryOn::Once) } else { order }
}

/// The advised order first; then each stance for the whole force, and a charge or a halt for its first units.
pub fn shortlist(game: &RangeBands, side: Colour) -> Vec<Order> {
    let advised = advise(game, side);
    let units = game.force(side).take(4).flat_map(|(_, unit)| STANCES[..2].iter().map(|stance| (named(unit), *stance)));
    let changes = STANCES.map(|stance| (Who::All, stance)).into_iter().chain(units).map(|(who, stance)| Order {
        deploy: advised.deploy,
        postings: advised.postings.clone(),
        ..Order::single(who, Command::Stance(stance))
    });
    let changes: Vec<_> = changes.filter(|order| *order != advised && game.check_order(side, order).is_ok()).collect();
    [vec![advised], changes].concat()
}

fn deployment(game: &RangeBands, side: Colour) -> Order {
    Order { deploy: true, postings: game.postings(side), ..Order::default() }
}

fn shifting(game: &RangeBands, Shift { unit, from, to }: Shift) -> Order {
    let unit = &game.units[unit];
    Order::single(named(unit), Command::Shift { from: game.defends(unit).then_some(from), to })
}

fn named(unit: &Unit) -> Who {
    Who::Unit(unit.tag.name.to_ascii_lowercase())
}
