//! A game's clocks as one reader is told of them, in his own zone.

use serde_json::{Value, json};

use crate::judge::Game;

pub fn clock(game: &Game, player: usize, reader: usize) -> Value {
    let (clock, zone) = (game.clock(player), game.zone(reader));
    json!({
        "deadline": game.deadline_shown(player, reader),
        "is_in_grace": clock.is_in_grace(),
        "leave_until": zone.show(clock.leave_until),
    })
}
