//! The judge's signing keys. `judge.key` signs new games; `keys/` has every key that ever did, so
//! that a game is signed to its end by the key that began it.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use super::{Error, entropy};
use crate::record::{Keyring, SigningKey};

const FORMAT: &str = "galloper/1 secret key";
const CURRENT: &str = "judge.key";

/// Makes a key if there is none, or if `renew` says so.
pub fn keyring(data: &Path, renew: bool) -> Result<Keyring, Error> {
    let (path, folder) = (data.join(CURRENT), data.join("keys"));
    let trouble = |path: &Path, error: io::Error| {
        Error::Operator(format!(
            "the signing key {} cannot be used ({error}); restore it from a backup",
            path.display()
        ))
    };
    DirBuilder::new().recursive(true).mode(0o700).create(&folder).map_err(|error| trouble(&folder, error))?;
    let current = match read(&path) {
        Ok((old, text)) if renew => keep(&folder, &old, &text).and_then(|()| make(&path)),
        Err(error) if error.kind() == ErrorKind::NotFound => make(&path),
        current => current,
    };
    let current = current
        .and_then(|(key, text)| keep(&folder, &key, &text).map(|()| key))
        .map_err(|error| trouble(&path, error))?;

    let mut retired = Vec::new();
    for entry in fs::read_dir(&folder).map_err(|error| trouble(&folder, error))?.flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension == "key") {
            retired.push(read(&path).map_err(|error| trouble(&path, error))?.0);
        }
    }
    retired.retain(|key| key.public() != current.public());
    Ok(Keyring { current, retired })
}

fn read(path: &Path) -> io::Result<(SigningKey, String)> {
    let text = fs::read_to_string(path)?;
    let secret = text.strip_prefix(FORMAT).and_then(|hex| hex.trim().parse().ok());
    Ok((SigningKey::new(secret.ok_or_else(|| io::Error::other("it is not a galloper key"))?), text))
}

fn make(path: &Path) -> io::Result<(SigningKey, String)> {
    write(path, &format!("{FORMAT} {}\n", entropy()?))?;
    read(path)
}

fn keep(folder: &Path, key: &SigningKey, text: &str) -> io::Result<()> {
    let copy = folder.join(format!("{}.key", key.public()));
    if copy.exists() { Ok(()) } else { write(&copy, text) }
}

/// Readable by its owner alone, and put in place whole.
fn write(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    File::open(folder)?.sync_all()
}
