//! One thing done in a game, and what came of it.

use std::fmt;

use serde::Serialize;

use crate::dice::{Die, Digest};
use crate::engine::{Event, StepLog, StepStory};
use crate::free::Passage;
use crate::notation::Correction;
use crate::rules::Seat;

#[derive(Clone, Debug, Default)]
pub struct Step {
    /// How many of the game's orders have been carried out, with this.
    pub orders: usize,
    /// What made it: one open order, or all those of a sealed turn.
    pub given: Vec<GivenOrder>,
    pub events: Vec<Event>,
    /// `None` where the position stood still: a lot, a seal, an offer, a resignation.
    pub story: Option<Box<StepStory>>,
    pub throw: Option<Throw>,
    /// For a throw in a record.
    pub proof: Option<Proof>,
    /// In place of a throw whose faces are unknown, or unproved in a record.
    pub stand_ins: Option<StandIns>,
}

/// Faces that play a step again, and are never shown or counted as luck.
#[derive(Clone, Debug)]
pub struct StandIns {
    pub faces: Vec<u16>,
    /// Whether even the hits on a unit are made up, to fit its losses.
    pub are_hits_made_up: bool,
}

impl Step {
    pub fn new(orders: usize, log: StepLog) -> Self {
        Self { orders, events: log.events, story: log.story, ..Self::default() }
    }

    pub fn stand_in(&mut self, stand_ins: StandIns) {
        self.throw = None;
        self.stand_ins = Some(stand_ins);
        if let Some(story) = &mut self.story {
            story.trials.clear();
        }
    }

    pub fn are_hits_made_up(&self) -> bool {
        self.stand_ins.as_ref().is_some_and(|stand_ins| stand_ins.are_hits_made_up)
    }

    pub fn correction(&self) -> Option<&Correction> {
        if let Some(Event::Corrected(correction)) = self.events.first() { Some(correction) } else { None }
    }

    /// What anybody may read of these steps of a free game.
    pub fn passages_for_all(steps: &[Self]) -> Vec<&Passage> {
        let passages = steps.iter().flat_map(|step| &step.events).filter_map(Event::passage);
        passages.filter(|passage| passage.is_public).collect()
    }
}

/// An order that has been carried out.
#[derive(Clone, Debug)]
pub struct GivenOrder {
    /// From 1, through the whole game. That of an order which was taken back is used again.
    pub number: usize,
    pub seat: Seat,
    /// In canonical spelling.
    pub text: String,
    /// Whether its player had left it with the judge.
    pub is_stored: bool,
    /// Whether the other side is not to know it until the game ends.
    pub is_hidden: bool,
}

/// What a throw stands on, and what it decided.
#[derive(Clone, Debug, Serialize)]
pub struct Proof {
    pub round: u32,
    pub genesis: Digest,
    /// What each of its links must hash to.
    pub previous: Vec<Digest>,
    pub orders: Vec<String>,
    pub rulings: Vec<String>,
}

/// All the dice of one order, toss or lot.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Throw {
    pub n: u32,
    /// Link N of every chain. The dice of an orders file have none.
    pub links: Vec<Digest>,
    pub dice: Vec<Die>,
}

/// `3 d6 [4 2] d20 [17] link HEX`
impl fmt::Display for Throw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.n)?;
        for run in self.dice.chunk_by(|a, b| a.sides == b.sides) {
            write!(f, " d{} [{}", run[0].sides, run[0].face)?;
            run[1..].iter().try_for_each(|die| write!(f, " {}", die.face))?;
            f.write_str("]")?;
        }
        self.links.iter().try_for_each(|link| write!(f, " link {link}"))
    }
}
