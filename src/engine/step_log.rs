//! What came of one step of a game: an order, a sealed turn, or the start.

use super::event::Event;
use super::narrative_memory::Recollection;
use crate::rules::{Deed, Detail, Scene, Trial};

#[derive(Debug)]
pub struct StepLog {
    pub detail: Detail,
    pub rulings: Vec<String>,
    pub trials: Vec<Trial>,
    pub events: Vec<Event>,
    /// With [`Detail::Story`], if a judged game's position changed.
    pub story: Option<Box<StepStory>>,
}

impl StepLog {
    pub fn new(detail: Detail) -> Self {
        Self { detail, rulings: Vec::new(), trials: Vec::new(), events: Vec::new(), story: None }
    }

    /// Keeps an event if a story is wanted.
    pub fn add(&mut self, event: Event) {
        if self.detail == Detail::Story {
            self.events.push(event);
        }
    }
}

/// A step's fighting, with the position on either side of it.
#[derive(Clone, Debug)]
pub struct StepStory {
    pub deeds: Vec<Deed>,
    pub trials: Vec<Trial>,
    pub recollection: Recollection,
    pub before: Scene,
    pub after: Scene,
}
