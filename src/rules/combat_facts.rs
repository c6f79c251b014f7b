//! Any game's fighting in common terms. Reports are worked out from these, and know no game.
//!
//! Each `&str` here that is not a side names a phrase in the game's `words`.

use serde::Serialize;

use super::grid::Heading;
use super::seat::Colour;

/// A man, ship or body of troops that a report can follow.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Actor {
    pub side: &'static str,
    /// The same all through a game, and nobody else's.
    pub id: String,
    pub kind: &'static str,
    /// Whether `id` is a proper name. If not, he is one of many, and a single blow ends him.
    pub is_named: bool,
    /// For one who has no fellow in his army, such as a General.
    pub title: Option<&'static str>,
}

impl Actor {
    pub fn nameless(side: Colour, id: impl ToString, kind: &'static str) -> Self {
        Self { side: side.name(), id: id.to_string(), kind, is_named: false, title: None }
    }

    pub fn named(side: Colour, name: impl ToString, kind: &'static str) -> Self {
        Self { is_named: true, ..Self::nameless(side, name, kind) }
    }
}

/// A part of the field. `left`, `centre` and `right` are understood as such; a game may add others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Place {
    /// Whose ground it is, and from whose side it is named. `None` if it is nobody's.
    pub whose: Option<&'static str>,
    pub part: &'static str,
}

impl Place {
    pub fn of(side: Colour, part: &'static str) -> Self {
        Self { whose: Some(side.name()), part }
    }
}

/// One line of a roll call.
#[derive(Clone, Debug, PartialEq)]
pub struct RollCallEntry {
    pub actor: Actor,
    /// What an order would call it now: its square, or its name.
    pub at: String,
    /// As its own side would name it.
    pub place: Option<Place>,
    pub is_in_front: bool,
    /// Zero for one who is not counted among the forces.
    pub figures: u32,
    /// Its fighting value now. The difference between the sides' sums is the measure of advantage.
    pub worth: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    Move(Move),
    Blow(Blow),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub actor: Actor,
    pub heading: Heading,
    /// As the mover's side would name it.
    pub place: Option<Place>,
}

/// An attempt on one target, or a misfortune that befalls it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Blow {
    /// `None` for a mishap.
    pub by: Option<Actor>,
    pub target: Actor,
    pub manner: Manner,
    /// The weapon, or the sort of mishap.
    pub how: &'static str,
    pub place: Option<Place>,
    /// What set the odds, such as the range or the cover.
    pub setting: Option<&'static str>,
    pub tries: u32,
    pub hits: u32,
    /// Figures lost.
    pub fallen: u32,
    /// What the target's side lost by it, on the scale of [`RollCallEntry::worth`].
    pub worth: u32,
    /// Damage that a count of figures does not show.
    pub wounds: Vec<&'static str>,
    /// Whether that was the end of the target.
    pub is_final: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Manner {
    Missile,
    Melee,
    /// A defender's answer to the blow before.
    Riposte,
    /// A try for the whole game.
    Challenge,
    Mishap,
}

impl Blow {
    /// One try, which has failed unless more is said.
    pub fn new(by: Actor, manner: Manner, how: &'static str, target: Actor) -> Self {
        Self { by: Some(by), manner, tries: 1, ..Self::mishap(how, target) }
    }

    pub fn mishap(how: &'static str, target: Actor) -> Self {
        Self {
            by: None,
            target,
            manner: Manner::Mishap,
            how,
            place: None,
            setting: None,
            tries: 0,
            hits: 0,
            fallen: 0,
            worth: 0,
            wounds: Vec::new(),
            is_final: false,
        }
    }

    /// The same, and the end of a target of one figure.
    pub fn fatal(self, worth: u32) -> Self {
        Self { hits: self.hits.max(self.tries.min(1)), fallen: 1, worth, is_final: true, ..self }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Whether it did any harm.
    pub fn tells(&self) -> bool {
        self.worth > 0 || self.is_final
    }
}
