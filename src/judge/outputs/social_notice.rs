//! Notices about seeks, spectators, whispers and leaving for good.

use std::rc::Rc;

use serde::Serialize;

use crate::engine::GameState;
use crate::judge::state::{Game, OpenChallenge};
use crate::notation::{Address, GameId};
use crate::record::{PlayerId, Step};
use crate::time::Timestamp;

#[derive(Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum SocialNotice {
    /// The command came with too little proof of its writer.
    Confirm {
        command: String,
    },
    Seeks {
        seeks: Vec<ListedSeek>,
        more: usize,
    },
    Sought {
        seek: ListedSeek,
    },
    Unsought {
        ids: Vec<GameId>,
    },
    Lapsed {
        id: GameId,
        rules: String,
    },
    Unwatched {
        ids: Vec<GameId>,
    },
    /// To a spectator: the players want none.
    TurnedOut {
        id: GameId,
    },
    /// To a player.
    Gallery {
        watchers: Vec<Address>,
        is_shut: bool,
        is_shut_by_me: bool,
    },
    Whisper {
        by: PlayerId,
        words: Vec<String>,
    },
    Farewell {
        resigned: Vec<GameId>,
        declined: Vec<GameId>,
        left: Vec<GameId>,
    },
}

/// A seek as anybody may see it.
#[derive(Serialize)]
pub struct ListedSeek {
    id: GameId,
    rules: String,
    terms: String,
    days: u64,
    is_mine: bool,
}

impl ListedSeek {
    pub fn of(seek: &OpenChallenge, reader: &Address, now: Timestamp) -> Self {
        Self {
            id: seek.id.clone(),
            rules: seek.rules.clone(),
            terms: seek.terms.clone(),
            days: seek.until.since(now).days_rounded_up(),
            is_mine: seek.seeker.same_mailbox(reader),
        }
    }
}

/// A game as the public may see it. It has nothing of the private state, so no sealed order, stored order, token or
/// address can reach a spectator.
pub struct PublicView {
    pub id: GameId,
    pub state: GameState,
    pub commanders: Vec<(String, Vec<String>)>,
    /// What has just happened.
    pub steps: Rc<[Step]>,
    pub is_first: bool,
    /// Once the game is over.
    pub record: Option<String>,
}

impl PublicView {
    pub(in crate::judge) fn of(game: &Game) -> Self {
        Self {
            id: game.id().clone(),
            state: game.ledger.state().clone(),
            commanders: game.ledger.commanders(),
            steps: Rc::default(),
            is_first: false,
            record: None,
        }
    }
}
