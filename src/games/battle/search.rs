//! The built-in opponent: alpha-beta, with each line followed on until its exchange of fire is over.

use std::cmp::Reverse;

use super::Battle;
use super::field::{Field, Move};
use super::play::RETREAT;
use super::player::{VICTORY, approach, balance, covers_retreat, threat, whimsy};
use super::rota::Command;
use crate::dice::Dice;
use crate::rules::search::{Effort, INFINITY, Work, deepen};

/// How many attacks in a row are followed past the last full move.
const EXCHANGE: i8 = 4;
/// What it is worth to a beaten side that it can play for a draw.
const HOPE_OF_RETREAT: i32 = 450;

pub fn search(game: &Battle, command: Command, effort: Effort, whim: &mut dyn Dice) -> Option<Move> {
    let side = command.side;
    let bias = |made: &Move| {
        let after = game.field.after(made);
        let aim = match covers_retreat(&game.field, made) {
            true if game.retreat[side] + 1 >= RETREAT => VICTORY,
            true => 150,
            false => approach(&after, made),
        };
        aim + threat(&after, side)
    };
    let moves = command.moves(&game.field).map(|made| (made, bias(&made) + whimsy(game, whim))).collect();
    deepen(moves, Work(effort.of(1_500, 30_000)), |made, depth, floor, work| {
        after(&game.field, command, made, depth as i8, (floor, INFINITY), work)
    })
}

/// The value of a move to the side that makes it. Its partner may be the next to play.
fn after(field: &Field, by: Command, made: &Move, depth: i8, window: (i32, i32), work: &mut Work) -> Option<i32> {
    let (field, next) = (field.after(made), by.next());
    match next.side == by.side {
        true => value(&field, next, depth, window, work),
        false => value(&field, next, depth, (-window.1, -window.0), work).map(|value| -value),
    }
}

/// To the side that is to play. Outside the window it is only a bound.
fn value(field: &Field, command: Command, depth: i8, (floor, ceiling): (i32, i32), work: &mut Work) -> Option<i32> {
    work.spend()?;
    let (side, standing) = (command.side, balance(field, command.side));
    if standing.abs() == VICTORY {
        // The sooner the better, by more than any bias.
        return Some(standing + standing.signum() * 1_000 * i32::from(depth + EXCHANGE));
    }
    let hope = |side| if field.is_in_retreat(side) { HOPE_OF_RETREAT } else { 0 };
    let standing = standing + hope(side) - hope(!side);
    if depth == -EXCHANGE || (depth <= 0 && standing >= ceiling) {
        return Some(standing);
    }

    let pieces = command.pieces(field);
    let mut attacks: Vec<_> = field.full_attacks(pieces).collect();
    attacks.sort_by_cached_key(|attack| Reverse(balance(&field.after(attack), side)));
    let marches = (depth > 0).then(|| field.marches(pieces)).into_iter().flatten();
    let mut best = (depth <= 0).then_some(standing);
    for made in attacks.into_iter().chain(marches) {
        let floor = floor.max(best.unwrap_or(floor));
        if floor >= ceiling {
            break;
        }
        best = best.max(Some(after(field, command, &made, depth - 1, (floor, ceiling), work)?));
    }
    best.or(Some(standing))
}
