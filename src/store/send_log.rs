//! When each mail of the last day was sent, for the provider's quota.

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::error::Result;
use crate::time::Timestamp;

/// When each mail that is still remembered was sent, oldest first, and whether it could have waited.
pub fn list(store: &Store) -> Result<Vec<(Timestamp, bool)>> {
    let read =
        |(name, note): (String, Vec<u8>)| Some((Timestamp(name.split(' ').next()?.parse().ok()?), !note.is_empty()));
    store.db.scan("sent/").filter_map(|found| found.map(read).transpose()).collect()
}

pub fn add(store: &Store, serial: u64, can_wait: bool, now: Timestamp, forget_before: Timestamp) -> Result<()> {
    let mut transaction = Transaction::default();
    let horizon = format!("{forget_before:012}");
    for found in store.db.scan("sent/").take_while(|found| !matches!(found, Ok((name, _)) if *name >= horizon)) {
        transaction.discard(&format!("sent/{}", found?.0));
    }
    transaction.put(format!("sent/{now:012} {serial}"), if can_wait { "could wait" } else { "" });
    store.commit_unsynced(transaction)
}
