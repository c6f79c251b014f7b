//! sled, behind a latch. Even a read may write, and after a write has failed sled can wait for it for
//! ever, even to close. So a database that has failed once is never flushed or closed.

use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use sled::IVec;

use super::disk::{self, Disk};
use super::packing::{pack, unpack};
use super::{Result, StoreError};

const CACHE: u64 = 8 << 20;
/// sled puts a page of more than a quarter of this in a file of its own, which costs two more syncs.
/// A page of the outbox holds up to sixteen mails, with their pictures.
const SEGMENT: usize = 4 << 20;
/// Keys enough for a page in each of the 256 parts of sled's cache, at eight or more to a page.
const BRISTLES: u16 = 256 * 16;

#[derive(Clone)]
pub struct Tree(Arc<Shared>);

struct Shared {
    db: sled::Db,
    /// See [`Tree::tidy`].
    treadmill: sled::Tree,
    /// See [`Tree::sweep`].
    broom: sled::Tree,
    strokes: AtomicU16,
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

pub type Changes = BTreeMap<String, Change>;

pub enum Change {
    Put(Vec<u8>),
    Append(Vec<u8>),
    Discard,
}

impl Tree {
    pub fn open(path: &Path) -> Result<Self> {
        disk::discard_drafts(path)?;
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
        let (treadmill, broom) = (db.open_tree("treadmill")?, db.open_tree("broom")?);
        let (disk, strokes, has_failed) = (Mutex::new(Disk::open(path)?), AtomicU16::new(0), AtomicBool::new(false));
        Ok(Self(Arc::new(Shared { db, treadmill, broom, strokes, disk, has_failed })))
    }

    pub fn get(&self, key: impl AsRef<[u8]>) -> Result<Option<Vec<u8>>> {
        self.watch(self.0.db.get(&key))?.map(|value| self.take_up(key.as_ref(), value)).transpose()
    }

    /// Each key with this start, less the start, and its value.
    pub fn scan(&self, start: &str) -> impl Iterator<Item = Result<(String, Vec<u8>)>> + use<> {
        let (tree, length) = (self.clone(), start.len());
        self.0.db.scan_prefix(start).map(move |found| {
            let (key, value) = tree.watch(found)?;
            Ok((String::from_utf8_lossy(&key[length..]).into_owned(), tree.take_up(&key, value)?))
        })
    }

    pub fn last_key(&self, start: &str) -> Result<Option<String>> {
        let last = self.watch(self.0.db.scan_prefix(start).keys().next_back().transpose())?;
        Ok(last.map(|key| String::from_utf8_lossy(&key).into_owned()))
    }

    /// The next [`Tree::apply`] makes it safe.
    pub fn insert(&self, key: &[u8], value: &[u8]) -> Result<()> {
        let (_turn, value) = (self.at_rest()?, pack(key, value)?);
        self.watch(self.0.db.insert(key, &*value))?;
        self.weigh(key, value.len())
    }

    /// The copy's next [`Tree::apply`] makes it safe. Values stay packed: to pack them all again fragments the heap.
    pub fn copy_to(&self, copy: &Self) -> Result<()> {
        copy.at_rest()?.require_room_for(self.watch(self.0.db.size_on_disk())?)?;
        self.0.db.iter().try_for_each(|found| {
            let (key, value) = self.watch(found)?;
            copy.watch(copy.0.db.insert(&key, &*value))?;
            [self, copy].into_iter().try_for_each(|tree| tree.weigh(&key, value.len()))
        })
    }

    pub fn next_id(&self) -> Result<u64> {
        let _turn = self.at_rest()?;
        self.watch(self.0.db.generate_id())
    }

    pub fn apply(&self, changes: Changes, proof: Proof) -> Result<()> {
        let (mut disk, db) = (self.at_rest()?, &self.0.db);
        if proof == Proof::PowerCut {
            disk.require_room_for(0)?;
        }
        self.tidy(changes.len())?;
        self.sweep(changes.len())?;
        let (mut batch, mut sizes) = (sled::Batch::default(), Vec::new());
        for (key, change) in changes {
            let value = match change {
                Change::Put(value) => value,
                Change::Append(mut more) => {
                    more.splice(..0, self.get(&key)?.unwrap_or_default());
                    more
                }
                Change::Discard => {
                    batch.remove(key.as_bytes());
                    continue;
                }
            };
            let value = pack(key.as_bytes(), &value)?;
            batch.insert(key.as_bytes(), &*value);
            sizes.push((key, value.len()));
        }
        let flushed = db.apply_batch(batch).and_then(|()| db.flush());
        self.watch(flushed.and_then(|_| if proof == Proof::PowerCut { Ok(disk.sync()?) } else { Ok(()) }))?;
        sizes.iter().try_for_each(|(key, size)| self.weigh(key.as_bytes(), *size))
    }

    /// Waits for any change that is under way.
    pub fn at_rest(&self) -> Result<MutexGuard<'_, Disk>> {
        let disk = self.0.disk.lock().ok().filter(|_| !self.0.has_failed.load(Ordering::SeqCst));
        disk.ok_or_else(|| io::Error::other("an earlier change could not be written").into())
    }

    /// Moves so many pages out of the stale parts of sled's log, so that those can be used again. Its own
    /// thread for this is turned off, because in a large store it can move the same pages round for ever.
    /// Without it, sled moves one whenever some page has been changed ten times.
    fn tidy(&self, pages: usize) -> Result<()> {
        (0..10 * pages).try_for_each(|step| self.watch(self.0.treadmill.insert("", &[step as u8])).map(drop))
    }

    /// The pages that [`Tree::tidy`] moves are out of reach of [`Tree::weigh`]. So for each, tiny pages are used
    /// all round the cache, until every part has looked at its size.
    fn sweep(&self, pages: usize) -> Result<()> {
        let Shared { broom, strokes, .. } = &*self.0;
        if !self.watch(broom.contains_key((BRISTLES - 1).to_be_bytes()))? {
            // All at once, so that their pages are numbered in a row, and fall in every part.
            (0..BRISTLES).try_for_each(|key| self.watch(broom.insert(key.to_be_bytes(), &[])).map(drop))?;
        }
        (0..32 * pages).try_for_each(|_| {
            let key = strokes.fetch_add(1, Ordering::Relaxed) % BRISTLES;
            self.watch(broom.get(key.to_be_bytes())).map(drop)
        })
    }

    fn take_up(&self, key: &[u8], value: IVec) -> Result<Vec<u8>> {
        self.weigh(key, value.len()).map(|()| unpack(key, &value))
    }

    /// Each of the 256 parts of sled's cache looks at its size only once in 64 uses, so 16,000 pages can
    /// be over the limit, whatever they weigh. Using a page again for every so many bytes puts a bound on that.
    fn weigh(&self, key: &[u8], size: usize) -> Result<()> {
        (0..(size / 128).min(64)).try_for_each(|_| self.watch(self.0.db.get(key)).map(drop))
    }

    fn watch<T>(&self, outcome: sled::Result<T>) -> Result<T> {
        if outcome.is_err() && !self.0.has_failed.swap(true, Ordering::SeqCst) {
            std::mem::forget(self.clone());
        }
        Ok(outcome?)
    }
}
