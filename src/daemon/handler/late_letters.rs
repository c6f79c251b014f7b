//! What it means for a game when one of its letters is late, stuck, or sent without its files.

use super::commit::commit_effects;
use super::damage::{past_damage, undamaged_game};
use super::state::MailHandler;
use crate::judge::Delay;
use crate::store::{Parcel, StoreError, outbox};

pub fn letter_delay(handler: &MailHandler, parcel: &Parcel, now: u64) -> Result<Option<Delay>, StoreError> {
    let Some(token) = parcel.token() else { return Ok(None) };
    let mut also_waiting = Vec::new();
    for deadline in &parcel.deadlines {
        if let Some(serial) = deadline.letter
            && outbox::is_owed(&handler.store, serial)?
        {
            also_waiting.push(deadline.player);
        }
    }
    Ok(past_damage(handler.desk(now).delay(&token, parcel.written, &also_waiting, &handler.store))?.flatten())
}

/// A mail has left the queue well after it was written, and its reader's clock must not pay for that.
pub fn excuse_lateness(handler: &MailHandler, parcel: &Parcel, now: u64) -> Result<(), StoreError> {
    let Some(token) = parcel.token() else { return Ok(()) };
    if let Some(decision) = past_damage(handler.desk(now).sent_late(&token, parcel.written, &handler.store))? {
        commit_effects(handler, decision, now)?;
    }
    Ok(())
}

pub fn is_letter_needed(handler: &MailHandler, parcel: &Parcel) -> Result<bool, StoreError> {
    let Some(token) = parcel.token().filter(|_| !parcel.can_wait) else { return Ok(false) };
    Ok(undamaged_game(handler, &token.game)?.is_some_and(|game| !game.ledger.is_finished() && game.has_issued(&token)))
}

pub fn report_missing_files(
    handler: &MailHandler,
    parcel: &Parcel,
    files: Vec<String>,
    now: u64,
) -> Result<(), StoreError> {
    let Some((token, sender)) = parcel.token().zip(parcel.files_from) else { return Ok(()) };
    if let Some(decision) = past_damage(handler.desk(now).files_left_out(&token, sender, files, &handler.store))? {
        commit_effects(handler, decision, now)?;
    }
    Ok(())
}
