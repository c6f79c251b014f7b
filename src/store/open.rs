//! Opens a database, checks its format, and migrates an older one.

use std::path::Path;

use super::backend::database::Store;
use super::backend::sled_tree::Tree;
use super::backend::spool::Spool;
use super::error::{Result, StoreError};
use super::migration::{self, FORMAT};

const FIRST_FORMAT: &str = "1";

pub fn open(path: &Path) -> Result<Store> {
    let store = Store { db: Tree::open(path)?, spool: Spool::beside(path).into() };
    check_format(&store)?;
    if store.text("format")?.is_some_and(|format| format == FIRST_FORMAT) {
        migration::from_format_1(&store, path)?;
    }
    store.delete_unneeded_files()?;
    Ok(store)
}

pub(super) fn check_format(store: &Store) -> Result<()> {
    match store.get_or_set("format", FORMAT)? {
        format if [FORMAT, FIRST_FORMAT].contains(&&*format) => Ok(()),
        found => Err(StoreError::Format { found, current: FORMAT }),
    }
}
