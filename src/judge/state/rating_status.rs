//! What one game counts for: whether it is rated, its tournament, and what it did to its players' ratings.

use serde::{Deserialize, Serialize};

use crate::notation::GameId;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RatingStatus {
    /// By the challenge.
    pub unrated: Option<Unrated>,
    pub tournament: Option<GameId>,
    /// Written with the result, which is what makes a game count once.
    #[serde(rename = "reckoning")]
    pub result: Option<RatingResult>,
}

impl RatingStatus {
    pub fn new(is_unrated: bool, has_own_terms: bool) -> Self {
        let unrated = if is_unrated {
            Some(Unrated::Asked)
        } else if has_own_terms {
            Some(Unrated::OwnTerms)
        } else {
            None
        };
        Self { unrated, ..Self::default() }
    }

    pub fn of_rematch(&self) -> Self {
        Self { unrated: self.unrated, ..Self::default() }
    }
}

/// Why a game is not rated.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unrated {
    Asked,
    OwnTerms,
    Free,
    Partners,
    OneMailbox,
    #[serde(rename = "against_the_judge")]
    AgainstBot,
    /// Under 0.1.0, which did not keep who had begun.
    Replaced,
    /// Told to a substitute; the game is rated for the player who began it.
    Substitute,
    Void,
    Unplayed,
    BothForfeited,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RatingResult {
    Rated { changes: [RatingChange; 2], is_public: bool },
    Unrated(Unrated),
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct RatingChange {
    pub before: i32,
    pub after: i32,
    pub deviation: i32,
}
