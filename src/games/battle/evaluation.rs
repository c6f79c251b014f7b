//! What positions and moves are worth to the bot, in hundredths of an infantry piece.

use super::battlefield::{Battlefield, Move};
use super::piece::Kind;
use super::position::{Battle, Ending, RETREAT_MOVES_TO_DRAW};
use crate::dice::Dice;
use crate::rules::seat::Colour;

pub const VICTORY: i32 = 100_000;
/// For a move of the last cavalry towards its draw.
const RETREAT_BONUS: i32 = 150;

/// By how much `side` is the stronger.
pub fn balance(field: &Battlefield, side: Colour) -> i32 {
    if Ending::defeat_of(side, field).is_some() {
        -VICTORY
    } else if Ending::defeat_of(!side, field).is_some() {
        VICTORY
    } else {
        strength(field, side) - strength(field, !side)
    }
}

/// Idle pieces count for nothing, which is what gives the Ammunition its worth.
fn strength(field: &Battlefield, side: Colour) -> i32 {
    let fighters = field.fighters(side);
    let worth = |kind: Kind| i32::from(field.figures[kind].worth) * (field.of_kind(side, kind) & fighters).len() as i32;
    Kind::ALL.into_iter().map(worth).sum()
}

/// The balance that `side` can reach by attacking now or declining to, with the enemy doing likewise.
pub fn exchange(field: &Battlefield, side: Colour, depth: u8) -> i32 {
    let now = balance(field, side);
    if depth == 0 || now.abs() == VICTORY {
        return now;
    }
    let attacks = field.full_attacks(field.fighters(side));
    attacks.map(|attack| -exchange(&field.after(&attack), !side, depth - 1)).fold(now, i32::max)
}

/// A little of what `side` could take if it had the move again.
pub fn threat(field: &Battlefield, side: Colour) -> i32 {
    (exchange(field, side, 1) - balance(field, side)).min(600) / 12
}

/// Whether this is the last cavalry's move that draws the game.
pub fn completes_retreat(game: &Battle, made: &Move) -> bool {
    game.field.covers_retreat(made) && game.retreat_moves[made.piece.side] + 1 >= RETREAT_MOVES_TO_DRAW
}

/// What a move does for the side's aim. The last cavalry plays for its draw, other fighting pieces make for the
/// enemy General, and the General and the Ammunition stay at home.
pub fn progress(field: &Battlefield, made: &Move) -> i32 {
    if field.covers_retreat(made) {
        return RETREAT_BONUS;
    }
    let surviving_general = field.of_kind(!made.piece.side, Kind::General) - made.hits;
    match surviving_general.iter().next() {
        Some(general) if !made.piece.kind.is_passive() => {
            5 * (i32::from(made.from.distance(general).max(2)) - i32::from(made.to.distance(general).max(2)))
        }
        _ => -10,
    }
}

/// Added to each move's worth. The longer nothing falls, the more the bot will risk, so that two careful
/// players still get a result.
pub fn noise(game: &Battle, random: &mut dyn Dice) -> i32 {
    random.roll(16 + 4 * u16::from(game.lull.min(60))).into()
}
