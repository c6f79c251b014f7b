//! The bot's look-ahead: alpha-beta, with each line followed on until its exchange of fire is over.

use std::cmp::Reverse;

use super::battlefield::{Battlefield, Move};
use super::evaluation::{VICTORY, balance, completes_retreat, noise, progress, threat};
use super::position::Battle;
use super::square_set::SquareSet;
use super::turn_order::Commander;
use crate::dice::Dice;
use crate::rules::search::{Budget, Effort, INFINITY, iterative_deepening};

/// How many attacks in a row are followed past the last full move.
const EXCHANGE_DEPTH: i8 = 4;
/// What it is worth to a beaten side that it can play for a draw.
const HOPE_OF_RETREAT: i32 = 450;

/// The values that still matter. One outside them need only be a bound.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

pub fn choose(game: &Battle, commander: Commander, effort: Effort, random: &mut dyn Dice) -> Option<Move> {
    let bias = |made: &Move| {
        let aim = if completes_retreat(game, made) { VICTORY } else { progress(&game.field, made) };
        aim + threat(&game.field.after(made), commander.side)
    };
    let moves = commander.moves(&game.field).map(|made| (made, bias(&made) + noise(game, random))).collect();
    iterative_deepening(moves, Budget(effort.pick(1_500, 30_000)), |made, depth, alpha, budget| {
        move_value(&game.field, commander, made, depth as i8, Window { alpha, beta: INFINITY }, budget)
    })
}

/// To the side that makes it, whose partner may be the next to play. `None` if the budget runs out.
fn move_value(
    field: &Battlefield,
    mover: Commander,
    made: &Move,
    depth: i8,
    window: Window,
    budget: &mut Budget,
) -> Option<i32> {
    let after = field.after(made);
    let next = mover.next();
    if next.side == mover.side {
        return position_value(&after, next, depth, window, budget);
    }
    let reversed = Window { alpha: -window.beta, beta: -window.alpha };
    Some(-position_value(&after, next, depth, reversed, budget)?)
}

/// To the side that is to play. From a depth of 0 down, it may only attack or stand still.
fn position_value(
    field: &Battlefield,
    mover: Commander,
    depth: i8,
    window: Window,
    budget: &mut Budget,
) -> Option<i32> {
    budget.spend()?;
    let side = mover.side;
    let material = balance(field, side);
    if material.abs() == VICTORY {
        // The sooner the better, by more than any bias.
        return Some(material + material.signum() * 1_000 * i32::from(depth + EXCHANGE_DEPTH));
    }
    let hope = |side| if field.is_in_retreat(side) { HOPE_OF_RETREAT } else { 0 };
    let static_value = material + hope(side) - hope(!side);
    if depth == -EXCHANGE_DEPTH || (depth <= 0 && static_value >= window.beta) {
        return Some(static_value);
    }

    let pieces = mover.pieces(field);
    let mut attacks: Vec<_> = field.full_attacks(pieces).collect();
    attacks.sort_by_cached_key(|attack| Reverse(balance(&field.after(attack), side)));
    let may_march = if depth > 0 { pieces } else { SquareSet::EMPTY };
    let mut best = if depth > 0 { None } else { Some(static_value) };
    for made in attacks.into_iter().chain(field.marches(may_march)) {
        let alpha = best.map_or(window.alpha, |best| window.alpha.max(best));
        if alpha >= window.beta {
            break;
        }
        best = best.max(Some(move_value(field, mover, &made, depth - 1, Window { alpha, ..window }, budget)?));
    }
    Some(best.unwrap_or(static_value))
}
