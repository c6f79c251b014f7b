//! From format 1, which had no spool, made a mail's identity in another way, and took Apple's three names for a mailbox
//! as three people.

use std::fs;
use std::path::Path;

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::erasure;
use super::error::Result;
use super::handled_mail::IDENTITIES_UNLEARNT;
use crate::judge::{Correspondent, PlayerRatings};
use crate::notation::Address;

pub const FORMAT: &str = "2";

pub(super) fn from_format_1(store: &Store, database: &Path) -> Result<()> {
    let mut transaction = Transaction::default();
    join(store, "person/", Correspondent::absorb, &mut transaction)?;
    join(store, "ratings/", PlayerRatings::absorb, &mut transaction)?;
    for start in ["mention/", "spelling/", "player/"] {
        for found in store.db.scan(start) {
            let (name, _) = found?;
            let Some((old, rest)) = name.split_once(' ') else { continue };
            let Some(mailbox) = renamed(old) else { continue };
            if start == "player/" {
                transaction.put(format!("spelling/{mailbox} {old}"), "");
            } else {
                transaction.discard(&format!("{start}{name}"));
                transaction.put(format!("{start}{mailbox} {rest}"), "");
            }
        }
    }
    // sled's own files may still hold what players have passed on.
    if fs::read_dir(database.join("blobs")).is_ok_and(|mut blobs| blobs.next().is_some()) {
        erasure::request_compaction(&mut transaction);
    }
    transaction.put(IDENTITIES_UNLEARNT.to_owned(), "");
    transaction.put("format".to_owned(), FORMAT);
    store.commit(transaction)
}

/// Moves each value that is under a mailbox's old name into the one under its new name.
fn join<T>(store: &Store, start: &str, absorb: fn(&mut T, T), transaction: &mut Transaction) -> Result<()>
where
    T: Default + serde::Serialize + serde::de::DeserializeOwned,
{
    let mut joined = std::collections::BTreeMap::<String, T>::new();
    for found in store.db.scan(start) {
        let (old, _) = found?;
        let Some(key) = renamed(&old).map(|mailbox| format!("{start}{mailbox}")) else { continue };
        let mut value = match joined.remove(&key) {
            Some(value) => value,
            None => store.json(&key)?,
        };
        absorb(&mut value, store.json(&format!("{start}{old}"))?);
        joined.insert(key, value);
        transaction.discard(&format!("{start}{old}"));
    }
    joined.into_iter().try_for_each(|(key, value)| transaction.put_json(key, &value))
}

fn renamed(old: &str) -> Option<String> {
    let address: Address = old.parse().ok()?;
    ["me.com", "mac.com"].contains(&address.domain()).then(|| address.mailbox())
}
