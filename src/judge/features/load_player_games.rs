//! Loading one person's games, for a command that changes them all.

use crate::judge::inputs::Storage;
use crate::judge::outputs::Effects;
use crate::notation::{Address, GameId};
use crate::record::PlayerId;

/// Each of his games as an index of the effects' games, with his place in it.
pub fn load_all<S: Storage>(
    effects: &mut Effects,
    address: &Address,
    storage: &S,
) -> Result<Vec<(usize, PlayerId)>, S::Error> {
    load(effects, address, storage.games_of(address)?, storage)
}

/// As [`load_all`], for those that are not over.
pub fn load_unfinished<S: Storage>(
    effects: &mut Effects,
    address: &Address,
    storage: &S,
) -> Result<Vec<(usize, PlayerId)>, S::Error> {
    let mut games = storage.games_of(address)?;
    games.retain(|(_, is_finished)| !is_finished);
    let mut seats = load(effects, address, games, storage)?;
    // This very mail may have ended one.
    seats.retain(|(index, _)| !effects.games[*index].game.ledger.is_finished());
    Ok(seats)
}

fn load<S: Storage>(
    effects: &mut Effects,
    address: &Address,
    games: Vec<(GameId, bool)>,
    storage: &S,
) -> Result<Vec<(usize, PlayerId)>, S::Error> {
    let mut seats = Vec::new();
    for (id, _) in games {
        if let Some(index) = effects.load_game(&id, storage)?
            && let Some(player) = effects.games[index].game.player_with(address)
        {
            seats.push((index, player));
        }
    }
    Ok(seats)
}
