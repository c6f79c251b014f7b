//! The data folder: the database and the signing key, for the operator's eyes only.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Error, entropy};
use crate::record::SigningKey;
use crate::store::{Store, StoreError};

const KEY_FORMAT: &str = "galloper/1 secret key";

pub fn database(data: &Path) -> PathBuf {
    data.join("db")
}

/// Makes whatever is missing, on a first run.
pub fn open(data: &Path) -> Result<(Store, SigningKey), Error> {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(database(data));
    made.map_err(|error| {
        Error::Operator(format!("the data folder {} cannot be made ({error}); check `data`", data.display()))
    })?;
    let store = patiently(|| Store::open(&database(data)))?;
    let key = signing_key(&data.join("judge.key"), store.key()?)?;
    store.choose_key(&key.public().to_string())?;
    Ok((store, key))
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

/// `chosen` is the key that the games in the database were signed with. Any other would spoil them.
fn signing_key(path: &Path, chosen: Option<String>) -> Result<SigningKey, Error> {
    let trouble = |what: &dyn std::fmt::Display| {
        Error::Operator(format!("the signing key {} cannot be used ({what}); restore it from a backup", path.display()))
    };
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && chosen.is_none() => make_key(path),
        text => text,
    };
    let text = text.map_err(|error| trouble(&error))?;
    let secret = text.strip_prefix(KEY_FORMAT).and_then(|hex| hex.trim().parse().ok());
    let key = SigningKey::new(secret.ok_or_else(|| trouble(&"it is not a galloper key"))?);
    match chosen {
        Some(chosen) if chosen != key.public().to_string() => {
            Err(trouble(&format_args!("the games here are signed by {chosen}")))
        }
        _ => Ok(key),
    }
}

fn make_key(path: &Path) -> io::Result<String> {
    let text = format!("{KEY_FORMAT} {}\n", entropy()?);
    let folder = path.parent().unwrap_or(path);
    // Made readable by its owner alone, and put in place whole.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist_noclobber(path)?.sync_all()?;
    File::open(folder)?.sync_all()?;
    Ok(text)
}
