//! A player's leave of absence, which stops his clock in all his games.

use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::CommandResult;
use crate::judge::features::{load_player_games, notify};
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{AccountNotice, ChangedGame, Effects, GameNotice};
use crate::judge::state::Leave;
use crate::reason::reason;
use crate::time::{Seconds, Timestamp};

const DAYS_OF_LEAVE_A_YEAR: u32 = 30;
const YEAR: Seconds = Seconds::days(365);

/// The owner's leave runs for so many days from now; with none, it ends. Whole days that he does not use are his again.
pub fn set<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, days: u32) -> CommandResult<S> {
    let now = cx.context.now;
    let person = effects.correspondent(&cx.owner, cx.storage)?;
    person.leaves.retain(|leave| now < leave.from + YEAR);
    let taken: u32 = person.leaves.iter().map(|leave| leave.days).sum();
    let current = person.leaves.last_mut().filter(|leave| now < leave.until());
    let unused = current.as_ref().map_or(0, |leave| leave.whole_days_left(now));
    let left = (DAYS_OF_LEAVE_A_YEAR + unused).saturating_sub(taken);
    if days == 0 && current.is_none() {
        return Err(Refused(reason!("clock.not_on_leave")));
    }
    if days > left {
        return Err(Refused(reason!("clock.no_leave", left, most = DAYS_OF_LEAVE_A_YEAR)));
    }
    if let Some(current) = current {
        current.days -= unused;
    }
    // Even with no days, so that what is left of today is not taken for leave.
    let leave = Leave { from: now, days };
    person.leaves.push(leave);
    let until = (days > 0).then(|| person.zone().show(leave.until()));

    let notice = if days > 0 { GameNotice::Leave } else { GameNotice::Back };
    for (index, player) in load_player_games::load_unfinished(effects, &cx.owner, cx.storage)? {
        let game = &mut effects.games[index].game;
        game.private.players[player].clock.take_leave(leave.until(), now);
        if game.ledger.has_begun() {
            let mut notices = notify::announce(game, notice, player);
            notices.retain(|(reader, _)| *reader != player);
            effects.tell(index, notices);
        }
    }
    Ok(cx.reply(effects, AccountNotice::Leave { until, left: left - days })?)
}

/// Whether to set the owner's leave to so many days would end it sooner.
pub fn would_shorten<S: Storage>(cx: &MailContext<S>, days: u32) -> Result<bool, S::Error> {
    let asked = Leave { from: cx.context.now, days };
    Ok(cx.storage.correspondent(&cx.owner)?.leaves.last().is_some_and(|leave| asked.until() < leave.until()))
}

/// A player who is away has not seen a game that opens meanwhile.
pub fn carry_into_new_games<S: Storage>(effects: &mut Effects, storage: &S, now: Timestamp) -> Result<(), S::Error> {
    for index in 0..effects.games.len() {
        let ChangedGame { game, pending, .. } = &effects.games[index];
        let is_new = pending.entries.len() as u64 == game.ledger.head().0;
        if !is_new {
            continue;
        }
        for player in game.players() {
            let address = effects.games[index].game.address(player);
            let Some(leave) = effects.read_correspondent(address, storage, |person| person.leaves.last().copied())?
            else {
                continue;
            };
            let until = leave.from.min(now) + Seconds::days(leave.days);
            if until > now {
                effects.games[index].game.private.players[player].clock.take_leave(until, now);
            }
        }
    }
    Ok(())
}
