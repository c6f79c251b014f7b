//! Attachments and large mails, each kept once as a file that is named by its hash, for as long as a key needs it.
//!
//! sled would write such a value again with each change to its page, and never clears the space that it frees.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::fsync_and_space;
use crate::dice::Digest;
use crate::store::atomic_file;
use crate::store::error::Result;

/// Sixteen such values fill the largest page that sled keeps in its log.
pub const LARGEST_VALUE: usize = 60 << 10;
/// What stands before a file's hash in its name.
pub const IN_A_BACKUP: &str = "/file/";

pub struct Spool {
    folder: PathBuf,
    /// Held from the writing of a file until its key is stored, and the other way about.
    lock: Mutex<()>,
}

impl Spool {
    pub fn beside(database: &Path) -> Self {
        Self { folder: database.join("spool"), lock: Mutex::default() }
    }

    pub fn write(&self, hash: Digest, bytes: &[u8]) -> io::Result<()> {
        if self.path(hash).exists() {
            return Ok(());
        }
        if !self.folder.exists() {
            DirBuilder::new().mode(0o700).create(&self.folder)?;
            File::open(self.folder.join(".."))?.sync_all()?;
        }
        fsync_and_space::require_room(&self.folder, bytes.len() as u64)?;
        atomic_file::write(&self.path(hash), bytes)
    }

    /// Each with its name in a backup.
    pub fn contents(&self) -> impl Iterator<Item = Result<(Vec<u8>, Vec<u8>)>> {
        let lock = self.lock();
        self.hashes().into_iter().map(move |hash| {
            let _held = &lock;
            Ok((format!("{IN_A_BACKUP}{hash}").into_bytes(), fs::read(self.path(hash))?))
        })
    }

    pub fn copy_to(&self, copy: &Self) -> io::Result<()> {
        self.hashes().into_iter().try_for_each(|hash| copy.write(hash, &fs::read(self.path(hash))?))
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    fn hashes(&self) -> Vec<Digest> {
        self.paths().filter_map(|path| hash_in(&path)).collect()
    }

    pub fn path(&self, hash: Digest) -> PathBuf {
        self.folder.join(hash.to_string())
    }

    pub fn lock(&self) -> MutexGuard<'_, ()> {
        self.lock.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn hash_in(path: &Path) -> Option<Digest> {
    path.file_name()?.to_str()?.parse().ok()
}
