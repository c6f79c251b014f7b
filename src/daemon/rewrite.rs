//! Writing the database afresh, so that its files no longer hold what has been erased from it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::{Error, home};
use crate::store::StoreError;

/// In the data folder. It holds the copy as `db`, and for a moment the old database as `old`.
const WORKSHOP: &str = "rewriting";

/// No judge may be running.
pub fn rewrite(data: &Path) -> Result<(), Error> {
    let _alone = home::Lock::exclusive(data);
    let workshop = data.join(WORKSHOP);
    tidy(data).map_err(StoreError::from)?;
    let swapped = copy_and_move_aside(data, &workshop);
    tidy(data).map_err(StoreError::from)?;
    swapped
}

fn copy_and_move_aside(data: &Path, workshop: &Path) -> Result<(), Error> {
    // Both databases are closed before either is moved.
    home::open(data)?.copy_to(&home::open(workshop)?)?;
    fs::rename(home::database(data), workshop.join("old")).map_err(StoreError::from)?;
    Ok(())
}

/// After a crash in the middle of one.
pub fn finish(data: &Path) -> Result<(), Error> {
    let _alone = data.join(WORKSHOP).exists().then(|| home::Lock::exclusive(data));
    Ok(tidy(data).map_err(StoreError::from)?)
}

/// The copy is whole if the old database has been moved aside for it, and is otherwise thrown away.
fn tidy(data: &Path) -> io::Result<()> {
    let workshop = data.join(WORKSHOP);
    let database = home::database(data);
    if workshop.join("old").exists() && !database.exists() {
        fs::rename(home::database(&workshop), database)?;
        File::open(data)?.sync_all()?;
    }
    if workshop.exists() { fs::remove_dir_all(workshop) } else { Ok(()) }
}
