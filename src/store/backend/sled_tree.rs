//! sled, with one writer at a time. Even a read may write, and after a write has failed sled can wait for it for
//! ever, even to close. So a database that has failed once is never flushed or closed.

use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use sled::IVec;

use super::compression::{compress, decompress};
use super::fsync_and_space::{self, Disk};
use crate::store::error::{Result, StoreError};

const CACHE: u64 = 8 << 20;
/// sled puts a page of more than a quarter of this in a file of its own, which costs two more syncs.
/// A page of the outbox holds up to sixteen mails, with their pictures.
const SEGMENT: usize = 4 << 20;

#[derive(Clone)]
pub struct Tree(Arc<Shared>);

struct Shared {
    db: sled::Db,
    /// See [`Tree::reclaim_log`].
    scratch: sled::Tree,

    /// Held from a change until it is on disk.
    disk: Mutex<Disk>,
    has_failed: AtomicBool,
}

/// What a change must survive.
#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    SurvivesKill,
    SurvivesPowerCut,
}

pub type Changes = BTreeMap<String, Change>;

pub enum Change {
    Put(Vec<u8>),
    Append(Vec<u8>),
    Discard,
}

impl Tree {
    pub fn open(path: &Path) -> Result<Self> {
        fsync_and_space::discard_drafts(path)?;
        let config = sled::Config::new().path(path).cache_capacity(CACHE).segment_size(SEGMENT);
        let config = config.flush_every_ms(None);
        let opened = catch_unwind(AssertUnwindSafe(|| config.open()));
        let db =
            opened.map_err(|_| StoreError::Corrupt("it cannot be read".to_owned()))?.map_err(|error| match error {
                // A file that the rest of it speaks of.
                sled::Error::Io(cause) if cause.kind() == io::ErrorKind::NotFound => {
                    StoreError::Corrupt(cause.to_string())
                }
                // sled gives this no kind of its own.
                sled::Error::Io(cause) if cause.to_string().contains("could not acquire lock") => {
                    StoreError::Locked(path.to_owned())
                }
                error => error.into(),
            })?;
        let scratch = db.open_tree("treadmill")?;
        let disk = Mutex::new(Disk::open(path)?);
        Ok(Self(Arc::new(Shared { db, scratch, disk, has_failed: AtomicBool::new(false) })))
    }

    pub fn get(&self, key: impl AsRef<[u8]>) -> Result<Option<Vec<u8>>> {
        Ok(self.check(self.0.db.get(&key))?.map(|value| decompress(key.as_ref(), &value)))
    }

    /// Each key with this start, less the start, and its value.
    pub fn scan(&self, start: &str) -> impl Iterator<Item = Result<(String, Vec<u8>)>> + use<> {
        let length = start.len();
        self.stored(start).map(move |found| {
            let (key, value) = found?;
            Ok((String::from_utf8_lossy(&key[length..]).into_owned(), decompress(&key, &value)))
        })
    }

    /// Each value is fetched by its key. sled trims its cache once in so many lookups, and a scan alone makes too few.
    fn stored(&self, start: &str) -> impl Iterator<Item = Result<(IVec, IVec)>> + use<> {
        let tree = self.clone();
        self.0.db.scan_prefix(start).keys().filter_map(move |key| {
            let found = key.and_then(|key| Ok(tree.0.db.get(&key)?.map(|value| (key, value))));
            tree.check(found).transpose()
        })
    }

    pub fn last_key(&self, start: &str) -> Result<Option<String>> {
        let last = self.check(self.0.db.scan_prefix(start).keys().next_back().transpose())?;
        Ok(last.map(|key| String::from_utf8_lossy(&key).into_owned()))
    }

    /// The next [`Tree::apply`] makes it safe.
    pub fn insert(&self, key: &[u8], value: &[u8]) -> Result<()> {
        let _lock = self.lock_for_writing()?;
        let value = compress(key, value)?;
        self.check(self.0.db.insert(key, &*value))?;
        Ok(())
    }

    /// The copy's next [`Tree::apply`] makes it safe. Values stay compressed: to compress them all again fragments the heap.
    pub fn copy_to(&self, copy: &Self) -> Result<()> {
        copy.lock_for_writing()?.require_room_for(self.check(self.0.db.size_on_disk())?)?;
        for found in self.stored("") {
            let (key, value) = found?;
            copy.check(copy.0.db.insert(&key, &*value))?;
        }
        Ok(())
    }

    pub fn next_id(&self) -> Result<u64> {
        let _lock = self.lock_for_writing()?;
        self.check(self.0.db.generate_id())
    }

    pub fn apply(&self, changes: Changes, durability: Durability) -> Result<()> {
        let mut disk = self.lock_for_writing()?;
        let db = &self.0.db;
        if durability == Durability::SurvivesPowerCut {
            disk.require_room_for(0)?;
        }
        self.reclaim_log(changes.len())?;
        let mut batch = sled::Batch::default();
        for (key, change) in changes {
            let value = match change {
                Change::Put(value) => value,
                Change::Append(more) => {
                    let mut value = self.get(&key)?.unwrap_or_default();
                    value.extend(more);
                    value
                }
                Change::Discard => {
                    batch.remove(key.as_bytes());
                    continue;
                }
            };
            let value = compress(key.as_bytes(), &value)?;
            batch.insert(key.as_bytes(), &*value);
        }
        self.check(db.apply_batch(batch))?;
        self.check(db.flush())?;
        if durability == Durability::SurvivesPowerCut {
            self.check(disk.sync().map_err(sled::Error::Io))?;
        }
        Ok(())
    }

    /// Waits for any change that is under way.
    pub fn lock_for_writing(&self) -> Result<MutexGuard<'_, Disk>> {
        let disk = self.0.disk.lock().ok().filter(|_| !self.0.has_failed.load(Ordering::SeqCst));
        disk.ok_or_else(|| io::Error::other("an earlier change could not be written").into())
    }

    /// Moves so many pages out of the stale parts of sled's log, so that those can be used again. Its own
    /// thread for this is turned off, because in a large store it can move the same pages round for ever.
    /// Without it, sled moves one whenever some page has been changed ten times.
    fn reclaim_log(&self, pages: usize) -> Result<()> {
        for step in 0..10 * pages {
            self.check(self.0.scratch.insert("", &[step as u8]))?;
        }
        Ok(())
    }

    /// Notes a failure, after which the database is never closed.
    fn check<T>(&self, outcome: sled::Result<T>) -> Result<T> {
        if outcome.is_err() && !self.0.has_failed.swap(true, Ordering::SeqCst) {
            std::mem::forget(self.clone());
        }
        Ok(outcome?)
    }
}
