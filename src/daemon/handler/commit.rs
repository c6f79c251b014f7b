//! The judge's effects as one transaction: the changes to the store, and the letters in the outbox.

use super::compose::{WrittenLetter, compose_letters};
use super::state::MailHandler;
use crate::judge::{Effects, Mail};
use crate::store::{StoreError, Transaction, effects, erasure, memos, outbox};

/// `post` is the mail that caused it, if one did. Gives the kinds of the letters, for the log.
pub fn stage_effects(
    handler: &MailHandler,
    decision: &mut Effects,
    post: Option<&Mail>,
    transaction: &mut Transaction,
    now: u64,
) -> Result<String, StoreError> {
    decision.await_the_automaton(post.and_then(|post| post.message_id.as_deref()));
    handler.desk(now).reckon(decision, &handler.store)?;
    decision.settle(&handler.store, now)?;
    decision.write_memos(&handler.store)?;
    for memo in &decision.memos {
        memos::add(&handler.store, memo, transaction, now)?;
    }
    // Before the games are written out, so that a long one is not in memory twice more meanwhile.
    let letters = compose_letters(handler, decision, post, now)?;
    effects::save(transaction, decision)?;
    for address in &decision.forgotten {
        erasure::forget(&handler.store, address, transaction)?;
    }
    let mut kinds = Vec::new();
    for WrittenLetter { kind, parcel, enclosures } in letters {
        kinds.push(kind);
        outbox::add(transaction, parcel, enclosures);
    }
    Ok(kinds.join(","))
}

/// Stores a decision that no mail caused.
pub fn commit_effects(handler: &MailHandler, mut decision: Effects, now: u64) -> Result<(), StoreError> {
    let mut transaction = Transaction::default();
    stage_effects(handler, &mut decision, None, &mut transaction, now)?;
    handler.store.commit(transaction)
}
