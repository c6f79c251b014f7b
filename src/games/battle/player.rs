//! The built-in player. It weighs the exchange of fire that each move invites, and otherwise closes
//! on the enemy General.

use super::Battle;
use super::field::{Field, Move};
use super::piece::Kind;
use super::play::{RETREAT, defeat};
use super::rota::Command;
use crate::dice::Dice;
use crate::rules::grid::Heading;
use crate::rules::seat::Colour;

/// Scores are in hundredths of an infantry piece.
pub const VICTORY: i32 = 100_000;
/// How many attacks in a row it looks ahead, after its own move.
const EXCHANGE: u8 = 2;

pub fn advise(game: &Battle, command: Command, whim: &mut dyn Dice) -> Option<Move> {
    command.moves(&game.field).max_by_key(|made| merit(game, command, made) + whimsy(game, whim))
}

/// The longer nothing falls, the more it will risk, so that two careful players still get a result.
pub fn whimsy(game: &Battle, whim: &mut dyn Dice) -> i32 {
    whim.roll(16 + 4 * u16::from(game.lull.min(60))).into()
}

/// A short march forward near the centre, that puts nothing in more danger than it was.
pub fn example(field: &Field, command: Command) -> Option<Move> {
    let danger = |field: &Field| exchange(field, !command.side, 1);
    let now = danger(field);
    command.moves(field).min_by_key(|made| {
        let is_forward = Heading::of(command.side, made.from, made.to) == Heading::Forward;
        let added_danger = (danger(&field.after(made)) - now).max(0);
        (added_danger, !made.hits.is_empty(), !is_forward, made.piece.kind.is_passive(), made.to.file.abs_diff(4))
    })
}

fn merit(game: &Battle, command: Command, made: &Move) -> i32 {
    let (side, after) = (command.side, game.field.after(made));
    if defeat(&after, !side).is_some() {
        return 2 * VICTORY;
    }
    let covers_retreat = covers_retreat(&game.field, made);
    if covers_retreat && game.retreat[side] + 1 >= RETREAT {
        return VICTORY;
    }
    let answered = |field: &Field| -exchange(field, !side, EXCHANGE);
    let mut outcome = answered(&after);
    if command.leads_infantry() {
        // The rear officer fires before the enemy can answer.
        let follow_ups = after.full_attacks(command.next().pieces(&after));
        outcome = follow_ups.map(|attack| answered(&after.after(&attack))).fold(outcome, i32::max);
    }
    outcome + threat(&after, side) + if covers_retreat { 150 } else { approach(&after, made) }
}

pub fn covers_retreat(field: &Field, made: &Move) -> bool {
    made.piece.kind == Kind::Cavalry && field.is_in_retreat(made.piece.side)
}

/// A little of what `side` could take if it had the move again.
pub fn threat(field: &Field, side: Colour) -> i32 {
    (exchange(field, side, 1) - balance(field, side)).min(600) / 12
}

/// The balance that `side` can reach by attacking now or declining to, with the enemy doing likewise.
fn exchange(field: &Field, side: Colour, depth: u8) -> i32 {
    let standing = balance(field, side);
    if depth == 0 || standing.abs() == VICTORY {
        return standing;
    }
    let attacks = field.full_attacks(field.fighters(side));
    attacks.map(|attack| -exchange(&field.after(&attack), !side, depth - 1)).fold(standing, i32::max)
}

pub fn balance(field: &Field, side: Colour) -> i32 {
    match (defeat(field, side), defeat(field, !side)) {
        (Some(_), _) => -VICTORY,
        (_, Some(_)) => VICTORY,
        _ => strength(field, side) - strength(field, !side),
    }
}

/// Idle pieces count for nothing, which is what gives the Ammunition its worth.
fn strength(field: &Field, side: Colour) -> i32 {
    let fighters = field.fighters(side);
    Kind::ALL.iter().map(|kind| kind.worth() * (field.arm(side, *kind) & fighters).len()).sum::<u32>() as i32
}

/// Fighting pieces make for the enemy General; the General and the Ammunition stay at home.
pub fn approach(field: &Field, &Move { piece, from, to, .. }: &Move) -> i32 {
    match field.arm(!piece.side, Kind::General).iter().next() {
        Some(general) if !piece.kind.is_passive() => {
            5 * (i32::from(from.distance(general).max(2)) - i32::from(to.distance(general).max(2)))
        }
        _ => -10,
    }
}
