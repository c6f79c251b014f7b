//! The built-in player. It plays Modred's way: one raider at a time, straight for the King.

use super::army::{Array, Muster};
use super::combat::Contest;
use super::field::{Kind, Soldier, as_seen_by, base, in_contact};
use super::order::Order;
use super::{ChessboardWar, Stage, Step};
use crate::dice::Dice;
use crate::notation::Square;
use crate::rules::seat::Colour;

pub fn advise(game: &ChessboardWar, side: Colour, whim: &mut dyn Dice) -> Option<Order> {
    let orders = game.legal_orders(side);
    match game.stage {
        // Arrows cost nothing.
        Stage::Turn { step: Step::VolleyOrMove, .. } if game.field.can_shoot(side) => Some(Order::FireAll),
        Stage::Turn { .. } => {
            let scored = orders.into_iter().map(|order| (worth(game, &order) + i32::from(whim.roll(12)), order));
            scored.max_by_key(|(worth, _)| *worth).map(|(_, order)| order)
        }
        _ => {
            // With the full armies, it refights Bath's first battle.
            let modred = Order::Deploy(Muster::of(Array::Modred));
            if side == Colour::Black && orders.contains(&modred) { Some(modred) } else { orders.into_iter().next() }
        }
    }
}

/// A quiet step forward by the foremost man who has one.
pub fn example(game: &ChessboardWar, side: Colour) -> Option<Order> {
    let merit = |order: &Order| match *order {
        Order::Move { from, to, attack: false } if !in_contact(side, to) => {
            let (from, to) = (as_seen_by(side, from), as_seen_by(side, to));
            Some((to.rank > from.rank && to.file == from.file, from.rank))
        }
        _ => None,
    };
    game.legal_orders(side).into_iter().rev().max_by_key(merit)
}

/// In rough hundredths of a foot soldier.
fn worth(game: &ChessboardWar, order: &Order) -> i32 {
    let &Order::Move { from, to, .. } = order else { return 0 };
    let Some(soldier) = game.field.soldier(from) else { return 0 };
    let king = base(!soldier.side);
    let (before, after) = (i32::from(from.distance(king)), i32::from(to.distance(king)));
    // Ground counts for more the nearer it is to the King, so a raid once begun is pressed home.
    let progress = (before - after) * (40 - after) - i32::from(to.file.abs_diff(king.file));
    let challenge = if in_contact(soldier.side, to) { 500 } else { 0 };
    // A man lost is a challenge that is never made, so its own count double.
    let fight = game.field.soldier(to).map_or(0, |defender| {
        let odds = Contest::between(soldier.kind, defender.kind).odds();
        (i32::from(odds.kills) * value(defender, to) - 2 * i32::from(odds.is_slain) * value(soldier, from)) / 1296
    });
    let exposure = if soldier.general { 150 } else { 0 };
    progress + challenge + fight - exposure
}

/// A man is worth more the nearer he is to challenging.
fn value(soldier: Soldier, at: Square) -> i32 {
    let moves_from_king = i32::from(at.distance(base(!soldier.side)) / soldier.kind.stride());
    let rank = if soldier.kind == Kind::Horse { 150 } else { 100 } + if soldier.general { 400 } else { 0 };
    rank + 80 * (4 - moves_from_king).max(0)
}
