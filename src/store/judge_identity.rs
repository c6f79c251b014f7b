//! Which judge this is: its IDs, its secret, its public keys, and when it first ran.

use super::backend::database::Store;
use super::error::{Result, StoreError};
use crate::dice::Digest;
use crate::record::PublicKey;
use crate::time::Timestamp;

/// The key under which a backup, too, has it.
pub const JUDGE_ID: &str = "judge";

pub fn has_run(store: &Store) -> Result<bool> {
    Ok(store.db.get("first-run")?.is_some())
}

/// The name by which its mailbox knows it.
pub fn claim(store: &Store) -> Result<Option<String>> {
    store.json("claim")
}

pub fn set_claim(store: &Store, claim: &str) -> Result<()> {
    store.commit_json("claim", &claim)
}

/// `fresh` serves if it has none yet.
pub fn judge_id(store: &Store, fresh: &str) -> Result<String> {
    store.get_or_set(JUDGE_ID, fresh)
}

/// `fresh` serves if it has none yet.
pub fn secret(store: &Store, fresh: Digest) -> Result<Digest> {
    store.get_or_set("secret", &fresh.to_string())?.parse().map_err(|_| StoreError::Damaged("secret".to_owned()))
}

pub fn earlier_judges(store: &Store) -> Result<Vec<String>> {
    store.json("earlier-judges")
}

pub fn set_earlier_judges(store: &Store, judges: &[String]) -> Result<()> {
    store.commit_json("earlier-judges", &judges)
}

/// Those that the judge had when it last started.
pub fn keys(store: &Store) -> Result<Vec<PublicKey>> {
    store.json("keys")
}

pub fn set_keys(store: &Store, keys: &[PublicKey]) -> Result<()> {
    store.commit_json("keys", &keys)
}

/// When the judge first ran, in seconds since 1970.
pub fn first_run(store: &Store, now: Timestamp) -> Result<Timestamp> {
    let stored = store.get_or_set("first-run", &now.to_string())?;
    stored.parse().map(Timestamp).map_err(|_| StoreError::Damaged("first-run".to_owned()))
}
