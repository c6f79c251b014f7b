//! The judge's memory, in sled: games, the mail already handled, and the outbox.
//!
//! Everything is in one tree, so that one atomic batch can hold all that a mail does.
//!
//! | Key | Value |
//! |---|---|
//! | `format`, `first-run`, `bookmark` | see the methods of those names |
//! | `game/ID` | JSON: the dossier, and a snapshot that is only a cache |
//! | `record/ID/N` | the text that brought the record to N entries |
//! | `player/ADDRESS ID` | `live` or `finished` |
//! | `due/TIME ID` | nothing; the game may need looking at then |
//! | `handled/HASH` | when that mail was handled |
//! | `outbox/N`, `undeliverable/N` | a line of JSON, then the mail |
//! | `aside/HASH` | a mail that could not be handled, or that a second has yet to answer |

mod disk;
mod games;
mod outbox;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use outbox::Parcel;

use self::disk::Disk;
use crate::dice::Digest;

const FORMAT: &str = "1";

#[derive(Clone)]
pub struct Store {
    db: sled::Db,
    disk: Arc<Disk>,
}

/// All that one mail does. Nothing of it is seen until [`Store::commit`].
#[derive(Default)]
pub struct Transaction(sled::Batch);

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("another galloper is using the database in {0}; stop it first")]
    Locked(PathBuf),
    #[error("the database is in format {0}, and this galloper reads format {FORMAT}; it needs a newer galloper")]
    Format(String),
    #[error("the database cannot be used ({0}); check the disk, and the permissions of the data folder")]
    Disk(#[from] sled::Error),
    #[error("{0} is damaged in the database; restore the data folder from a backup")]
    Damaged(String),
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::Disk(error.into())
    }
}

type Result<T> = std::result::Result<T, StoreError>;

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        let config = sled::Config::new().path(path).cache_capacity(32 << 20).flush_every_ms(Some(2_000));
        let db = config.open().map_err(|error| match error {
            // sled gives this no kind of its own.
            sled::Error::Io(cause) if cause.to_string().contains("could not acquire lock") => {
                StoreError::Locked(path.to_owned())
            }
            error => error.into(),
        })?;
        let store = Self { db, disk: Arc::new(Disk::open(path)?) };
        store.check_format()?;
        Ok(store)
    }

    fn check_format(&self) -> Result<()> {
        match self.settle("format", FORMAT)? {
            format if format == FORMAT => Ok(()),
            format => Err(StoreError::Format(format)),
        }
    }

    /// When the judge first ran, in seconds since 1970.
    pub fn first_run(&self, now: u64) -> Result<u64> {
        self.settle("first-run", &now.to_string())?.parse().map_err(|_| StoreError::Damaged("first-run".to_owned()))
    }

    /// How far the mailbox has been read.
    pub fn bookmark(&self) -> Result<Option<String>> {
        self.text("bookmark")
    }

    pub fn has_handled(&self, mail: Digest) -> Result<bool> {
        Ok(self.db.contains_key(format!("handled/{mail}"))?)
    }

    /// Each mail that is set aside, with its name.
    pub fn aside(&self) -> impl Iterator<Item = Result<(String, Vec<u8>)>> + use<> {
        self.db
            .scan_prefix("aside/")
            .map(|found| Ok(found.map(|(key, raw)| (String::from_utf8_lossy(&key).into_owned(), raw.to_vec()))?))
    }

    /// Returns only when the transaction would survive a power cut: a die that was mailed and then
    /// forgotten could be thrown again for another order.
    pub fn commit(&self, transaction: Transaction) -> Result<()> {
        self.db.apply_batch(transaction.0)?;
        self.sync()
    }

    pub fn sync(&self) -> Result<()> {
        self.db.flush()?;
        Ok(self.disk.sync()?)
    }

    /// The value of a key that is written once.
    fn settle(&self, key: &str, value: &str) -> Result<String> {
        if let Some(settled) = self.text(key)? {
            return Ok(settled);
        }
        self.db.insert(key, value)?;
        self.sync()?;
        Ok(value.to_owned())
    }

    fn text(&self, key: &str) -> Result<Option<String>> {
        Ok(self.db.get(key)?.map(|value| String::from_utf8_lossy(&value).into_owned()))
    }
}

impl Transaction {
    pub fn handled(&mut self, mail: Digest, now: u64) {
        self.put(format!("handled/{mail}"), now.to_string());
    }

    pub fn bookmark(&mut self, bookmark: &str) {
        self.put("bookmark".to_owned(), bookmark);
    }

    pub fn set_aside(&mut self, mail: Digest, raw: &[u8]) {
        self.put(format!("aside/{mail}"), raw);
    }

    /// By the name that the store gave.
    pub fn discard(&mut self, name: &str) {
        self.0.remove(name.as_bytes());
    }

    fn put(&mut self, key: String, value: impl AsRef<[u8]>) {
        self.0.insert(key.as_bytes(), value.as_ref());
    }
}
