//! A player whom the judge's mail is not reaching. His opponent is told, and he keeps his seat. If the
//! fault is not plainly his own, his clock waits until the judge has written again.

use super::deadlines;
use crate::engine::GameKind;
use crate::judge::features::notify;
use crate::judge::inputs::{Context, Storage};
use crate::judge::outputs::{Effects, PlayerNotices, Topic};
use crate::judge::state::{Absence, Game, Token};
use crate::record::{Phase, PlayerId};
use crate::time::{DAY, HOUR, Timestamp};

/// To somebody who has nothing to lose by its not coming.
const MOST_IDLE_RESENDS: u32 = 3;

/// Gives the notices to the others, if it is news.
pub fn mark(game: &mut Game, player: PlayerId, absence: Absence) -> PlayerNotices {
    if game.private.players[player].absence.replace(absence) == Some(absence) {
        return Vec::new();
    }
    let mut notices = notify::participants(game, || Topic::Unreachable);
    notices.retain(|(reader, _)| game.absence(*reader).is_none());
    notices
}

/// `tokens` are those in the Message-ID of a mail that has come back. Nobody but its reader has
/// them, so nobody else can forge his bounce. `written` is its time, unless the fault is plainly his.
pub fn note_bounce<S: Storage>(
    context: &Context,
    tokens: &[Token],
    written: Option<Timestamp>,
    storage: &S,
) -> Result<Effects, S::Error> {
    let mut effects = Effects::default();
    for token in tokens {
        let live = storage.game(&token.game)?.filter(|game| !game.ledger.is_finished());
        let Some(player) = live.and_then(|game| game.owner_of(token)) else { continue };
        let Some(index) = effects.load_game(&token.game, storage)? else { continue };
        let game = &mut effects.games[index].game;
        if let Some(written) = written {
            schedule_resend(game, player, written, context.now);
        }
        let notices = mark(game, player, Absence::Bounced);
        effects.tell(index, notices);
    }
    Ok(effects)
}

/// After an hour, and then after longer each time, up to a day.
fn schedule_resend(game: &mut Game, player: PlayerId, written: Timestamp, now: Timestamp) {
    let is_a_mere_challenge = game.ledger.phase() == Phase::Inviting && !game.is_in_a_tournament();
    let could_lose = game.ledger.waits_for(player) && !is_a_mere_challenge;
    let seat = &mut game.private.players[player];
    if seat.resend_at.is_none() && (could_lose || seat.resends < MOST_IDLE_RESENDS) {
        seat.resend_at = Some(now + DAY.min(4_u64.pow(seat.resends.min(3)) * HOUR));
        seat.resends += 1;
    }
    let Some(resend_at) = seat.resend_at else { return };
    seat.clock.excuse(written, resend_at);
    deadlines::postpone_answer(game, player, resend_at.since(now), now);
}

/// The letters that are due to go in place of ones that came back.
pub fn due_resends(game: &mut Game, now: Timestamp) -> PlayerNotices {
    let mut notices = Vec::new();
    for player in game.players() {
        let seat = &mut game.private.players[player];
        if seat.resend_at.take_if(|at| *at <= now).is_none() {
            continue;
        }
        seat.clock.excuse_until(now);
        // Its position does not show what he has missed.
        if let GameKind::Free(_) = game.ledger.state().kind()
            && game.ledger.has_begun()
        {
            notices.push((player, Topic::Returned));
        }
        notices.push((player, notify::current_state(game)));
    }
    notices
}
