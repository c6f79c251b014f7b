//! What some dice are for, so that they can be asked for at a real table.

use std::ops::RangeInclusive;

use serde::Serialize;

/// Some dice that are thrown together, for one purpose.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DiceCall {
    /// Names the phrase `throwing.purpose.PURPOSE`.
    pub purpose: &'static str,
    pub role: Role,
    pub side: Option<&'static str>,
    /// The pieces or units that throw, and those that they throw against, as orders name them.
    pub who: Vec<String>,
    pub against: Vec<String>,
    pub count: usize,
    pub sides: u16,
    pub counts: Counts,
}

/// What the dice decide.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The losses of those that they are thrown against.
    Shot,
    /// The losses of both sides.
    Melee,
    /// The thrower's own losses.
    Save,
    /// Something that losses do not show.
    Test,
    /// Which man has fallen, or how. Few tables throw for it, and its highest face is the usual result.
    Lot,
}

/// What matters about the faces.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "what", content = "faces", rename_all = "snake_case")]
pub enum Counts {
    Faces,
    Total,
    /// How many show one of these.
    Successes(RangeInclusive<u16>),
}

impl DiceCall {
    /// One die of six sides, unless more is said.
    pub fn new(purpose: &'static str, role: Role) -> Self {
        let (who, against) = (Vec::new(), Vec::new());
        Self { purpose, role, side: None, who, against, count: 1, sides: 6, counts: Counts::Faces }
    }

    pub fn by(self, side: &'static str, who: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { side: Some(side), who: who.into_iter().map(|name| name.to_string()).collect(), ..self }
    }

    pub fn against(self, enemies: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { against: enemies.into_iter().map(|name| name.to_string()).collect(), ..self }
    }

    pub fn dice(self, count: usize, sides: u16) -> Self {
        Self { count, sides, ..self }
    }

    pub fn for_the_total(self) -> Self {
        Self { counts: Counts::Total, ..self }
    }

    pub fn needing(self, faces: RangeInclusive<u16>) -> Self {
        Self { counts: Counts::Successes(faces), ..self }
    }

    /// The toss for the first move, which White wins on a 1.
    pub fn toss() -> Self {
        Self::new("toss", Role::Test).dice(1, 2)
    }
}
