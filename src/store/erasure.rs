//! Erases every trace of an address, and copies the database so that its files lose those too.

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::dead_letters::{self, DeadLetterKind};
use super::error::Result;
use super::{games, outbox, restore_memos};
use crate::notation::Address;

const COMPACTION_WANTED: &str = "rewrite";

/// Whether its files hold something that has been erased, and no farewell is still to be sent.
pub fn needs_compaction(store: &Store) -> Result<bool> {
    if store.db.get(COMPACTION_WANTED)?.is_none() || !restore_memos::unsent(store)?.is_empty() {
        return Ok(false);
    }
    for queued in outbox::list(store) {
        if queued?.is_farewell() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Fills an empty store. sled never clears the space that it frees, so only a copy is without what was erased.
pub fn copy_to(store: &Store, copy: &Store) -> Result<()> {
    store.db.copy_to(&copy.db)?;
    store.spool.copy_to(&copy.spool)?;
    let mut transaction = Transaction::default();
    transaction.put_json("serials".to_owned(), &outbox::next_serial(store)?)?;
    transaction.discard(COMPACTION_WANTED);
    copy.commit(transaction)
}

/// What the judge's effects cannot reach: keys, and mail. Mail that is owed to others still goes.
pub fn forget(store: &Store, address: &Address, transaction: &mut Transaction) -> Result<()> {
    request_compaction(transaction);
    transaction.discard(&format!("person/{}", address.mailbox()));
    let seats = games::spellings(store, address)?.into_iter().map(|spelling| format!("player/{spelling} "));
    for start in seats.chain([format!("spelling/{} ", address.mailbox()), "balking/".to_owned()]) {
        for found in store.db.scan(&start) {
            let (name, _) = found?;
            if start != "balking/" || address.is_in(&name) {
                transaction.discard(&format!("{start}{name}"));
            }
        }
    }
    for queued in outbox::list(store) {
        let queued = queued?;
        if queued.to.same_mailbox(address) {
            outbox::remove(transaction, &queued);
        }
    }
    for dead_letter in dead_letters::list(store)? {
        let is_his = dead_letter.address.as_ref().is_some_and(|other| other.same_mailbox(address));
        // A mail that another person wrote may hold his orders, which must not be lost.
        let is_anothers = dead_letter.kind == DeadLetterKind::Aside && dead_letter.address.is_some();
        if is_his
            || (!is_anothers && address.is_in(&String::from_utf8_lossy(&dead_letters::raw_mail(store, &dead_letter)?)))
        {
            dead_letters::remove(transaction, &dead_letter);
        }
    }
    Ok(())
}

pub(super) fn request_compaction(transaction: &mut Transaction) {
    transaction.put(COMPACTION_WANTED.to_owned(), "");
}
