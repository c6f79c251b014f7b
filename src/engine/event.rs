//! Everything that can happen in a game, as reports read it.

use serde_json::{Value, json};

use crate::free::Passage;
use crate::notation::Correction;
use crate::rules::{GameEvent, Milestone};

#[derive(Clone, Debug)]
pub enum Event {
    /// Under a judged game's own rules.
    Game(GameEvent),
    /// In a free game.
    Passage(Box<Passage>),
    /// The throw that gives the challenger his side.
    Lot {
        face: u16,
        side: String,
        sides: Vec<String>,
    },
    /// A sealed order is in, and others are still wanted.
    Sealed {
        side: String,
    },
    Resigned {
        side: String,
    },
    OfferedDraw {
        side: String,
    },
    AcceptedDraw {
        side: String,
    },
    Forfeited {
        sides: Vec<String>,
    },
    TookBack {
        side: Option<String>,
        orders: usize,
    },
    /// The players have changed the position by agreement.
    Corrected(Correction),
    /// The game is over, and this is all that happened in it, secrets too.
    SecretsOpened {
        story: Vec<Event>,
    },
}

impl Event {
    /// The last part of its phrases' keys. Nothing else may be decided by it.
    pub fn phrase_name(&self) -> &str {
        match self {
            Self::Game(event) => event.name(),
            Self::Passage(passage) => passage.what.name(),
            Self::Lot { .. } => "lot",
            Self::Sealed { .. } => "sealed",
            Self::Resigned { .. } => "resigned",
            Self::OfferedDraw { .. } => "offered_draw",
            Self::AcceptedDraw { .. } => "accepted_draw",
            Self::Forfeited { .. } => "forfeited",
            Self::TookBack { .. } => "took_back",
            Self::Corrected(_) => "corrected",
            Self::SecretsOpened { .. } => "opened",
        }
    }

    /// The variables of its phrases.
    pub fn facts(&self) -> Value {
        match self {
            Self::Game(event) => event.facts(),
            Self::Passage(passage) => json!(passage),
            Self::Lot { face, side, sides } => {
                json!({"what": self.phrase_name(), "face": face, "side": side, "sides": sides})
            }
            Self::Sealed { side }
            | Self::Resigned { side }
            | Self::OfferedDraw { side }
            | Self::AcceptedDraw { side } => json!({"what": self.phrase_name(), "side": side}),
            Self::Forfeited { sides } => json!({"what": self.phrase_name(), "sides": sides}),
            Self::TookBack { side, orders } => json!({"what": self.phrase_name(), "side": side, "orders": orders}),
            Self::Corrected(correction) => json!({"what": self.phrase_name(), "correction": correction.to_string()}),
            Self::SecretsOpened { story } => {
                let story: Vec<_> = story.iter().map(Self::facts).collect();
                json!({"what": self.phrase_name(), "story": story})
            }
        }
    }

    pub fn milestone(&self) -> Option<Milestone> {
        if let Self::Game(event) = self { event.milestone } else { None }
    }

    pub fn passage(&self) -> Option<&Passage> {
        if let Self::Passage(passage) = self { Some(passage) } else { None }
    }
}
