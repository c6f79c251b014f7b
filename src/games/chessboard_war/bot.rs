//! The bot's choice with no looking ahead. It plays Modred's way: one raider at a time, by the easiest road
//! to the King.

use super::bot_routes::{NO_ROUTE_COST, RoutesByKind, TURN_COST};
use super::legal_orders;
use super::order::Order;
use super::position::{ChessboardWar, Phase};
use super::preset_deployments::Array;
use crate::dice::Dice;
use crate::rules::seat::Colour;

pub fn choose(game: &ChessboardWar, side: Colour, random: &mut dyn Dice) -> Option<Order> {
    match game.phase() {
        None => choose_deployment(game, side),
        // Arrows cost nothing.
        Some(Phase::VolleyOrMove) if game.field.can_shoot(side) => Some(Order::FireAll),
        Some(_) => choose_move(game, side, random),
    }
}

/// With the full armies, it refights Bath's first battle.
fn choose_deployment(game: &ChessboardWar, side: Colour) -> Option<Order> {
    let orders = legal_orders::list(game, side);
    let modred = Order::Deploy(Array::Modred.into());
    if side == Colour::Black && orders.contains(&modred) { Some(modred) } else { orders.into_iter().next() }
}

fn choose_move(game: &ChessboardWar, side: Colour, random: &mut dyn Dice) -> Option<Order> {
    let routes = RoutesByKind::new(&game.field, side);
    let cost = |order: &Order| {
        if let Order::Move { from, to, .. } = *order
            && let Some(soldier) = game.field.soldier(from)
        {
            return routes[soldier.kind].cost_through(to);
        }
        NO_ROUTE_COST
    };
    // Up to half a turn of noise breaks the ties.
    legal_orders::list(game, side)
        .into_iter()
        .min_by_key(|order| cost(order) + u32::from(random.roll(TURN_COST as u16 / 2)))
}
