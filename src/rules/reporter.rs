//! What a game may add so that reports can tell of its fighting.

use super::{Deed, Loss, Milestone, RollCallEntry, Rules};

/// With `impl Reporter for Mine {}` each turn is still told by its events, and the article gives only the result.
pub trait Reporter: Rules {
    /// What each side has lost so far: the same rows, in the same order, all through a game.
    fn losses(&self) -> Vec<Loss> {
        Vec::new()
    }

    /// Everybody on the field, with what he is worth.
    fn roll_call(&self) -> Vec<RollCallEntry> {
        Vec::new()
    }

    /// An event in the terms that every game's reports share.
    fn deeds(_event: &Self::Event) -> Vec<Deed> {
        Vec::new()
    }

    /// Marks the events that the closing article looks for.
    fn milestone(event: &Self::Event) -> Option<Milestone> {
        // TEMP each game says so itself
        let facts = serde_json::to_value(event).ok()?;
        match facts["what"].as_str()? {
            "toss" => Some(Milestone::Toss { first: if facts["first"] == "white" { "white" } else { "black" } }),
            "deployed" => Some(Milestone::Deployment),
            _ => None,
        }
    }
}
