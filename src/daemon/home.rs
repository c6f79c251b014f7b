//! The data folder: the database, for its owner's eyes only.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Error;
use crate::store::{Store, StoreError};

pub fn database(data: &Path) -> PathBuf {
    data.join("db")
}

/// Makes whatever is missing, on a first run.
pub fn open(data: &Path) -> Result<Store, Error> {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(database(data));
    made.map_err(|error| {
        Error::Operator(format!("the data folder {} cannot be made ({error}); check `data`", data.display()))
    })?;
    Ok(patiently(|| Store::open(&database(data)))?)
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
