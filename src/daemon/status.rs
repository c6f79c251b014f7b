//! The state of a judge, for its operator. Times are seconds since 1970.

use serde_json::{Value, json};

use crate::notation::GameId;
use crate::store::{Shelf, State, Store, StoreError, Way};

/// Games on hold are always listed; the others that are not over, if `lists_games`.
pub fn of(store: &Store, lists_games: bool, is_running: bool, now: u64) -> Result<Value, StoreError> {
    let (mut counts, mut listed) = ([0_u64; 3], Vec::new());
    for found in store.states() {
        let (id, state) = found?;
        counts[state as usize] += 1;
        if state == State::Held || (lists_games && state == State::Live) {
            listed.push(game(store, &id, state)?);
        }
    }
    let [live, held, finished] = counts;
    let written = store.outbox().map(|parcel| Ok(parcel?.written)).collect::<Result<Vec<_>, StoreError>>()?;
    let dockets = store.dockets()?;
    let shelf = |shelf: Shelf| -> Vec<_> {
        let dockets = dockets.iter().filter(|docket| docket.shelf == shelf);
        dockets.map(|it| json!({"id": it.id, "at": it.at, "address": it.address, "why": it.why})).collect()
    };
    Ok(json!({
        "running": is_running,
        "now": now,
        "restored": store.is_restored()?,
        "games": {"live": live, "held": held, "finished": finished, "list": listed},
        "queue": {"mails": written.len(), "oldest": written.iter().min()},
        "set_aside": shelf(Shelf::Aside),
        "undeliverable": shelf(Shelf::Undeliverable),
        "reading": store.contact(Way::In)?,
        "sending": store.contact(Way::Out)?,
    }))
}

fn game(store: &Store, id: &GameId, state: State) -> Result<Value, StoreError> {
    let game = match store.game(id) {
        Ok(Some(game)) => game,
        Ok(None) | Err(StoreError::Damaged(_)) => return Ok(json!({"id": id, "state": "damaged", "players": []})),
        Err(error) => return Err(error),
    };
    let ledger = &game.ledger;
    let players = game.players().map(|player| {
        let side = ledger.seat_of(player).map(|seat| ledger.table().side(seat));
        json!({"address": game.address(player), "side": side, "awaited": ledger.waits_for(player), "absence": game.absence(player)})
    });
    Ok(json!({
        "id": id,
        "state": state,
        "rules": ledger.opening().rules,
        "entries": ledger.head().0,
        "behind": game.dossier.hold.as_ref().and_then(|hold| hold.behind),
        "players": players.collect::<Vec<_>>(),
    }))
}
