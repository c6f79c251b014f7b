//! The real `fsync` that sled's `flush` does not make.
//!
//! On Linux sled writes its log with `sync_file_range`, which promises nothing after a power cut,
//! and it does not sync the blob files that hold large values at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub struct Disk {
    log: File,
    blobs: PathBuf,
    /// A blob is written once, so it is synced once.
    synced: Mutex<HashSet<PathBuf>>,
}

impl Disk {
    pub fn open(database: &Path) -> io::Result<Self> {
        for made_by_sled in [&database.join("conf"), database] {
            File::open(made_by_sled)?.sync_all()?;
        }
        Ok(Self { log: File::open(database.join("db"))?, blobs: database.join("blobs"), synced: Mutex::default() })
    }

    pub fn sync(&self) -> io::Result<()> {
        let mut synced = self.synced.lock().unwrap_or_else(PoisonError::into_inner);
        let blobs: HashSet<_> = fs::read_dir(&self.blobs)?.map(|blob| Ok(blob?.path())).collect::<io::Result<_>>()?;
        let fresh: Vec<_> = blobs.difference(&synced).collect();
        for blob in fresh.iter().copied().chain((!fresh.is_empty()).then_some(&self.blobs)) {
            match File::open(blob) {
                // sled has already discarded it.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                file => file?.sync_all()?,
            }
        }
        *synced = blobs;
        self.log.sync_data()
    }
}
