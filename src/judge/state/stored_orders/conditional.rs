//! One line of conditional orders, and how far the game has borne out its next condition.

use serde::{Deserialize, Serialize};

use super::losses::Losses;
use crate::notation::{Condition, Conditional};

#[derive(Clone, Serialize, Deserialize)]
pub struct ConditionalLine {
    /// Those still to come.
    #[serde(rename = "provisos")]
    pub conditionals: Vec<Conditional>,
    /// Of its owner's last order, unless he has been asked for another since.
    #[serde(rename = "upshot")]
    losses: Option<Losses>,
    /// The other side's orders since then, and whether any was not the one foreseen.
    replies: usize,
    has_strayed: bool,
}

/// What a line says when it is its owner's move.
#[derive(Clone, Copy, PartialEq)]
pub enum ConditionStatus {
    /// What it asks about has not happened yet.
    Open,
    Met,
    Failed,
}

impl ConditionalLine {
    pub fn new(conditionals: &[Conditional], losses: Option<Losses>) -> Self {
        Self { conditionals: conditionals.to_vec(), losses, replies: 0, has_strayed: false }
    }

    pub fn next(&self) -> Option<&Conditional> {
        self.conditionals.first()
    }

    pub fn is_answered(&self) -> bool {
        self.replies > 0
    }

    pub fn verdict(&self) -> ConditionStatus {
        let is_met = match (self.next().map(|next| &next.condition), self.losses) {
            (None, _) => false,
            (Some(Condition::Any | Condition::Replies(_)), _) if !self.is_answered() => return ConditionStatus::Open,
            (Some(Condition::Any), _) => true,
            (Some(Condition::Replies(foreseen)), _) => !self.has_strayed && self.replies == foreseen.len(),
            (Some(Condition::Result(_) | Condition::Directly), None) => return ConditionStatus::Open,
            (Some(Condition::Result(fate)), Some(losses)) => losses.is(*fate),
            (Some(Condition::Directly), Some(_)) => !self.is_answered(),
        };
        if is_met { ConditionStatus::Met } else { ConditionStatus::Failed }
    }

    /// The other side has given an order. `is_spelling` says whether a text is a spelling of that.
    pub fn note_reply(&mut self, is_spelling: impl Fn(&str) -> bool) {
        if let Some(Conditional { condition: Condition::Replies(foreseen), .. }) = self.next() {
            self.has_strayed |= !foreseen.get(self.replies).is_some_and(|reply| is_spelling(reply));
        }
        self.replies += 1;
    }

    pub fn note_own_order(&mut self, losses: Losses) {
        self.losses = Some(losses);
        self.replies = 0;
        self.has_strayed = false;
    }

    /// Its next order is being played.
    pub fn advance(&mut self) {
        *self = Self::new(self.conditionals.get(1..).unwrap_or_default(), None);
    }
}
