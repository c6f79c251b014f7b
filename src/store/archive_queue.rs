//! The finished games whose copies in the archive are out of date.

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::competitions;
use super::error::Result;
use super::games::{self, GameStatus};
use crate::notation::GameId;

pub fn list(store: &Store) -> Result<Vec<GameId>> {
    store.db.scan("unfiled/").filter_map(|found| found.map(|(id, _)| id.parse().ok()).transpose()).collect()
}

pub(super) fn add(transaction: &mut Transaction, id: &GameId) {
    transaction.put(format!("unfiled/{id}"), "");
}

pub fn remove(transaction: &mut Transaction, id: &GameId) {
    transaction.discard(&format!("unfiled/{id}"));
}

/// For an archive that may have lost anything.
pub fn add_everything(store: &Store, transaction: &mut Transaction) -> Result<()> {
    for found in games::states(store) {
        if let (id, GameStatus::Finished) = found? {
            add(transaction, &id);
        }
    }
    competitions::standings_need_filing(transaction);
    Ok(())
}
