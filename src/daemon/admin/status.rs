//! The state of a judge, for its operator. Times are seconds since 1970.

use std::io::Write;

use serde::{Serialize, Serializer, ser};
use serde_json::{Value, json};

use super::health::{self, Problem};
use crate::daemon::error::Error;
use crate::notation::GameId;
use crate::store::{
    DeadLetterKind, Direction, GameStatus, Store, StoreError, backups, clock_state, dead_letters, games, outbox,
    server_status,
};
use crate::time::Timestamp;

#[derive(Serialize)]
struct Status<'a> {
    running: bool,
    now: Timestamp,
    restored: bool,
    troubles: &'a [Problem],
    games: Games<'a>,
    #[serde(flatten)]
    mail: Value,
}

#[derive(Default, Serialize)]
struct Games<'a> {
    live: u64,
    held: u64,
    finished: u64,
    list: Vec<Listed<'a>>,
}

/// A game is read only as it is written out, for there may be a great many.
struct Listed<'a>(&'a Store, GameId, GameStatus);

impl Serialize for Listed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        game(self.0, &self.1, self.2).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

/// As JSON. Games on hold are always listed; the others that are not over, if `lists_games`.
pub fn write(
    store: &Store,
    troubles: &[Problem],
    lists_games: bool,
    is_running: bool,
    now: Timestamp,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let mut games = Games::default();
    for found in games::states(store) {
        let (id, state) = found?;
        match state {
            GameStatus::Live => games.live += 1,
            GameStatus::Held => games.held += 1,
            GameStatus::Finished => games.finished += 1,
        }
        if state == GameStatus::Held || (lists_games && state == GameStatus::Live) {
            games.list.push(Listed(store, id, state));
        }
    }
    let mut written = Vec::new();
    let mut held_up = Vec::new();
    for queued in outbox::list(store) {
        let queued = queued?;
        written.push(queued.written);
        let why = match queued.refused {
            Some(refused) => Some(refused.answer),
            None => server_status::is_deferring(store, &queued.to)?.then(|| "the reader's mailbox is full".to_owned()),
        };
        held_up.extend(why.map(|why| json!({"at": queued.written, "address": queued.to, "why": why})));
    }
    let clock = clock_state::load(store)?.unwrap_or_default();
    let letters = dead_letters::list(store)?;
    let kind = |kind: DeadLetterKind| -> Vec<_> {
        let letters = letters.iter().filter(|dead_letter| dead_letter.kind == kind);
        letters.map(|it| json!({"id": it.id, "at": it.at, "address": it.address, "why": it.why})).collect()
    };
    let mail = json!({
        "queue": {"mails": written.len(), "oldest": written.iter().min(), "held_up": held_up},
        "clock": {"in_doubt": clock.doubt.is_some(), "off": (clock.correction != 0).then(|| health::describe_offset(-clock.correction))},
        "set_aside": kind(DeadLetterKind::Aside),
        "undeliverable": kind(DeadLetterKind::Undeliverable),
        "reading": server_status::load(store, Direction::In)?,
        "sending": server_status::load(store, Direction::Out)?,
    });

    let status = Status { running: is_running, now, restored: backups::is_restored(store)?, troubles, games, mail };
    serde_json::to_writer(&mut *out, &status).map_err(|error| {
        if error.is_io() { Error::Output(error.into()) } else { Error::Operator(error.to_string()) }
    })?;
    // The command shows nothing until the answer is whole.
    store.await_disk()?;
    writeln!(out).map_err(Error::Output)
}

fn game(store: &Store, id: &GameId, state: GameStatus) -> Result<Value, StoreError> {
    let game = match games::load(store, id) {
        Ok(Some(game)) => game,
        Ok(None) | Err(StoreError::Damaged(_)) => return Ok(json!({"id": id, "state": "damaged", "players": []})),
        Err(error) => return Err(error),
    };
    let ledger = &game.ledger;
    let players = game.players().map(|player| {
        let side = ledger.seat_of(player).map(|seat| ledger.state().side(seat));
        json!({"address": game.address(player), "side": side, "awaited": ledger.waits_for(player), "absence": game.absence(player)})
    });
    Ok(json!({
        "id": id,
        "state": state,
        "rules": ledger.opening().rules,
        "entries": ledger.head().0,
        "behind": game.private.hold.as_ref().and_then(|hold| hold.behind),
        "players": players.collect::<Vec<_>>(),
    }))
}
