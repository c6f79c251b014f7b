//! A command that root runs must not leave files that the judge's own user cannot open.

use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::folder;

const ROOT: u32 = 0;

/// When it is dropped, whatever root has made in the data folder is given to that folder's owner.
pub struct OwnershipGuard {
    data: PathBuf,
    /// User and group; `None` if that is root.
    owner: Option<(u32, u32)>,
}

impl OwnershipGuard {
    /// If the database is lost, the owner is that of the first of `clues` that is not root's.
    pub fn of(data: &Path, clues: &[&Path]) -> Self {
        let database = folder::database(data);
        let clues = clues.iter().copied().filter(|_| !database.exists());
        let mut owners = [&*database, data].into_iter().chain(clues).filter_map(|path| path.metadata().ok());
        Self { data: data.to_owned(), owner: owners.find(|it| it.uid() != ROOT).map(|it| (it.uid(), it.gid())) }
    }
}

impl Drop for OwnershipGuard {
    fn drop(&mut self) {
        // Nobody but root can, and then there is nothing to hand over.
        if let Some(owner) = self.owner
            && let Ok(data) = fs::canonicalize(&self.data)
        {
            let _ = give(&data, owner);
        }
    }
}

fn give(path: &Path, (user, group): (u32, u32)) -> io::Result<()> {
    let about = path.symlink_metadata()?;
    if about.is_dir() {
        // A running judge may remove a file meanwhile.
        for entry in fs::read_dir(path)?.flatten() {
            let _ = give(&entry.path(), (user, group));
        }
    }
    // A file with another name elsewhere is not one that galloper made.
    let is_made_by_root = about.uid() == ROOT && (about.is_dir() || about.nlink() == 1);
    if is_made_by_root { lchown(path, Some(user), Some(group)) } else { Ok(()) }
}
