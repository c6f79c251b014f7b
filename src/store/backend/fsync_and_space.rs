//! What sled leaves undone on disk: a real `fsync`, and clearing up after a start that was cut short.
//!
//! On Linux sled writes its log with `sync_file_range`, which promises nothing after a power cut,
//! and it does not sync the blob files that hold large values at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub struct Disk {
    database: PathBuf,
    log: File,
    blobs: PathBuf,
    /// A blob is written once, so it is synced once.
    synced: HashSet<PathBuf>,
}

/// sled writes a snapshot as it opens. If a kill or a full disk cuts that short, it takes the draft for the
/// newest snapshot ever after, and calls the database corrupt.
pub fn discard_drafts(database: &Path) -> io::Result<()> {
    // sled's own lock: a draft that is still being written is left alone.
    let Some(lock) = File::open(database.join("db")).ok().filter(|log| log.try_lock().is_ok()) else { return Ok(()) };
    for entry in fs::read_dir(database)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "generating") {
            fs::remove_file(path)?;
        }
    }
    lock.unlock()
}

/// On the disk that has this path. So that sled does not meet its end in its own threads, where nobody hears of it.
pub fn require_room(path: &Path, bytes: u64) -> io::Result<()> {
    const LEAST_ROOM: u64 = 8 << 20;
    let disk = rustix::fs::statvfs(path)?;
    // Some network file systems give no figures.
    let is_short = disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < bytes + LEAST_ROOM;
    if is_short { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
}

impl Disk {
    pub fn open(database: &Path) -> io::Result<Self> {
        for made_by_sled in [&database.join("conf"), database] {
            File::open(made_by_sled)?.sync_all()?;
        }
        let log = File::open(database.join("db"))?;
        Ok(Self { database: database.to_owned(), log, blobs: database.join("blobs"), synced: HashSet::new() })
    }

    pub fn require_room_for(&self, bytes: u64) -> io::Result<()> {
        require_room(&self.database, bytes)
    }

    pub fn sync(&mut self) -> io::Result<()> {
        let blobs: HashSet<_> = fs::read_dir(&self.blobs)?.map(|blob| Ok(blob?.path())).collect::<io::Result<_>>()?;
        let mut fresh: Vec<_> = blobs.difference(&self.synced).collect();
        if !fresh.is_empty() {
            fresh.push(&self.blobs);
        }
        for blob in fresh {
            match File::open(blob) {
                // sled has already discarded it.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                file => file?.sync_all()?,
            }
        }
        self.synced = blobs;
        self.log.sync_data()
    }
}
