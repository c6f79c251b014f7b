//! Attachments and large mails, each kept once as a file that is named by its hash, for as long as a key needs it.
//!
//! sled would write such a value again with each change to its page, and never clears the space that it frees.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::tree::{Change, Proof};
use super::{Result, Store, StoreError, Transaction, atomic_file, disk};
use crate::dice::Digest;

/// Sixteen such values fill the largest page that sled keeps in its log.
pub const LARGEST_VALUE: usize = 60 << 10;
/// What stands before a file's hash in its name.
pub const IN_A_BACKUP: &str = "/file/";
/// The keys that may need files.
const HOLDERS: [&str; 4] = ["outbox/", "undeliverable/", "aside/", "busy/"];

pub struct Spool {
    folder: PathBuf,
    /// Held from the writing of a file until its key is stored, and the other way about.
    turn: Mutex<()>,
}

impl Spool {
    pub fn beside(database: &Path) -> Self {
        Self { folder: database.join("spool"), turn: Mutex::default() }
    }

    pub fn write(&self, hash: Digest, bytes: &[u8]) -> io::Result<()> {
        if self.path(hash).exists() {
            return Ok(());
        }
        if !self.folder.exists() {
            DirBuilder::new().mode(0o700).create(&self.folder)?;
            File::open(self.folder.join(".."))?.sync_all()?;
        }
        disk::require_room(&self.folder, bytes.len() as u64)?;
        atomic_file::write(&self.path(hash), bytes)
    }

    /// Each with its name in a backup.
    pub fn contents(&self) -> impl Iterator<Item = Result<(Vec<u8>, Vec<u8>)>> {
        let turn = self.enter();
        self.hashes().into_iter().map(move |hash| {
            let _held = &turn;
            Ok((format!("{IN_A_BACKUP}{hash}").into_bytes(), fs::read(self.path(hash))?))
        })
    }

    pub fn copy_to(&self, copy: &Self) -> io::Result<()> {
        self.hashes().into_iter().try_for_each(|hash| copy.write(hash, &fs::read(self.path(hash))?))
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    fn hashes(&self) -> Vec<Digest> {
        self.paths().filter_map(|path| hash_in(&path)).collect()
    }

    fn path(&self, hash: Digest) -> PathBuf {
        self.folder.join(hash.to_string())
    }

    fn enter(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn hash_in(path: &Path) -> Option<Digest> {
    path.file_name()?.to_str()?.parse().ok()
}

impl Store {
    /// `None` if it has gone.
    pub fn spooled(&self, hash: Digest) -> Result<Option<Vec<u8>>> {
        match fs::read(self.spool.path(hash)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => Ok(Some(read?)),
        }
    }

    /// What [`Transaction::keep_mail`] has kept.
    pub(super) fn kept_mail(&self, key: &str) -> Result<Vec<u8>> {
        let raw = match self.files_of(key)?.first() {
            Some(hash) => self.spooled(*hash)?,
            None => self.db.get(key)?,
        };
        raw.ok_or_else(|| StoreError::Damaged(key.to_owned()))
    }

    /// Its files are written before it, and those that it leaves unneeded are deleted after it.
    pub(super) fn apply(&self, mut transaction: Transaction, proof: Proof) -> Result<()> {
        let is_holder = |key: &&String| HOLDERS.iter().any(|start| key.starts_with(start));
        let discarded = transaction.changes.iter().filter(|(_, change)| matches!(change, Change::Discard));
        let mut released = Vec::new();
        for key in discarded.map(|(key, _)| key).filter(is_holder) {
            released.extend(self.files_of(key)?.into_iter().map(|hash| (key.clone(), hash)));
        }
        if released.is_empty() && transaction.files.is_empty() {
            return self.db.apply(transaction.changes, proof);
        }
        let _turn = self.spool.enter();
        for (hash, bytes) in &transaction.files {
            self.spool.write(*hash, bytes)?;
        }
        for (key, hash) in &released {
            transaction.discard(&format!("spool/{key} {hash}"));
            transaction.discard(&format!("spooled/{hash} {key}"));
        }
        // Or a power cut could bring back a key whose file has gone.
        self.db.apply(transaction.changes, Proof::PowerCut)?;
        released.iter().try_for_each(|(_, hash)| self.delete_unless_needed(&self.spool.path(*hash)))
    }

    /// After a crash, a file may be there that nothing needs.
    pub(super) fn tidy_spool(&self) -> Result<()> {
        self.spool.paths().try_for_each(|path| self.delete_unless_needed(&path))
    }

    fn delete_unless_needed(&self, path: &Path) -> Result<()> {
        let holder = hash_in(path).and_then(|hash| self.db.scan(&format!("spooled/{hash} ")).next()).transpose()?;
        if holder.is_none() && path.exists() { Ok(fs::remove_file(path)?) } else { Ok(()) }
    }

    fn files_of(&self, key: &str) -> Result<Vec<Digest>> {
        let hashes = self.db.scan(&format!("spool/{key} "));
        hashes.filter_map(|found| found.map(|(hash, _)| hash.parse().ok()).transpose()).collect()
    }
}

impl Transaction {
    /// Gives its hash. Some key must be said to need it.
    pub(super) fn add_file(&mut self, bytes: Arc<[u8]>) -> Digest {
        // One file may go to many readers, and need be hashed only once.
        if let Some((hash, _)) = self.files.iter().find(|(_, known)| Arc::ptr_eq(known, &bytes)) {
            return *hash;
        }
        let hash = Digest::of(&bytes);
        self.files.push((hash, bytes));
        hash
    }

    pub(super) fn needs_file(&mut self, key: &str, hash: Digest) {
        self.put(format!("spool/{key} {hash}"), "");
        self.put(format!("spooled/{hash} {key}"), "");
    }

    /// A mail that has come in. If it is large it goes to the spool, and the key's value is empty.
    pub(super) fn keep_mail(&mut self, key: String, raw: &[u8]) {
        if raw.len() <= LARGEST_VALUE {
            return self.put(key, raw);
        }
        let hash = self.add_file(raw.into());
        self.needs_file(&key, hash);
        self.put(key, "");
    }
}
