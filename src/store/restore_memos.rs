//! Memos on their way to the mailbox, and on their way back after a restore. As a note, a memo is its
//! ID, a space and its JSON. IDs sort by age.

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::error::Result;
use super::outbox;
use crate::judge::Memo;
use crate::time::Timestamp;

pub const UNREAD: &str = "memos-unread";

pub fn add(store: &Store, memo: &Memo, transaction: &mut Transaction, now: Timestamp) -> Result<()> {
    let id = format!("{now:012}-{:012}", outbox::next_serial(store)?);
    transaction.put(format!("memo-out/{id}"), "");
    transaction.put_json(format!("memo/{id}"), memo)
}

/// The notes that the mailbox has yet to get.
pub fn unsent(store: &Store) -> Result<Vec<String>> {
    let note = |id: String| Ok(format!("{id} {}", store.text(&format!("memo/{id}"))?.unwrap_or_default()));
    store.db.scan("memo-out/").map(|found| note(found?.0)).collect()
}

pub fn mark_sent(store: &Store, note: &str) -> Result<()> {
    let (id, json) = note.split_once(' ').unwrap_or_default();
    let mut transaction = Transaction::default();
    transaction.discard(&format!("memo-out/{id}"));
    if serde_json::from_str::<Memo>(json).is_ok_and(|memo| memo.is_personal()) {
        transaction.put(format!("memo/{id}"), "");
    }
    store.commit_unsynced(transaction)
}

/// Every memo that it still has, as a note, for the store that is to replace it.
pub fn all(store: &Store) -> impl Iterator<Item = Result<String>> + use<> {
    store.db.scan("memo/").map(|found| found.map(|(id, json)| format!("{id} {}", String::from_utf8_lossy(&json))))
}

pub fn has_unread(store: &Store) -> Result<bool> {
    Ok(store.db.get(UNREAD)?.is_some())
}

/// Those of these notes that the store does not know are to be carried out again.
pub fn take_in(store: &Store, notes: &[String], transaction: &mut Transaction) -> Result<()> {
    for (id, json) in notes.iter().filter_map(|note| note.split_once(' ')) {
        if let Ok(memo) = serde_json::from_str::<Memo>(json)
            && store.db.get(format!("memo/{id}"))?.is_none()
        {
            transaction.put(format!("memo/{id}"), if memo.is_personal() { "" } else { json });
            transaction.put(format!("memo-in/{id}"), json);
        }
    }
    Ok(())
}

/// These notes are another judge's, and no restore is ever to carry them out.
pub fn pass_over(store: &Store, notes: &[String]) -> Result<()> {
    let mut transaction = Transaction::default();
    for (id, _) in notes.iter().filter_map(|note| note.split_once(' ')) {
        if store.db.get(format!("memo/{id}"))?.is_none() {
            transaction.put(format!("memo/{id}"), "");
        }
    }
    store.commit(transaction)
}

/// Those that are to be carried out again, each with the name by which to discard it.
pub fn lost(store: &Store) -> Result<Vec<(String, Memo)>> {
    let memos = store.scan_json("memo-in/");
    memos.map(|found| found.map(|(id, memo)| (format!("memo-in/{id}"), memo))).collect()
}

pub fn mark_read(transaction: &mut Transaction) {
    transaction.discard(UNREAD);
}
