//! The games that wait for the bot, and the mail that waits behind it.

use std::collections::BTreeSet;

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::error::Result;
use crate::notation::GameId;

/// Every game that waits for the bot, or has mail kept for it.
pub fn busy_games(store: &Store) -> Result<BTreeSet<GameId>> {
    let id = |name: String| name.split('/').next()?.parse().ok();
    store.db.scan("busy/").filter_map(|found| found.map(|(name, _)| id(name)).transpose()).collect()
}

pub fn is_busy(store: &Store, id: &GameId) -> Result<bool> {
    Ok(store.db.scan(&format!("busy/{id}")).next().transpose()?.is_some())
}

/// The oldest mail that is kept for a game, with its name.
pub fn first_kept_mail(store: &Store, id: &GameId) -> Result<Option<(String, Vec<u8>)>> {
    let found = store.db.scan(&format!("busy/{id}/")).next().transpose()?;
    let key = found.map(|(serial, _)| format!("busy/{id}/{serial}"));
    key.map(|key| store.kept_mail(&key).map(|raw| (key, raw))).transpose()
}

pub fn set_bot_to_move(transaction: &mut Transaction, id: &GameId, does: bool) {
    let key = format!("busy/{id}");
    if does { transaction.put(key, "") } else { transaction.discard(&key) }
}

pub fn keep_mail(transaction: &mut Transaction, id: &GameId, serial: u64, raw: &[u8]) {
    transaction.keep_mail(format!("busy/{id}/{serial:020}"), raw);
}
