//! Who may open a game, with whom, and how many unanswered challenges he may have.

use std::mem;

use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::CommandResult;
use crate::judge::features::clocks::deadlines::DAYS_FOR_AN_ANSWER;
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::Effects;
use crate::judge::state::{Game, IssuedChallenge};
use crate::notation::GameId;
use crate::reason::reason;
use crate::record::Phase;
use crate::time::Seconds;

/// A challenge that nobody answers stops counting against its maker.
const CHALLENGE_LIFE: Seconds = Seconds::days(DAYS_FOR_AN_ANSWER);

/// Refuses a game that the writer may not open. If he may, it is counted against him.
pub fn check_and_count<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, game: &Game) -> CommandResult<S> {
    let from = &cx.mail.from;
    if !cx.context.policy.may_open(from) {
        return Err(Refused(reason!("judge.not_an_opener", from)));
    }
    let others = game.players().map(|player| game.address(player)).filter(|address| !address.same_mailbox(from));
    for at in others {
        if at.is_nobody() {
            return Err(Refused(reason!("company.forgotten")));
        }
        if cx.storage.correspondent(at)?.has_stopped {
            // Strangers who met by a seek are not told each other's addresses.
            let reason =
                if game.private.is_from_seek { reason!("company.forgotten") } else { reason!("judge.has_stopped", at) };
            return Err(Refused(reason));
        }
    }
    count(cx, effects, game.id())
}

/// Counts a new game against the writer, unless he has too many open.
pub fn count<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, id: &GameId) -> CommandResult<S> {
    let now = cx.context.now;
    let had_token = cx.is_authenticated;
    let most = cx.context.policy.open_challenges as usize;
    let is_full = |all: &[IssuedChallenge]| all.iter().filter(|one| one.had_token == had_token).count() >= most;
    let challenges = &mut effects.correspondent(&cx.mail.from, cx.storage)?.challenges;
    challenges.retain(|earlier| now < earlier.at + CHALLENGE_LIFE);
    if is_full(challenges) {
        for earlier in mem::take(challenges) {
            // One that this very mail has opened is not yet stored.
            if cx.storage.game(&earlier.game)?.is_none_or(|game| game.ledger.phase() == Phase::Inviting) {
                challenges.push(earlier);
            }
        }
    }
    if is_full(challenges) {
        return Err(Refused(reason!("judge.too_many_challenges", most, had_token)));
    }
    challenges.push(IssuedChallenge { game: id.clone(), at: now, had_token });
    Ok(())
}
