//! A game with its whole story so far, from a file or a record, for reports to be written from.

use std::sync::Arc;

use serde::Serialize;

use crate::engine::GameState;
use crate::notation::{GameId, Header};
use crate::record::{Ledger, Step};

#[derive(Clone)]
pub struct PlayedGame {
    pub title: Vec<String>,
    /// Each side, with its commanders' names where they are known.
    pub commanders: Vec<(String, Vec<String>)>,
    /// The rule set's own, which it was set up from.
    pub headers: Arc<[Header]>,
    pub state: GameState,
    /// Kept only for `Detail::Story`.
    pub steps: Vec<Step>,
    pub dice: Provenance,
    /// The operator's reason, if he ended the game.
    pub adjudged: Option<String>,
}

impl PlayedGame {
    pub fn of(ledger: &Ledger, steps: Vec<Step>) -> Self {
        Self {
            title: Vec::new(),
            commanders: ledger.commanders(),
            headers: ledger.opening().terms.as_slice().into(),
            state: ledger.state().clone(),
            steps,
            dice: Provenance {
                proved: Some(ledger.opening().game.clone()),
                was_moved: ledger.opening().prologue.is_some(),
                ..Provenance::default()
            },
            adjudged: ledger.adjudged().map(str::to_owned),
        }
    }
}

/// Where the dice came from. One file may have all three sorts.
#[derive(Clone, Default, Serialize)]
pub struct Provenance {
    /// The game of a record that passed its audit.
    pub proved: Option<GameId>,
    /// The seed, if any die came from it.
    pub seed: Option<String>,
    pub seed_is_fresh: bool,
    pub by_hand: bool,
    /// Whether some were known only by their total, or by what they did.
    pub has_unknown_faces: bool,
    /// Whether the record began with play from elsewhere.
    pub was_moved: bool,
}
