//! Erases every trace of an address, and copies the database so that its files lose those too.

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::dead_letters::{self, Shelf};
use super::error::Result;
use super::{games, memos, outbox};
use crate::notation::Address;

const REWRITE: &str = "rewrite";

/// Whether its files hold something that has been erased, and no farewell is still to be sent.
pub fn needs_compaction(store: &Store) -> Result<bool> {
    if store.db.get(REWRITE)?.is_none() || !memos::unsent(store)?.is_empty() {
        return Ok(false);
    }
    for parcel in outbox::list(store) {
        if parcel?.is_farewell() {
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
    transaction.discard(REWRITE);
    copy.commit(transaction)
}

/// What the judge's decision cannot reach: keys, and mail. Mail that is owed to others still goes.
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
    for parcel in outbox::list(store) {
        let parcel = parcel?;
        if parcel.to.same_mailbox(address) {
            outbox::remove(transaction, &parcel);
        }
    }
    for docket in dead_letters::list(store)? {
        let is_his = docket.address.as_ref().is_some_and(|other| other.same_mailbox(address));
        // A mail that another person wrote may hold his orders, which must not be lost.
        let is_anothers = docket.shelf == Shelf::Aside && docket.address.is_some();
        if is_his || (!is_anothers && address.is_in(&String::from_utf8_lossy(&dead_letters::raw_mail(store, &docket)?)))
        {
            dead_letters::remove(transaction, &docket);
        }
    }
    Ok(())
}

pub(super) fn request_compaction(transaction: &mut Transaction) {
    transaction.put(REWRITE.to_owned(), "");
}
