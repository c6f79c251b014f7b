//! Games and their records.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Result, Store, StoreError, Transaction};
use crate::judge::{Dossier, Game};
use crate::notation::{Address, GameId};
use crate::record::{Audit, Ledger, Minutes};
use crate::rules::Detail;

/// Whose snapshots can be trusted. Any other is ignored, and the record is replayed instead.
const BUILD: &str = env!("GALLOPER_SOURCES");

#[derive(Serialize, Deserialize)]
struct Stored<D, S> {
    dossier: D,
    build: String,
    snapshot: S,
}

impl Store {
    pub fn game(&self, id: &GameId) -> Result<Option<Game>> {
        let damaged = || StoreError::Damaged(format!("game {id}"));
        let Some(json) = self.db.get(format!("game/{id}"))? else { return Ok(None) };
        let stored: Stored<Dossier, Value> = serde_json::from_slice(&json).map_err(|_| damaged())?;
        let snapshot = (stored.build == BUILD).then(|| serde_json::from_value(stored.snapshot).ok()).flatten();
        let ledger = match snapshot.and_then(Ledger::restore) {
            Some(ledger) => ledger,
            None => match Audit::of(&self.record(id)?.unwrap_or_default(), None, Detail::Rulings) {
                Audit { ledger: Some(ledger), fault: None, .. } => ledger,
                _ => return Err(damaged()),
            },
        };
        Ok(Some(Game { dossier: stored.dossier, ledger }))
    }

    pub fn record(&self, id: &GameId) -> Result<Option<String>> {
        let mut record = String::new();
        for page in self.db.scan_prefix(format!("record/{id}/")).values() {
            record.push_str(&String::from_utf8_lossy(&page?));
        }
        Ok(Some(record).filter(|record| !record.is_empty()))
    }

    /// The earliest time at which a game asked to be looked at, the game, and the name of that note.
    /// The game may have moved on since.
    pub fn first_due(&self) -> Result<Option<(u64, GameId, String)>> {
        let Some(key) = self.db.scan_prefix("due/").keys().next().transpose()? else { return Ok(None) };
        let name = String::from_utf8_lossy(&key).into_owned();
        let read = |(time, id): (&str, &str)| Some((time.parse().ok()?, id.parse().ok()?));
        let (time, id) =
            name["due/".len()..].split_once(' ').and_then(read).ok_or_else(|| StoreError::Damaged(name.clone()))?;
        Ok(Some((time, id, name)))
    }

    /// Each of a player's games, and whether it is finished.
    pub fn games_of(&self, address: &Address) -> Result<Vec<(GameId, bool)>> {
        let prefix = format!("player/{address} ");
        let game = |found: sled::Result<(sled::IVec, sled::IVec)>| {
            let (key, state) = found?;
            let id = String::from_utf8_lossy(&key[prefix.len()..]).parse();
            Ok((id.map_err(|_| StoreError::Damaged("the list of a player's games".to_owned()))?, state == "finished"))
        };
        self.db.scan_prefix(&prefix).map(game).collect()
    }
}

impl Transaction {
    /// Saves a game, and adds the minutes to its record.
    pub fn game(&mut self, game: &Game, minutes: &Minutes) -> Result<()> {
        let (id, ledger) = (game.id(), &game.ledger);
        let stored = Stored { dossier: &game.dossier, build: BUILD.to_owned(), snapshot: ledger.snapshot() };
        let json = serde_json::to_vec(&stored).map_err(|_| StoreError::Damaged(format!("game {id}")))?;
        self.put(format!("game/{id}"), json);
        if !minutes.entries.is_empty() {
            self.put(format!("record/{id}/{:010}", ledger.head().0), minutes.page());
        }
        if let Some((time, _)) = game.due() {
            self.put(format!("due/{time:012} {id}"), "");
        }
        for player in game.players() {
            self.put(
                format!("player/{} {id}", game.address(player)),
                if ledger.is_finished() { "finished" } else { "live" },
            );
        }
        Ok(())
    }
}
