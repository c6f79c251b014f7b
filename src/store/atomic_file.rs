//! Puts a file in place whole, so that a crash or a power cut leaves either the old one or the new.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// The file is readable by its owner alone.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_for(None, path, bytes)
}

/// `owner` is the user who is to have the file, if that may not be the one who writes it.
pub fn write_for(owner: Option<u32>, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    if owner.is_some() {
        std::os::unix::fs::fchown(draft.as_file(), owner, None)?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    File::open(folder)?.sync_all()
}
