//! One step of a game, as a report needs it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::position::Position;
use super::{Deed, Recollection, RollCallEntry, Seat, Trial, Turn, View};

#[derive(Clone, Debug)]
pub struct StepStory {
    pub deeds: Vec<Deed>,
    pub trials: Vec<Trial>,
    pub recall: Recollection,
    pub before: Scene,
    pub after: Scene,
}

/// A position that can be looked at, but not played on.
#[derive(Clone)]
pub struct Scene(Arc<dyn Position>);

impl Scene {
    pub fn of(position: Box<dyn Position>) -> Self {
        Self(position.into())
    }

    /// As the public sees it.
    pub fn view(&self) -> View {
        self.0.view(None)
    }

    /// Whether `written` is a spelling of `order`, which this seat gave here.
    pub fn is_same(&self, seat: Seat, written: &str, order: &str) -> bool {
        written == order || self.0.check(seat, written).is_ok_and(|spelt| spelt == order)
    }

    pub fn view_from(&self, seat: Option<Seat>) -> View {
        self.0.view(seat)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.0.turn(), Turn::Over(_))
    }

    /// `None` unless somebody has won.
    pub fn is_won_by(&self, side: &str) -> Option<bool> {
        if let Turn::Over(outcome) = self.0.turn() { outcome.winner.map(|winner| winner == side) } else { None }
    }

    pub fn roll_call(&self) -> Vec<RollCallEntry> {
        self.0.roll_call()
    }

    #[cfg(test)]
    pub fn losses(&self) -> Vec<super::Loss> {
        self.0.losses()
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Scene")
    }
}

/// What the players have chosen to call things.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Names {
    /// By side.
    pub armies: BTreeMap<String, String>,
    /// By the actor's ID.
    pub pieces: BTreeMap<String, String>,
}
