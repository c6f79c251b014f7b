//! One line in the list of a player's games.

use serde::Serialize;

use crate::judge::state::Game;
use crate::notation::{Address, GameId};
use crate::record::PlayerId;
use crate::rules::Outcome;

/// One of a player's games, in a list of them.
#[derive(Serialize)]
pub struct GameSummary {
    id: GameId,
    rules: String,
    /// Each one's address, if the reader may know it.
    others: Vec<Option<Address>>,
    side: Option<String>,
    waiting: bool,
    begun: bool,
    declined: bool,
    outcome: Option<Outcome>,
}

impl GameSummary {
    pub fn of(game: &Game, player: PlayerId) -> Self {
        let ledger = &game.ledger;
        Self {
            id: game.id().clone(),
            rules: ledger.opening().rules.clone(),
            others: game
                .players()
                .filter(|other| *other != player)
                .map(|other| game.address_shown(other, player).cloned())
                .collect(),
            side: ledger.seat_of(player).map(|seat| ledger.state().side(seat).to_owned()),
            waiting: ledger.waits_for(player),
            begun: ledger.has_begun(),
            declined: ledger.is_finished() && !ledger.has_begun(),
            outcome: if ledger.has_begun() { ledger.state().outcome() } else { None },
        }
    }
}
