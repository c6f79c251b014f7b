//! What a game may add so that reports can tell of its fighting.

use serde_json::{Map, Value};

use super::{Deed, Loss, Milestone, RollCallEntry, Rules};

/// With `impl Reporter for Mine {}` each turn is still told by its events, and the article gives only the result.
pub trait Reporter: Rules {
    /// Whether the game gives its losses, its roll call and its deeds.
    const HAS_REPORTS: bool = false;

    /// What each side has lost so far: the same rows, in the same order, all through a game.
    fn losses(&self) -> Vec<Loss> {
        Vec::new()
    }

    /// Everybody on the field, with what he is worth.
    fn roll_call(&self) -> Vec<RollCallEntry> {
        Vec::new()
    }

    /// Words that the house rules add to the game's own, or put in their place: text, by the key that `word` takes.
    fn house_words(&self) -> Map<String, Value> {
        Map::new()
    }

    /// An event in the terms that every game's reports share.
    fn deeds(_event: &Self::Event) -> Vec<Deed> {
        Vec::new()
    }

    /// For an event that betrays a hidden order: what a side may be told of it, or with `None` the public. A side that
    /// is not listed is told the whole.
    fn veiled(_event: &Self::Event) -> Vec<(Option<&'static str>, Self::Event)> {
        Vec::new()
    }

    /// Marks the events that the closing article looks for.
    fn milestone(_event: &Self::Event) -> Option<Milestone> {
        None
    }
}
