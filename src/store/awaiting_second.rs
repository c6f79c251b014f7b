//! The judge's mails that a second has yet to answer.

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::error::Result;
use crate::dice::Digest;

/// Each mail that is set aside, with its name.
pub fn list(store: &Store) -> impl Iterator<Item = Result<(String, Vec<u8>)>> + use<> {
    let store = store.clone();
    store.db.scan("aside/").map(move |found| {
        let key = format!("aside/{}", found?.0);
        store.kept_mail(&key).map(|raw| (key, raw))
    })
}

pub fn add(transaction: &mut Transaction, mail: Digest, raw: &[u8]) {
    transaction.keep_mail(format!("aside/{mail}"), raw);
}
