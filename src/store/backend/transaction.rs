//! Changes that are committed together or not at all.

use std::sync::Arc;

use serde::Serialize;

use super::sled_tree::{Change, Changes};
use super::spool::LARGEST_VALUE;
use crate::dice::Digest;
use crate::store::error::{Result, StoreError};

/// All that one mail does. Nothing of it is seen until [`Store::commit`].
#[derive(Default)]
pub struct Transaction {
    pub(super) changes: Changes,
    /// For the spool, each once.
    pub(super) files: Vec<(Digest, Arc<[u8]>)>,
    pub(in crate::store) writes_entries: bool,
}

impl Transaction {
    /// Whether it adds to any record.
    pub fn writes_entries(&self) -> bool {
        self.writes_entries
    }

    /// By the name that the store gave.
    pub fn discard(&mut self, name: &str) {
        self.changes.insert(name.to_owned(), Change::Discard);
    }

    pub(in crate::store) fn put_json(&mut self, key: String, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_vec(value).map_err(|_| StoreError::Damaged(key.clone()))?;
        self.changes.insert(key, Change::Put(json));
        Ok(())
    }

    pub(in crate::store) fn put(&mut self, key: String, value: impl AsRef<[u8]>) {
        self.changes.insert(key, Change::Put(value.as_ref().to_vec()));
    }

    pub(in crate::store) fn append(&mut self, key: String, more: Vec<u8>) {
        match self.changes.get_mut(&key) {
            Some(Change::Put(value) | Change::Append(value)) => value.extend(more),
            Some(discarded) => *discarded = Change::Put(more),
            None => {
                self.changes.insert(key, Change::Append(more));
            }
        }
    }

    pub(in crate::store) fn put_or_discard(&mut self, key: String, value: Option<impl serde::Serialize>) -> Result<()> {
        match value {
            Some(value) => self.put_json(key, &value)?,
            None => self.discard(&key),
        }
        Ok(())
    }

    /// Gives its hash. Some key must be said to need it.
    pub(in crate::store) fn add_file(&mut self, bytes: Arc<[u8]>) -> Digest {
        // One file may go to many readers, and need be hashed only once.
        if let Some((hash, _)) = self.files.iter().find(|(_, known)| Arc::ptr_eq(known, &bytes)) {
            return *hash;
        }
        let hash = Digest::of(&bytes);
        self.files.push((hash, bytes));
        hash
    }

    pub(in crate::store) fn needs_file(&mut self, key: &str, hash: Digest) {
        self.put(format!("spool/{key} {hash}"), "");
        self.put(format!("spooled/{hash} {key}"), "");
    }

    /// A mail that has come in. If it is large it goes to the spool, and the key's value is empty.
    pub(in crate::store) fn keep_mail(&mut self, key: String, raw: &[u8]) {
        if raw.len() <= LARGEST_VALUE {
            return self.put(key, raw);
        }
        let hash = self.add_file(raw.into());
        self.needs_file(&key, hash);
        self.put(key, "");
    }
}
