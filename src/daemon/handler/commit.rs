//! The judge's effects as one transaction: the changes to the store, and the letters in the outbox.

use super::compose::{WrittenLetter, compose_letters};
use super::state::MailHandler;
use crate::judge::{self, Effects, Mail};
use crate::store::{StoreError, Transaction, apply_effects, erasure, outbox, restore_memos};
use crate::time::Timestamp;

/// `mail` is the mail that caused it, if one did. Gives the kinds of the letters, for the log.
pub fn stage_effects(
    handler: &MailHandler,
    effects: &mut Effects,
    mail: Option<&Mail>,
    transaction: &mut Transaction,
    now: Timestamp,
) -> Result<String, StoreError> {
    let message_id = mail.and_then(|mail| mail.message_id.as_deref());
    judge::finalize(&handler.context(now), effects, message_id, &handler.store)?;
    for memo in &effects.memos {
        restore_memos::add(&handler.store, memo, transaction, now)?;
    }
    // Before the games are written out, so that a long one is not in memory twice more meanwhile.
    let letters = compose_letters(handler, effects, mail, now)?;
    apply_effects::save(transaction, effects)?;
    for address in &effects.forgotten {
        erasure::forget(&handler.store, address, transaction)?;
    }
    let mut kinds = Vec::new();
    for WrittenLetter { kind, queued, enclosures } in letters {
        kinds.push(kind);
        outbox::add(transaction, queued, enclosures);
    }
    Ok(kinds.join(","))
}

/// Stores effects that no mail caused.
pub fn commit_effects(handler: &MailHandler, mut effects: Effects, now: Timestamp) -> Result<(), StoreError> {
    let mut transaction = Transaction::default();
    stage_effects(handler, &mut effects, None, &mut transaction, now)?;
    handler.store.commit(transaction)
}
