//! Writing the files that a command makes, without replacing anybody else's.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::outcome::Failure;
use crate::dice::Digest;

/// The hashes of what galloper has written in a folder. A file that was edited since is no longer its own.
const WRITTEN: &str = ".galloper-written";

/// Fails if the file is there, and is not as galloper wrote it.
pub fn require_free(path: &Path) -> Result<(), Failure> {
    if !path.is_file() {
        return Ok(());
    }
    let old = fs::read(path).map_err(|error| unwritable(path, &error))?;
    let written = fs::read_to_string(path.with_file_name(WRITTEN)).unwrap_or_default();
    // An empty one was made to be filled, as by mktemp.
    if old.is_empty() || written.contains(&Digest::of(&old).to_string()) { Ok(()) } else { Err(not_ours(path)) }
}

pub fn write(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    if path.exists() && !path.is_file() {
        // Such as /dev/stdout.
        return fs::write(path, contents).map_err(|error| unwritable(path, &error));
    }
    if !holds(path, contents) {
        require_free(path)?;
    }
    let list = File::options().create(true).append(true).open(path.with_file_name(WRITTEN));
    list.and_then(|mut list| list.write_all(format!("{}\n", Digest::of(contents)).as_bytes()))
        .and_then(|()| replace(path, contents))
        .map_err(|error| unwritable(path, &error))
}

pub fn holds(path: &Path, contents: &[u8]) -> bool {
    fs::read(path).is_ok_and(|old| old == contents)
}

/// Written aside and renamed, so that a reader sees the old file or the new, and never a part of one.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let permissions = Permissions::from_mode(0o666);
    let mut draft = tempfile::Builder::new().permissions(permissions).tempfile_in(folder_of(path))?;
    draft.write_all(contents)?;
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        old => draft.as_file().set_permissions(old?.permissions())?,
    }
    draft.persist(path)?;
    Ok(())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn not_ours(path: &Path) -> Failure {
    Failure::Usage(format!(
        "{} is there already, and galloper did not write it or it has been changed since; move it away, or choose another place",
        path.display()
    ))
}

pub fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Usage(format!("{} cannot be written ({error})", path.display()))
}
