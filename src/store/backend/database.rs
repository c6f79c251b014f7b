//! An open database: reading keys, and committing a transaction together with its files.

use std::fs;
use std::io::ErrorKind;

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::address_index;
use super::sled_tree::{Change, Durability, Tree};
use super::spool::{Spool, hash_in};
use super::transaction::Transaction;
use crate::dice::Digest;
use crate::store::error::{Result, StoreError};

/// The keys that may need files.
const HOLDERS: [&str; 4] = ["outbox/", "undeliverable/", "aside/", "busy/"];

#[derive(Clone)]
pub struct Store {
    pub(in crate::store) db: Tree,
    pub(in crate::store) spool: Arc<Spool>,
}

impl Store {
    /// Returns only when the transaction would survive a power cut: a die that was mailed and then
    /// forgotten could be thrown again for another order.
    pub fn commit(&self, mut transaction: Transaction) -> Result<()> {
        address_index::update(&self.db, &mut transaction.changes)?;
        self.apply(transaction, Durability::SurvivesPowerCut)
    }

    /// For what is not worth a sync.
    pub(in crate::store) fn commit_unsynced(&self, transaction: Transaction) -> Result<()> {
        self.apply(transaction, Durability::SurvivesKill)
    }

    /// sled shows a change before it is on disk. What was read before this returned is safe to publish.
    pub fn await_disk(&self) -> Result<()> {
        self.db.lock_for_writing().map(drop)
    }

    pub(in crate::store) fn json<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T> {
        let Some(json) = self.db.get(key)? else { return Ok(T::default()) };
        serde_json::from_slice(&json).map_err(|_| StoreError::Damaged(key.to_owned()))
    }

    pub(in crate::store) fn text(&self, key: &str) -> Result<Option<String>> {
        Ok(self.db.get(key)?.map(|value| String::from_utf8_lossy(&value).into_owned()))
    }

    /// The value of a key that is written once.
    pub(in crate::store) fn get_or_set(&self, key: &str, value: &str) -> Result<String> {
        if let Some(settled) = self.text(key)? {
            return Ok(settled);
        }
        let mut transaction = Transaction::default();
        transaction.put(key.to_owned(), value);
        self.commit(transaction)?;
        Ok(value.to_owned())
    }

    pub(in crate::store) fn scan_json<T: DeserializeOwned>(
        &self,
        start: &'static str,
    ) -> impl Iterator<Item = Result<(String, T)>> {
        self.db.scan(start).map(move |found| {
            let (name, json) = found?;
            let value = serde_json::from_slice(&json).map_err(|_| StoreError::Damaged(format!("{start}{name}")))?;
            Ok((name, value))
        })
    }

    pub(in crate::store) fn commit_json(&self, key: &str, value: &impl serde::Serialize) -> Result<()> {
        let mut transaction = Transaction::default();
        transaction.put_json(key.to_owned(), value)?;
        self.commit(transaction)
    }

    pub(in crate::store) fn put_json_unsynced(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let mut transaction = Transaction::default();
        transaction.put_json(key.to_owned(), value)?;
        self.commit_unsynced(transaction)
    }

    /// Its files are written before it, and those that it leaves unneeded are deleted after it.
    pub(in crate::store) fn apply(&self, mut transaction: Transaction, durability: Durability) -> Result<()> {
        let is_holder = |key: &&String| HOLDERS.iter().any(|start| key.starts_with(start));
        let discarded = transaction.changes.iter().filter(|(_, change)| matches!(change, Change::Discard));
        let mut released = Vec::new();
        for key in discarded.map(|(key, _)| key).filter(is_holder) {
            released.extend(self.files_of(key)?.into_iter().map(|hash| (key.clone(), hash)));
        }
        if released.is_empty() && transaction.files.is_empty() {
            return self.db.apply(transaction.changes, durability);
        }
        let _lock = self.spool.lock();
        for (hash, bytes) in &transaction.files {
            self.spool.write(*hash, bytes)?;
        }
        for (key, hash) in &released {
            transaction.discard(&format!("spool/{key} {hash}"));
            transaction.discard(&format!("spooled/{hash} {key}"));
        }
        // Or a power cut could bring back a key whose file has gone.
        self.db.apply(transaction.changes, Durability::SurvivesPowerCut)?;
        released.iter().try_for_each(|(_, hash)| self.delete_unless_needed(&self.spool.path(*hash)))
    }

    /// `None` if it has gone.
    pub fn spooled(&self, hash: Digest) -> Result<Option<Vec<u8>>> {
        match fs::read(self.spool.path(hash)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => Ok(Some(read?)),
        }
    }

    /// What [`Transaction::keep_mail`] has kept.
    pub(in crate::store) fn kept_mail(&self, key: &str) -> Result<Vec<u8>> {
        let raw = match self.files_of(key)?.first() {
            Some(hash) => self.spooled(*hash)?,
            None => self.db.get(key)?,
        };
        raw.ok_or_else(|| StoreError::Damaged(key.to_owned()))
    }

    /// After a crash, a file may be there that nothing needs.
    pub(in crate::store) fn delete_unneeded_files(&self) -> Result<()> {
        self.spool.paths().try_for_each(|path| self.delete_unless_needed(&path))
    }

    pub(in crate::store) fn delete_unless_needed(&self, path: &Path) -> Result<()> {
        let holder = hash_in(path).and_then(|hash| self.db.scan(&format!("spooled/{hash} ")).next()).transpose()?;
        if holder.is_none() && path.exists() { Ok(fs::remove_file(path)?) } else { Ok(()) }
    }

    pub(in crate::store) fn files_of(&self, key: &str) -> Result<Vec<Digest>> {
        let hashes = self.db.scan(&format!("spool/{key} "));
        hashes.filter_map(|found| found.map(|(hash, _)| hash.parse().ok()).transpose()).collect()
    }
}
