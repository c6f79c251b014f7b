//! Starting, stopping and postponing a game's clocks, and its deadline for an answer or a link.

use crate::judge::inputs::Context;
use crate::judge::state::{AnswerDeadline, Game};
use crate::record::{Phase, PlayerId};
use crate::time::{Seconds, Timestamp};

/// However long the judge was down, nobody forfeits without this many days' warning.
pub const DAYS_OF_WARNING: u32 = 2;
pub const DAYS_FOR_AN_ANSWER: u32 = 14;
/// A shorter delay of the judge's is not worth a write to the store.
pub const NEGLIGIBLE_DELAY: Seconds = Seconds::minutes(5);

/// For when a game has come to wait for something new.
pub fn restart(context: &Context, game: &mut Game) {
    game.private.answer_deadline = if game.ledger.phase() == Phase::Inviting {
        Some(answer_deadline(context.now, DAYS_FOR_AN_ANSWER, true))
    } else if game.ledger.is_owed_for_dice() {
        Some(answer_deadline(context.now, context.policy.days_for_a_link, false))
    } else {
        None
    };
    update_clocks(game, context.now);
}

/// Runs the clock of each player who is awaited, and stops the others. Safe to call at any time.
pub fn update_clocks(game: &mut Game, now: Timestamp) {
    let is_running = game.is_time_running();
    let Game { private, ledger } = game;
    let is_play = ledger.has_begun() && !ledger.is_owed_for_dice();
    for (player, seat) in PlayerId::enumerate(&mut private.players) {
        let is_his_turn = is_play && ledger.waits_for(player) && !ledger.opening().is_bot(player);
        seat.clock.update(ledger.opening().timing, ledger.turns(player), is_his_turn, is_running, now);
    }
}

/// One that allows so many days from now. Unless `is_warned`, it is checked early enough to give the warning.
pub fn answer_deadline(now: Timestamp, days_allowed: u32, is_warned: bool) -> AnswerDeadline {
    let until_check = if is_warned { days_allowed } else { days_allowed.saturating_sub(DAYS_OF_WARNING) };
    AnswerDeadline { at: now + Seconds::days(until_check), is_warned, days: days_allowed, is_reprieved: false }
}

/// If he owes an answer or a link, his time for it begins again after `delay`.
pub fn postpone_answer(game: &mut Game, player: PlayerId, delay: Seconds, now: Timestamp) {
    if let Some(deadline) = &mut game.private.answer_deadline
        && game.ledger.waits_for(player)
    {
        let fresh = answer_deadline(now, deadline.days, deadline.is_warned);
        *deadline = AnswerDeadline { at: deadline.at.max(fresh.at + delay), ..fresh };
    }
}
