//! Pausing a game's clocks, once every player has asked.

use crate::judge::outputs::GameNotice;
use crate::judge::state::Game;
use crate::reason::{Reason, reason};
use crate::record::PlayerId;

pub fn request(game: &mut Game, player: PlayerId) -> Result<GameNotice, Reason> {
    game.ledger.require_begun()?;
    let askers = &mut game.live_requests().pause;
    if askers.contains(&player) {
        return Err(reason!("mending.asked_already"));
    }
    askers.push(player);
    if game.ledger.is_finished() {
        return Err(reason!("mending.over"));
    }
    Ok(if game.is_paused() { GameNotice::Paused } else { GameNotice::PauseAsked })
}

/// Asks again once all the orders of his mail are played, for they would otherwise have refused it.
pub fn renew_request(game: &mut Game, player: PlayerId) -> Option<GameNotice> {
    game.live_requests().pause.retain(|asker| *asker != player);
    request(game, player).ok()
}

/// Says whether there was a pause to end.
pub fn end(game: &mut Game) -> bool {
    let was_paused = game.is_paused();
    let requests = game.live_requests();
    if was_paused {
        requests.pause.clear();
    }
    was_paused
}
