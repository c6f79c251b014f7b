//! Writing the database afresh, so that its files no longer hold what has been erased from it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::folder;
use crate::daemon::error::Error;
use crate::store::{StoreError, erasure};

/// In the data folder. It holds the copy as `db`, and for a moment the old database as `old`.
const WORK_FOLDER: &str = "rewriting";

/// No judge may be running.
pub fn compact(data: &Path) -> Result<(), Error> {
    let _alone = folder::Lock::exclusive(data);
    let work_folder = data.join(WORK_FOLDER);
    tidy(data).map_err(StoreError::from)?;
    let swapped = copy_and_move_aside(data, &work_folder);
    tidy(data).map_err(StoreError::from)?;
    swapped
}

fn copy_and_move_aside(data: &Path, work_folder: &Path) -> Result<(), Error> {
    // Both databases are closed before either is moved.
    erasure::copy_to(&folder::open(data)?, &folder::open(work_folder)?)?;
    fs::rename(folder::database(data), work_folder.join("old")).map_err(StoreError::from)?;
    Ok(())
}

/// After a crash in the middle of one.
pub fn finish(data: &Path) -> Result<(), Error> {
    let _alone = data.join(WORK_FOLDER).exists().then(|| folder::Lock::exclusive(data));
    Ok(tidy(data).map_err(StoreError::from)?)
}

/// The copy is whole if the old database has been moved aside for it, and is otherwise thrown away.
fn tidy(data: &Path) -> io::Result<()> {
    let work_folder = data.join(WORK_FOLDER);
    let database = folder::database(data);
    if work_folder.join("old").exists() && !database.exists() {
        fs::rename(folder::database(&work_folder), database)?;
        File::open(data)?.sync_all()?;
    }
    if work_folder.exists() { fs::remove_dir_all(work_folder) } else { Ok(()) }
}
