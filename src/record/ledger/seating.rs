//! Who the players are, and which seats they hold.

use serde::{Deserialize, Serialize};

use crate::engine::{GameKind, GameState};
use crate::record::entry::Camp;
use crate::record::opening::Opening;
use crate::record::player::PlayerId;
use crate::rules::Seat;

/// What the record has said of one player.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct PlayerFacts {
    pub name: Option<String>,
    /// His name for his army, until he has a side.
    pub army: Option<String>,
    pub names_given: usize,
    /// How many orders he has given.
    pub turns: u32,
}

/// In a judged game a side's seats are dealt round its camp, so a lone player has them all.
pub(super) fn player_at(opening: &Opening, state: &GameState, challenger_side: &str, seat: Seat) -> Option<PlayerId> {
    match state.kind() {
        GameKind::Free(_) => opening.players().nth(seat.0.into()),
        GameKind::Judged(_) => {
            let side = state.side(seat);
            let camp = if side == challenger_side { Camp::Challenger } else { Camp::Opponent };
            let place = state.seats().filter(|other| *other < seat && state.side(*other) == side).count();
            opening.players_in(camp).cycle().nth(place)
        }
    }
}

pub(super) fn are_opposed(opening: &Opening, state: &GameState, one: PlayerId, other: PlayerId) -> bool {
    match state.kind() {
        GameKind::Free(_) => state.side(one.free_seat()) != state.side(other.free_seat()),
        GameKind::Judged(_) => opening.invited[one].camp != opening.invited[other].camp,
    }
}
