//! The pieces of an article's body.

use serde::Serialize;

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Part {
    Paragraph {
        text: String,
    },
    /// These three are for a free game, whose story is in the players' own words.
    Heading {
        text: String,
    },
    Quote {
        text: String,
    },
    Item {
        text: String,
    },
    /// The position after the game's step of this index, which the timeline gives.
    Diagram {
        step: usize,
        caption: String,
    },
}

impl Part {
    pub fn diagram_step(&self) -> Option<usize> {
        match self {
            Self::Diagram { step, .. } => Some(*step),
            _ => None,
        }
    }
}
