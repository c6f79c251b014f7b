//! Everything that can be done in a free game.

use super::outcome_table::OutcomeTable;
use super::units::UnitDetails;
use crate::dice::Digest;
use crate::rules::SecretKind;

/// Sides and players are named as they were written until the act is checked, and then by their IDs.
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// A player's, for this turn's digest.
    Orders(String),
    /// A player's, for the umpire at once.
    Question(String),
    /// At a dice table: whatever was written beside the rolls.
    Note(String),
    File {
        name: String,
        hash: Digest,
        to: Vec<String>,
    },
    Tell {
        to: Vec<String>,
        delay: u32,
        is_briefing: bool,
        text: String,
    },
    /// What is really so, for the closing report.
    Truth(String),
    Unit {
        name: String,
        details: UnitDetails,
    },
    /// With a `disguise`, that is all that is shown.
    Show {
        units: Vec<String>,
        to: Vec<String>,
        delay: u32,
        disguise: Option<UnitDetails>,
    },
    /// Each side is shown its own units.
    ShowOwn,
    Hide {
        units: Vec<String>,
        from: Vec<String>,
    },
    Table {
        is_secret: bool,
        name: String,
        outcome_table: OutcomeTable,
    },
    /// They are one throw.
    Rolls {
        is_secret: bool,
        rolls: Vec<Roll>,
    },
    Override {
        is_secret: bool,
        roll: u32,
        text: String,
    },
    CloseOrders,
    NextTurn,
    Excuse(String),
    Recall(String),
    /// At a dice table: whose turn it is. With no name, the next player's.
    Over(Option<String>),
    /// Entered by the judge, for a player whose time has run out.
    Late,
    Resign,
    End {
        winner: Option<String>,
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Roll {
    pub kind: RollKind,
    pub question: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RollKind {
    Written(OutcomeTable),
    Named { name: String, modifier: i32 },
}

impl RollKind {
    pub fn written(&self) -> Option<&OutcomeTable> {
        match self {
            Self::Written(outcome_table) => Some(outcome_table),
            Self::Named { .. } => None,
        }
    }

    /// What is added to the dice of a table.
    pub fn added_modifier(&self) -> i32 {
        match self {
            Self::Written(_) => 0,
            Self::Named { modifier, .. } => *modifier,
        }
    }
}

impl Act {
    /// `None` for an act that is done in the open. It must have been checked.
    pub fn secret_kind(&self) -> Option<SecretKind> {
        let is_for_all = |to: &[String]| to == [super::participants::ALL];
        let is_secret = match self {
            Self::Orders(_) => return Some(SecretKind::Orders),
            Self::Question(_) | Self::Truth(_) | Self::Unit { .. } => true,
            Self::Show { .. } | Self::ShowOwn | Self::Hide { .. } => true,
            Self::File { to, .. } => !is_for_all(to),
            Self::Tell { to, delay, .. } => !is_for_all(to) || *delay > 0,
            Self::Table { is_secret, .. } | Self::Rolls { is_secret, .. } | Self::Override { is_secret, .. } => {
                *is_secret
            }
            Self::Note(_) | Self::CloseOrders | Self::NextTurn | Self::Excuse(_) | Self::Recall(_) => false,
            Self::Over(_) | Self::Late | Self::Resign | Self::End { .. } => false,
        };
        is_secret.then_some(SecretKind::Note)
    }

    /// Whether it must wait while an open throw is still to fall. It could change that throw, or drop it.
    pub fn waits_for_the_dice(&self) -> bool {
        matches!(
            self,
            Self::Rolls { is_secret: false, .. }
                | Self::Table { is_secret: false, .. }
                | Self::Resign
                | Self::End { .. }
        )
    }

    /// What its writer's own mail must have in it. Empty where the judge has a hand in all of it.
    pub fn writers_own_texts(&self) -> Vec<String> {
        match self {
            Self::Orders(text) | Self::Question(text) | Self::Note(text) | Self::Truth(text) => vec![text.clone()],
            Self::Tell { text, .. } | Self::Override { text, .. } => vec![text.clone()],
            Self::Rolls { rolls, .. } => rolls.iter().map(ToString::to_string).collect(),
            Self::Table { .. } => vec![self.to_string()],
            _ => Vec::new(),
        }
    }

    /// Changes every piece of its writer's own prose.
    pub fn reword(&mut self, change: impl Fn(&str) -> String) {
        let texts = match self {
            Self::Orders(text) | Self::Question(text) | Self::Note(text) | Self::Truth(text) => vec![text],
            Self::Tell { text, .. } | Self::Override { text, .. } | Self::End { text, .. } => vec![text],
            Self::Rolls { rolls, .. } => rolls.iter_mut().map(|roll| &mut roll.question).collect(),
            _ => Vec::new(),
        };
        for text in texts {
            *text = change(text);
        }
    }
}
