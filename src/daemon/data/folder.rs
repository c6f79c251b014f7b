//! The data folder: the database, for its owner's eyes only.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::daemon::error::Error;
use crate::store::{self, Store, StoreError};

const RESTORING: &str = "restoring";

pub fn database(data: &Path) -> PathBuf {
    data.join("db")
}

pub fn has_database(data: &Path) -> bool {
    database(data).join("db").exists()
}

/// On the data folder. It is exclusive while the database is being compacted.
pub struct Lock {
    _folder: Option<File>,
}

impl Lock {
    pub fn shared(data: &Path) -> Self {
        Self { _folder: File::open(data).ok().filter(|folder| folder.lock_shared().is_ok()) }
    }

    pub fn exclusive(data: &Path) -> Self {
        Self { _folder: File::open(data).ok().filter(|folder| folder.lock().is_ok()) }
    }
}

/// Makes whatever is missing, on a first run.
pub fn open(data: &Path) -> Result<Store, Error> {
    make(&database(data))?;
    Ok(retry_while_locked(|| store::open(&database(data)))?)
}

pub fn make(folder: &Path) -> Result<(), Error> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(|error| {
        Error::Operator(format!("the folder {} cannot be made ({error}); check `data`", folder.display()))
    })
}

/// A folder in which a backup is being restored. It is removed when dropped, or else by [`remove_leftovers`].
pub struct Draft {
    pub folder: tempfile::TempDir,
    _lock: File,
}

impl Draft {
    pub fn new(data: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(RESTORING).tempdir_in(data)?;
        let lock = File::open(folder.path())?;
        lock.lock().map(|()| Self { folder, _lock: lock })
    }
}

/// Removes what a galloper that was killed has left half made. It may hold keys and dice.
pub fn remove_leftovers(data: &Path) {
    const SETTLED: Duration = Duration::from_secs(60);
    let folders = [data.to_owned(), data.join("keys"), data.join("archive")];
    for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = entry.path();
        // tempfile adds six letters to a prefix.
        let is_made_with = |prefix: &str| name.strip_prefix(prefix).is_some_and(|rest| rest.len() == 6);
        let is_settled = || {
            entry.metadata().and_then(|it| it.modified()).is_ok_and(|it| it.elapsed().is_ok_and(|age| age > SETTLED))
        };
        if is_made_with(RESTORING) && File::open(&path).is_ok_and(|folder| folder.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(path);
        } else if is_made_with(".tmp") && is_settled() {
            let _ = fs::remove_file(path);
        }
    }
}

/// An `export`, or a daemon that is stopping, holds the database only for a moment.
pub fn retry_while_locked<T>(mut attempt: impl FnMut() -> Result<T, StoreError>) -> Result<T, StoreError> {
    for _ in 0..30 {
        match attempt() {
            Err(StoreError::Locked(_)) => std::thread::sleep(Duration::from_millis(100)),
            outcome => return outcome,
        }
    }
    attempt()
}
