//! Games, their records, their players and their deadlines.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::bot_queue;
use super::error::{Result, StoreError};
use crate::judge::{Game, PrivateState};
use crate::notation::{Address, GameId};
use crate::record::{self, Audit, Ledger, Pending, Snapshot};
use crate::rules::Detail;
use crate::time::Timestamp;

/// Whose snapshots can be trusted. Any other is ignored, and the record is replayed instead.
const BUILD: &str = env!("GALLOPER_SOURCES");
const ENTRIES_IN_A_PAGE: u64 = 32;

#[derive(Serialize, Deserialize)]
struct SavedGame<D, S> {
    #[serde(rename = "dossier")]
    private: D,
    build: String,
    snapshot: S,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameStatus {
    Live,
    Held,
    Finished,
}

/// Every game.
pub fn states(store: &Store) -> impl Iterator<Item = Result<(GameId, GameStatus)>> + use<> {
    store.db.scan("state/").map(|found| {
        let (id, state) = found?;
        let read = id.parse().ok().zip(serde_json::from_slice(&state).ok());
        read.ok_or_else(|| StoreError::Damaged("the list of games".to_owned()))
    })
}

pub fn load(store: &Store, id: &GameId) -> Result<Option<Game>> {
    let damaged = || StoreError::Damaged(format!("game {id}"));
    let Some(json) = store.db.get(format!("game/{id}"))? else { return Ok(None) };
    let (private, snapshot) = match serde_json::from_slice::<SavedGame<PrivateState, Snapshot>>(&json) {
        Ok(SavedGame { private, build, snapshot }) => (private, Some(snapshot).filter(|_| build == BUILD)),
        Err(_) => (serde_json::from_slice::<SavedGame<_, IgnoredAny>>(&json).map_err(|_| damaged())?.private, None),
    };
    let ledger = match snapshot.and_then(Ledger::restore) {
        Some(ledger) => ledger,
        None => {
            match Audit::of_own_game(&record(store, id)?.unwrap_or_default(), &private.hidden_orders, Detail::Story) {
                Audit { ledger: Some(ledger), error: None, .. } => ledger,
                _ => return Err(damaged()),
            }
        }
    };
    let mut game = Game { private, ledger };
    game.private.listed_for = game.next_check();
    Ok(Some(game))
}

pub fn record(store: &Store, id: &GameId) -> Result<Option<String>> {
    let mut record = String::new();
    for page in store.db.scan(&format!("record/{id}/")) {
        record.push_str(&String::from_utf8_lossy(&page?.1));
    }
    Ok(Some(record).filter(|record| !record.is_empty()))
}

/// The last so many entries of a record that has `length`.
pub fn last_entries(store: &Store, id: &GameId, count: usize, length: u64) -> Result<Vec<String>> {
    let mut text = String::new();
    for page in length.saturating_sub(count as u64) / ENTRIES_IN_A_PAGE..=length / ENTRIES_IN_A_PAGE {
        text.extend(store.text(&format!("record/{id}/{page:010}"))?);
    }
    let mut entries = record::entries_on(&text);
    Ok(entries.split_off(entries.len().saturating_sub(count)))
}

/// The earliest time at which a game asked to be looked at, the game, and the name of that note.
/// The game may have moved on since.
pub fn first_due(store: &Store) -> Result<Option<(Timestamp, GameId, String)>> {
    let Some((name, _)) = store.db.scan("due/").next().transpose()? else { return Ok(None) };
    let read =
        |(time, id): (&str, &str)| Some((Timestamp(time.parse().ok()?), id.parse().ok()?, format!("due/{name}")));
    name.split_once(' ').and_then(read).map(Some).ok_or_else(|| StoreError::Damaged(format!("due/{name}")))
}

/// Each of a player's games, however it spells his address, and whether it is finished.
pub fn of_player(store: &Store, address: &Address) -> Result<Vec<(GameId, bool)>> {
    let damaged = |_| StoreError::Damaged("the list of a player's games".to_owned());
    let mut games = BTreeMap::new();
    for spelling in spellings(store, address)? {
        for found in store.db.scan(&format!("player/{spelling} ")) {
            let (id, state) = found?;
            games.insert(id, state == b"finished");
        }
    }
    games.into_iter().map(|(id, is_finished)| Ok((id.parse().map_err(damaged)?, is_finished))).collect()
}

/// Every way in which a seat may have this mailbox.
pub(super) fn spellings(store: &Store, address: &Address) -> Result<Vec<String>> {
    let others = store.db.scan(&format!("spelling/{} ", address.mailbox())).map(|found| Ok(found?.0));
    others.chain([Ok(address.mailbox()), Ok(address.to_string())]).collect()
}

/// Saves a game, and adds the pending entries to its record.
pub(super) fn save(transaction: &mut Transaction, game: &Game, pending: &Pending) -> Result<()> {
    let id = game.id();
    let ledger = &game.ledger;
    let stored = SavedGame { private: &game.private, build: BUILD.to_owned(), snapshot: ledger.snapshot() };
    transaction.put_json(format!("game/{id}"), &stored)?;
    let state = if ledger.is_finished() {
        GameStatus::Finished
    } else if game.private.hold.is_some() {
        GameStatus::Held
    } else {
        GameStatus::Live
    };
    transaction.put_json(format!("state/{id}"), &state)?;

    if !pending.entries.is_empty() {
        transaction
            .append(format!("record/{id}/{:010}", ledger.head().0 / ENTRIES_IN_A_PAGE), pending.text().into_bytes());
    }
    if let Some(time) = game.private.listed_for {
        transaction.discard(&format!("due/{time:012} {id}"));
    }
    if let Some(time) = game.next_check() {
        transaction.put(format!("due/{time:012} {id}"), "");
    }
    if game.is_against_bot() {
        bot_queue::set_bot_to_move(transaction, id, game.needs_bot_move());
    }
    let listed = game.players().filter(|player| !game.is_bot(*player) && game.concerns(*player));
    for address in listed.map(|player| game.address(player)) {
        transaction.put(format!("player/{address} {id}"), if ledger.is_finished() { "finished" } else { "live" });
        if address.as_str() != address.mailbox() {
            transaction.put(format!("spelling/{} {address}", address.mailbox()), "");
        }
    }
    Ok(())
}
