//! The games that wait for the built-in opponent, and the mail that waits behind it.

use std::collections::BTreeSet;

use super::{Result, Store, Transaction};
use crate::notation::GameId;

impl Store {
    /// Every game that needs thought, or has mail kept for it.
    pub fn busy_games(&self) -> Result<BTreeSet<GameId>> {
        let id = |name: String| name.split('/').next()?.parse().ok();
        self.db.scan("busy/").filter_map(|found| found.map(|(name, _)| id(name)).transpose()).collect()
    }

    pub fn is_busy(&self, id: &GameId) -> Result<bool> {
        Ok(self.db.scan(&format!("busy/{id}")).next().transpose()?.is_some())
    }

    /// The oldest mail that is kept for a game, with its name.
    pub fn first_kept(&self, id: &GameId) -> Result<Option<(String, Vec<u8>)>> {
        let found = self.db.scan(&format!("busy/{id}/")).next().transpose()?;
        let key = found.map(|(serial, _)| format!("busy/{id}/{serial}"));
        key.map(|key| self.kept_mail(&key).map(|raw| (key, raw))).transpose()
    }
}

impl Transaction {
    pub fn needs_thought(&mut self, id: &GameId, does: bool) {
        let key = format!("busy/{id}");
        if does { self.put(key, "") } else { self.discard(&key) }
    }

    pub fn keep_for(&mut self, id: &GameId, serial: u64, raw: &[u8]) {
        self.keep_mail(format!("busy/{id}/{serial:020}"), raw);
    }
}
