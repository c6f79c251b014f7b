//! The bot's choice with no search. It weighs the exchange of fire that each move invites, and otherwise closes
//! on the enemy General.

use super::battlefield::{Battlefield, Move};
use super::evaluation::{VICTORY, completes_retreat, exchange, noise, progress, threat};
use super::position::{Battle, Ending};
use super::turn_order::Commander;
use crate::dice::Dice;

/// How many attacks in a row it looks ahead, after its own move.
const EXCHANGE_DEPTH: u8 = 2;

pub fn choose(game: &Battle, commander: Commander, random: &mut dyn Dice) -> Option<Move> {
    commander.moves(&game.field).max_by_key(|made| score(game, commander, made) + noise(game, random))
}

fn score(game: &Battle, commander: Commander, made: &Move) -> i32 {
    let side = commander.side;
    let after = game.field.after(made);
    if Ending::defeat_of(!side, &after).is_some() {
        return 2 * VICTORY;
    }
    if completes_retreat(game, made) {
        return VICTORY;
    }
    let after_reply = |field: &Battlefield| -exchange(field, !side, EXCHANGE_DEPTH);
    let mut outcome = after_reply(&after);
    if commander.leads_infantry() {
        // The rear officer fires before the enemy can answer.
        for attack in after.full_attacks(commander.next().pieces(&after)) {
            outcome = outcome.max(after_reply(&after.after(&attack)));
        }
    }
    outcome + threat(&after, side) + progress(&game.field, made)
}
