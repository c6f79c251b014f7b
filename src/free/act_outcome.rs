//! What comes of an act. Each passage has its readers, and any of them may read the whole of it.

use serde::Serialize;

use super::outcome_table::Row;
use super::roll_result::RollResult;
use super::units::UnitReport;
use crate::dice::Digest;
use crate::notation::text::quote;
use crate::rules::{Recorded, Seats};

#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    pub turn: u32,
    /// The ID of the seat that acted.
    pub by: String,
    /// Until the game ends.
    #[serde(skip)]
    pub readers: Seats,
    /// Whether a spectator may read it too.
    pub is_public: bool,
    #[serde(flatten)]
    pub what: PassageKind,
}

/// Sides and seats are given by their IDs.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum PassageKind {
    Ordered {
        text: String,
    },
    Asked {
        text: String,
    },
    Noted {
        text: String,
    },
    /// For the umpire: each player's orders, and who gave none.
    Digest {
        orders: Vec<(String, String)>,
        silent: Vec<String>,
    },
    /// The umpire's receipt. It has the addressees, and so is not for them.
    Sent {
        to: Vec<String>,
        readers: Vec<String>,
        due: Option<u32>,
        word: Message,
    },
    /// What they get. `sent` is the turn in which a courier set out.
    Received {
        sent: Option<u32>,
        word: Message,
    },
    /// For the umpire, as that happens.
    Delivered {
        to: Vec<String>,
        sent: u32,
        word: Message,
    },
    Truth {
        text: String,
    },
    Unit {
        unit: UnitReport,
    },
    Table {
        is_secret: bool,
        name: String,
        dice: String,
        rows: Vec<Row>,
    },
    Rolled(Box<Rolled>),
    Overrode {
        is_secret: bool,
        roll: u32,
        was: String,
        text: String,
    },
    Closed,
    Turn,
    Excused {
        who: String,
    },
    Recalled {
        who: String,
    },
    Over {
        to: String,
    },
    Late,
    Resigned,
    Ended {
        text: String,
    },
    /// For the closing report alone.
    Stock {
        units: Vec<UnitReview>,
    },
}

impl PassageKind {
    /// As it is serialized.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Ordered { .. } => "ordered",
            Self::Asked { .. } => "asked",
            Self::Noted { .. } => "noted",
            Self::Digest { .. } => "digest",
            Self::Sent { .. } => "sent",
            Self::Received { .. } => "received",
            Self::Delivered { .. } => "delivered",
            Self::Truth { .. } => "truth",
            Self::Unit { .. } => "unit",
            Self::Table { .. } => "table",
            Self::Rolled(_) => "rolled",
            Self::Overrode { .. } => "overrode",
            Self::Closed => "closed",
            Self::Turn => "turn",
            Self::Excused { .. } => "excused",
            Self::Recalled { .. } => "recalled",
            Self::Over { .. } => "over",
            Self::Late => "late",
            Self::Resigned => "resigned",
            Self::Ended { .. } => "ended",
            Self::Stock { .. } => "stock",
        }
    }
}

/// Something that is sent to chosen readers.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Message {
    Ruling { text: String },
    Briefing { text: String },
    Sighting { units: Vec<UnitReport> },
    Vanishing { units: Vec<UnitReport> },
    File { name: String, hash: Digest },
}

#[derive(Clone, Debug, Serialize)]
pub struct Rolled {
    pub is_secret: bool,
    /// Open rolls and secret ones are numbered apart.
    pub roll: u32,
    pub question: String,
    pub dice: String,
    pub table: Option<String>,
    pub rows: Vec<Row>,
    pub fall: RollResult,
    pub outcome: Option<String>,
}

/// A unit as it was, and as each side believed it to be.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct UnitReview {
    pub truth: UnitReport,
    pub beliefs: Vec<Belief>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Belief {
    /// A side, or where its players were shown different things, one of them.
    pub held_by: String,
    /// `None` if they knew nothing of it.
    pub unit: Option<UnitReport>,
    pub is_true: bool,
}

impl Recorded for Passage {
    fn ruling(&self) -> Option<String> {
        let roll = |is_secret: bool, roll| format!("{}roll {roll}", if is_secret { "secret " } else { "" });
        match &self.what {
            PassageKind::Rolled(it) => {
                let outcome = it.outcome.iter().map(|outcome| format!(" {}", quote(outcome))).collect::<String>();
                Some(format!("{} makes {}{outcome}", roll(it.is_secret, it.roll), it.fall.total))
            }
            PassageKind::Overrode { is_secret, roll: n, was, .. } => {
                Some(format!("{} is overridden and was {}", roll(*is_secret, *n), quote(was)))
            }
            PassageKind::Turn => Some(format!("turn {} begins", self.turn)),
            _ => None,
        }
    }
}
