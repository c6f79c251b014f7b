//! Which mail has been handled, and how far the mailbox has been read.

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::error::Result;
use crate::dice::Digest;

pub const IDENTITIES_UNLEARNT: &str = "identities-unlearnt";

pub fn contains(store: &Store, mail: Digest) -> Result<bool> {
    let (key, rest) = key_and_rest(&mail);
    Ok(store.db.get(key)?.is_some_and(|hashes| hashes.chunks(rest.len()).any(|hash| hash == rest)))
}

pub fn add(transaction: &mut Transaction, mail: Digest) {
    let (key, rest) = key_and_rest(&mail);
    transaction.append(key, rest.to_vec());
}

/// The next commit makes it safe.
pub fn add_unsynced(store: &Store, mail: Digest) -> Result<()> {
    let mut transaction = Transaction::default();
    add(&mut transaction, mail);
    store.commit_unsynced(transaction)
}

/// Whether the mail that format 1 handled is still known only by its delivery keys.
pub fn has_unlearnt_identities(store: &Store) -> Result<bool> {
    Ok(store.db.get(IDENTITIES_UNLEARNT)?.is_some())
}

pub fn identities_learnt(transaction: &mut Transaction) {
    transaction.discard(IDENTITIES_UNLEARNT);
}

/// How far the mailbox has been read.
pub fn bookmark(store: &Store) -> Result<Option<String>> {
    store.text("bookmark")
}

pub fn set_bookmark(transaction: &mut Transaction, bookmark: &str) {
    transaction.put("bookmark".to_owned(), bookmark);
}

/// For when no mail has moved it.
pub fn note_bookmark(store: &Store, new: &str) -> Result<()> {
    if bookmark(store)?.is_some_and(|known| known == new) {
        return Ok(());
    }
    let mut transaction = Transaction::default();
    set_bookmark(&mut transaction, new);
    store.commit_unsynced(transaction)
}

/// The key under which a mail is listed, and what it is listed by.
fn key_and_rest(mail: &Digest) -> (String, &[u8]) {
    (format!("handled/{}", hex::encode(&mail.0[..2])), &mail.0[2..18])
}
