//! The data folder: the database, for its owner's eyes only.

use std::fs::{DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Error;
use crate::store::{Store, StoreError};

pub fn database(data: &Path) -> PathBuf {
    data.join("db")
}

pub fn has_database(data: &Path) -> bool {
    database(data).join("db").exists()
}

/// On the data folder. It is exclusive while the database is being rewritten.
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
    Ok(patiently(|| Store::open(&database(data)))?)
}

pub fn make(folder: &Path) -> Result<(), Error> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(|error| {
        Error::Operator(format!("the folder {} cannot be made ({error}); check `data`", folder.display()))
    })
}

/// Readable by its owner alone, and put in place whole.
pub fn write(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    File::open(folder)?.sync_all()
}

/// An `export`, or a daemon that is stopping, holds the database only for a moment.
pub fn patiently<T>(mut attempt: impl FnMut() -> Result<T, StoreError>) -> Result<T, StoreError> {
    for _ in 0..30 {
        match attempt() {
            Err(StoreError::Locked(_)) => std::thread::sleep(Duration::from_millis(100)),
            outcome => return outcome,
        }
    }
    attempt()
}
