//! The judge's signing keys. `judge.key` signs new games; `keys/` has every key that ever did, so
//! that a game is signed to its end by the key that began it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::{Error, entropy, home};
use crate::record::{Keyring, SigningKey};

const FORMAT: &str = "galloper/1 secret key";
const CURRENT: &str = "judge.key";
const ALL: &str = "keys";

/// A key, and its file's text.
type Filed = (SigningKey, String);

/// Makes a key if there is none, or if `renew` says so.
pub fn keyring(data: &Path, renew: bool) -> Result<Keyring, Error> {
    let ((current, _), retired) = open(data, renew)?;
    Ok(Keyring { current, retired: retired.into_iter().map(|(key, _)| key).collect() })
}

/// For a backup; the current key's first.
pub fn texts(data: &Path) -> Result<Vec<String>, Error> {
    let (current, retired) = open(data, false)?;
    Ok([current].into_iter().chain(retired).map(|(_, text)| text).collect())
}

/// Adds a backup's keys. A sound current key stays, for it may be newer.
pub fn adopt(data: &Path, texts: &[String]) -> Result<(), Error> {
    let (path, folder) = (data.join(CURRENT), data.join(ALL));
    home::make(&folder)?;
    let adopt = |text: &String| {
        keep(&folder, &parse(text.clone())?)?;
        read(&path).map(drop).or_else(|_| home::write(&path, text))
    };
    texts.iter().try_for_each(adopt).map_err(|error| trouble(&folder, &error))
}

fn open(data: &Path, renew: bool) -> Result<(Filed, Vec<Filed>), Error> {
    let (path, folder) = (data.join(CURRENT), data.join(ALL));
    home::make(&folder)?;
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

fn read(path: &Path) -> io::Result<Filed> {
    parse(fs::read_to_string(path)?)
}

fn parse(text: String) -> io::Result<Filed> {
    let secret = text.strip_prefix(FORMAT).and_then(|hex| hex.trim().parse().ok());
    Ok((SigningKey::new(secret.ok_or_else(|| io::Error::other("it is not a galloper key"))?), text))
}

fn make(path: &Path) -> io::Result<Filed> {
    home::write(path, &format!("{FORMAT} {}\n", entropy()?))?;
    read(path)
}

fn keep(folder: &Path, (key, text): &Filed) -> io::Result<()> {
    let copy = folder.join(format!("{}.key", key.public()));
    if read(&copy).is_ok() { Ok(()) } else { home::write(&copy, text) }
}
