//! sled, behind a latch. Even a read may write, and after a write has failed sled can wait for it for
//! ever, even to close. So a database that has failed once is never flushed or closed.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use sled::IVec;

use super::disk::{self, Disk};
use super::{Result, StoreError};

#[derive(Clone)]
pub struct Tree(Arc<Shared>);

struct Shared {
    db: sled::Db,
    /// Held from a change until it is on disk.
    disk: Mutex<Disk>,
    has_failed: AtomicBool,
}

/// What a change must survive.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    Kill,
    PowerCut,
}

impl Tree {
    pub fn open(path: &Path) -> Result<Self> {
        disk::discard_drafts(path)?;
        let config = sled::Config::new().path(path).cache_capacity(32 << 20).flush_every_ms(Some(2_000));
        let db = config.open().map_err(|error| match error {
            // sled gives this no kind of its own.
            sled::Error::Io(cause) if cause.to_string().contains("could not acquire lock") => {
                StoreError::Locked(path.to_owned())
            }
            error => error.into(),
        })?;
        Ok(Self(Arc::new(Shared { db, disk: Mutex::new(Disk::open(path)?), has_failed: AtomicBool::new(false) })))
    }

    pub fn get(&self, key: impl AsRef<[u8]>) -> Result<Option<IVec>> {
        self.watch(self.0.db.get(key))
    }

    /// Each key with this start, less the start, and its value.
    pub fn scan(&self, start: &str) -> impl Iterator<Item = Result<(String, IVec)>> + use<> {
        let (tree, length) = (self.clone(), start.len());
        let found = self.0.db.scan_prefix(start);
        found.map(move |found| {
            tree.watch(found).map(|(key, value)| (String::from_utf8_lossy(&key[length..]).into_owned(), value))
        })
    }

    /// The next [`Tree::apply`] makes it safe.
    pub fn insert(&self, key: &[u8], value: &[u8]) -> Result<()> {
        let _turn = self.at_rest()?;
        self.watch(self.0.db.insert(key, value)).map(drop)
    }

    pub fn next_id(&self) -> Result<u64> {
        let _turn = self.at_rest()?;
        self.watch(self.0.db.generate_id())
    }

    pub fn apply(&self, batch: sled::Batch, proof: Proof) -> Result<()> {
        let (mut disk, db) = (self.at_rest()?, &self.0.db);
        if proof == Proof::PowerCut {
            disk.require_room()?;
        }
        let flushed = db.apply_batch(batch).and_then(|()| db.flush());
        self.watch(flushed.and_then(|_| if proof == Proof::PowerCut { Ok(disk.sync()?) } else { Ok(()) }))
    }

    /// Waits for any change that is under way.
    pub fn at_rest(&self) -> Result<MutexGuard<'_, Disk>> {
        let disk = self.0.disk.lock().ok().filter(|_| !self.0.has_failed.load(Ordering::SeqCst));
        disk.ok_or_else(|| io::Error::other("an earlier change could not be written").into())
    }

    fn watch<T>(&self, outcome: sled::Result<T>) -> Result<T> {
        if outcome.is_err() && !self.0.has_failed.swap(true, Ordering::SeqCst) {
            std::mem::forget(self.clone());
        }
        Ok(outcome?)
    }
}
