//! What it means for a game when one of its letters is late, stuck, or sent without its files.

use super::commit::commit_effects;
use super::skip_damaged::{skip_damaged, undamaged_game};
use super::state::MailHandler;
use crate::judge::{self, Delay};
use crate::store::{QueuedMail, StoreError, outbox};
use crate::time::Timestamp;

pub fn letter_delay(handler: &MailHandler, queued: &QueuedMail, now: Timestamp) -> Result<Option<Delay>, StoreError> {
    let Some(token) = queued.token() else { return Ok(None) };
    let mut also_waiting = Vec::new();
    for deadline in &queued.deadlines {
        if let Some(serial) = deadline.letter
            && outbox::is_owed(&handler.store, serial)?
        {
            also_waiting.push(deadline.player);
        }
    }
    Ok(skip_damaged(judge::describe_delay(
        &handler.context(now),
        &token,
        queued.written,
        &also_waiting,
        &handler.store,
    ))?
    .flatten())
}

/// A mail has left the queue well after it was written, and its reader's clock must not pay for that.
pub fn excuse_lateness(handler: &MailHandler, queued: &QueuedMail, now: Timestamp) -> Result<(), StoreError> {
    let Some(token) = queued.token() else { return Ok(()) };
    if let Some(effects) =
        skip_damaged(judge::excuse_late_letter(&handler.context(now), &token, queued.written, &handler.store))?
    {
        commit_effects(handler, effects, now)?;
    }
    Ok(())
}

pub fn is_letter_needed(handler: &MailHandler, queued: &QueuedMail) -> Result<bool, StoreError> {
    let Some(token) = queued.token().filter(|_| !queued.can_wait) else { return Ok(false) };
    Ok(undamaged_game(handler, &token.game)?.is_some_and(|game| !game.ledger.is_finished() && game.has_issued(&token)))
}

pub fn report_missing_files(
    handler: &MailHandler,
    queued: &QueuedMail,
    files: Vec<String>,
    now: Timestamp,
) -> Result<(), StoreError> {
    let Some((token, sender)) = queued.token().zip(queued.files_from) else { return Ok(()) };
    if let Some(effects) = skip_damaged(judge::report_files_left_out(&token, sender, files, &handler.store))? {
        commit_effects(handler, effects, now)?;
    }
    Ok(())
}
