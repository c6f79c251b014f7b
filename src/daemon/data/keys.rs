//! The judge's signing keys. `judge.key` signs new games; `keys/` has every key that ever did, so
//! that a game is signed to its end by the key that began it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::folder;
use crate::daemon::clock_and_random::entropy;
use crate::daemon::error::Error;
use crate::record::{Keyring, PublicKey, SigningKey};
use crate::store::atomic_file;

const FORMAT: &str = "galloper/1 secret key";
const CURRENT: &str = "judge.key";
const ALL: &str = "keys";

/// A key, and its file's text.
type KeyFile = (SigningKey, String);

/// Makes a key for a judge that is yet to run, or if `renew` says so.
pub fn keyring(data: &Path, renew: bool) -> Result<Keyring, Error> {
    let ((current, _), retired) = open(data, renew)?;
    Ok(Keyring { current, retired: retired.into_iter().map(|(key, _)| key).collect() })
}

pub fn is_lost(data: &Path) -> bool {
    folder::has_database(data) && !data.join(CURRENT).exists()
}

/// Whether the judge in `data` has ever signed with this key.
pub fn has_key(data: &Path, key: PublicKey) -> bool {
    file_of(&data.join(ALL), key).exists()
}

/// For a backup; the current key's first.
pub fn texts(data: &Path) -> Result<Vec<String>, Error> {
    let (current, retired) = open(data, false)?;
    Ok([current].into_iter().chain(retired).map(|(_, text)| text).collect())
}

/// Adds a backup's keys. The current key stays if it has succeeded the backup's, and not if it was made in ignorance of it.
pub fn adopt(data: &Path, texts: &[String]) -> Result<(), Error> {
    let path = data.join(CURRENT);
    let folder = data.join(ALL);
    folder::make(&folder)?;
    let adopt = || {
        let keys = texts.iter().map(|text| parse(text.clone())).collect::<io::Result<Vec<_>>>()?;
        let Some((backups, text)) = keys.first() else { return Ok(()) };
        let current = read(&path).ok();
        let is_successor = current.is_some() && has_key(data, backups.public());
        keys.iter().chain(&current).try_for_each(|key| keep(&folder, key))?;
        if is_successor { Ok(()) } else { atomic_file::write(&path, text.as_bytes()) }
    };
    adopt().map_err(|error| trouble(&folder, &error))
}

fn open(data: &Path, renew: bool) -> Result<(KeyFile, Vec<KeyFile>), Error> {
    let path = data.join(CURRENT);
    let folder = data.join(ALL);
    if is_lost(data) && !renew {
        return Err(Error::Operator(format!(
            "the signing key {} is lost; copy the newest file in {} to that name, or run `galloper restore`; \
             `galloper key --new` makes another",
            path.display(),
            folder.display()
        )));
    }
    folder::make(&folder)?;
    let current = match read(&path) {
        Ok(old) if renew => keep(&folder, &old).and_then(|()| make(&path)),
        Err(error) if error.kind() == ErrorKind::NotFound => make(&path),
        current => current,
    };
    let current = current.and_then(|key| keep(&folder, &key).map(|()| key)).map_err(|error| trouble(&path, &error))?;

    let mut retired = Vec::new();
    for entry in fs::read_dir(&folder).map_err(|error| trouble(&folder, &error))?.flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension == "key") {
            retired.push(read(&path).map_err(|error| trouble(&path, &error))?);
        }
    }
    retired.retain(|(key, _)| key.public() != current.0.public());
    Ok((current, retired))
}

fn trouble(path: &Path, error: &io::Error) -> Error {
    Error::Operator(format!("the signing key {} cannot be used ({error}); restore it from a backup", path.display()))
}

fn read(path: &Path) -> io::Result<KeyFile> {
    parse(fs::read_to_string(path)?)
}

fn parse(text: String) -> io::Result<KeyFile> {
    let secret = text.strip_prefix(FORMAT).and_then(|hex| hex.trim().parse().ok());
    Ok((SigningKey::new(secret.ok_or_else(|| io::Error::other("it is not a galloper key"))?), text))
}

fn make(path: &Path) -> io::Result<KeyFile> {
    atomic_file::write(path, format!("{FORMAT} {}\n", entropy()?).as_bytes())?;
    read(path)
}

fn file_of(folder: &Path, key: PublicKey) -> PathBuf {
    folder.join(format!("{key}.key"))
}

fn keep(folder: &Path, (key, text): &KeyFile) -> io::Result<()> {
    let copy = file_of(folder, key.public());
    if read(&copy).is_ok() { Ok(()) } else { atomic_file::write(&copy, text.as_bytes()) }
}
