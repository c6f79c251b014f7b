//! The store's part in a backup: all its contents out and in, and the flag that says it has gone back in time.

use super::backend::database::Store;
use super::backend::spool;
use super::backend::transaction::Transaction;
use super::error::Result;
use super::{open, restore_memos};
use crate::dice::Digest;

/// Every key and value, and every file of the spool, for a backup. No file is deleted meanwhile.
pub fn contents(store: &Store) -> impl Iterator<Item = Result<(Vec<u8>, Vec<u8>)>> {
    let files = store.spool.contents();
    store.db.scan("").map(|found| found.map(|(key, value)| (key.into_bytes(), value))).chain(files)
}

/// One of a backup's [`Store::contents`]. The next commit makes it safe.
pub fn load_item(store: &Store, key: &[u8], value: &[u8]) -> Result<()> {
    if key.starts_with(spool::IN_A_BACKUP.as_bytes()) {
        return Ok(store.spool.write(Digest::of(value), value)?);
    }
    store.db.insert(key, value)?;
    if key == b"format" { open::check_format(store) } else { Ok(()) }
}

pub fn is_restored(store: &Store) -> Result<bool> {
    Ok(store.db.get("restored")?.is_some())
}

pub fn mark_restored(transaction: &mut Transaction) {
    transaction.put("restored".to_owned(), "");
    transaction.put(restore_memos::UNREAD.to_owned(), "");
}

pub fn clear_restored(transaction: &mut Transaction) {
    transaction.discard("restored");
}
