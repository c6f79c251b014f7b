//! A game's clocks as one reader is told of them, in his own zone.

use serde_json::{Value, json};

use crate::judge::Game;
use crate::notation::Timing;

pub fn clock(game: &Game, player: usize, reader: usize) -> Value {
    let (clock, zone) = (game.clock(player), game.zone(reader));
    let is_timed = game.ledger.opening().timing != Timing::None;
    json!({
        "deadline": clock.deadline().filter(|_| is_timed).map(|time| zone.show(time)),
        "is_in_grace": clock.is_in_grace(),
        "leave_until": zone.show(clock.leave_until),
    })
}
