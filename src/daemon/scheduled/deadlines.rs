//! Acts on the deadlines of games and of tournaments' entries.

use std::time::Duration;

use crate::daemon::handler::commit::{commit_effects, stage_effects};
use crate::daemon::handler::skip_damaged::{skip_damaged, undamaged_game};
use crate::daemon::handler::state::MailHandler;
use crate::judge::{self, Outages};
use crate::store::{DeadLetterKind, StoreError, Transaction, competitions, dead_letters, games, outbox, server_status};
use crate::time::{DAY, Seconds, Timestamp};

/// No deadline is acted on for so long after a mail is found that could be anybody's.
const AFTER_LOST_MAIL: Seconds = DAY;

pub fn act_on_deadlines(handler: &MailHandler, now: Timestamp) -> Result<Duration, StoreError> {
    let mut outages = None;
    while let Some((time, id, note)) = games::first_due(&handler.store)? {
        if time > now {
            return Ok(time.since(now).into());
        }
        let outages = match &mut outages {
            Some(known) => known,
            unknown => unknown.insert(current_outages(handler, now)?),
        };
        if let Some(until) = outages.lost_mail.map(|came| came + AFTER_LOST_MAIL).filter(|until| *until > now) {
            return Ok(until.since(now).into());
        }
        let effects = undamaged_game(handler, &id)?.map(|game| judge::expire(&handler.context(now), game, outages));
        let mut transaction = Transaction::default();
        transaction.discard(&note);
        let answers = stage_effects(handler, &mut effects.unwrap_or_default(), None, &mut transaction, now)?;
        if !answers.is_empty() {
            tracing::info!(game = %id, %answers, "wrote to a game's players unasked");
        }
        handler.store.commit(transaction)?;
    }
    Ok(Duration::MAX)
}

/// As they stand before this round's letters are written, for those have yet to be tried.
fn current_outages(handler: &MailHandler, now: Timestamp) -> Result<Outages, StoreError> {
    let mut outages = Outages::default();
    for queued in outbox::list(&handler.store) {
        let queued = queued?;
        if queued.written != now && !server_status::is_deferring(&handler.store, &queued.to)? {
            outages.unsent.insert(queued.to);
        }
    }
    for dead_letter in
        dead_letters::list(&handler.store)?.iter().filter(|dead_letter| dead_letter.kind == DeadLetterKind::Aside)
    {
        outages.unjudged.extend(dead_letter.tokens());
        if dead_letter.place.is_some() && dead_letter.address.is_none() {
            outages.lost_mail = outages.lost_mail.max(Some(dead_letter.at.min(now)));
        }
    }
    Ok(outages)
}

/// Says how soon to call again.
pub fn close_due_entries(handler: &MailHandler, now: Timestamp) -> Result<Duration, StoreError> {
    let mut rest = Duration::MAX;
    for (id, closes) in skip_damaged(competitions::closings(&handler.store))?.unwrap_or_default() {
        if closes > now {
            rest = rest.min(closes.since(now).into());
        } else if let Some(tournament) = skip_damaged(competitions::tournament(&handler.store, &id))?.flatten()
            && let Some(effects) =
                skip_damaged(judge::close_entries(&handler.context(now), tournament, &handler.store))?
        {
            tracing::info!(tournament = %id, games = effects.games.len(), "entries have closed");
            commit_effects(handler, effects, now)?;
        }
    }
    Ok(rest)
}
