//! The built-in player's rules of thumb.

use super::legal_orders::{deployment, named, shifting};
use super::order::{CarryOn, Command, Order, Stance, Who};
use super::position::RangeBands;
use super::unit::Arm;
use crate::rules::seat::Colour;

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
