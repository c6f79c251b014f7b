//! What a game says has happened, in the forms that the record and the reports take.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::combat_facts::Deed;
use super::seat::Colour;
use crate::dice::Die;

/// How much of what happens is worth keeping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Nothing,
    /// What the record states, and the luck.
    Rulings,
    /// Also all that a report needs.
    Story,
}

/// An event as the record states it, so that an audit can compare outcomes as well as faces.
pub trait Recorded {
    /// Plain ASCII with no `#` or `:`, fixed for ever by the version. `None` if the order says it all.
    fn ruling(&self) -> Option<String>;

    /// Its dice, as chances taken by one side or the other. Luck is reckoned from these.
    fn trials(&self) -> Vec<Trial> {
        Vec::new()
    }
}

/// Where a game puts what happens. Nobody reads it in a search, or when only the last position is wanted.
pub struct Events<E> {
    list: Vec<E>,
    is_wanted: bool,
}

impl<E> Events<E> {
    pub fn wanted() -> Self {
        Self { list: Vec::new(), is_wanted: true }
    }

    pub fn unwanted() -> Self {
        Self { list: Vec::new(), is_wanted: false }
    }

    pub fn is_wanted(&self) -> bool {
        self.is_wanted
    }

    pub fn push(&mut self, event: E) {
        self.push_with(|| event);
    }

    /// For an event that takes work to describe. `describe` may not be called, so it must throw no die.
    pub fn push_with(&mut self, describe: impl FnOnce() -> E) {
        if self.is_wanted {
            self.list.push(describe());
        }
    }

    pub fn into_vec(self) -> Vec<E> {
        self.list
    }
}

impl<E> Extend<E> for Events<E> {
    fn extend<I: IntoIterator<Item = E>>(&mut self, events: I) {
        events.into_iter().for_each(|event| self.push(event));
    }
}

/// One side's try at something that either comes off or does not.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub side: &'static str,
    /// Names the game's phrase `trial.WHAT`.
    pub what: &'static str,
    /// A die belongs to one trial at most.
    pub dice: Vec<Die>,
    /// The exact odds, given all that was thrown before.
    pub chances: u32,
    pub out_of: u32,
    /// Winning is always good for `side`.
    pub won: bool,
}

impl Trial {
    /// One die, which wins on any of the `winning` faces.
    pub fn of_die(side: Colour, what: &'static str, die: Die, winning: RangeInclusive<u16>) -> Self {
        let chances = (1..=die.sides).filter(|face| winning.contains(face)).count() as u32;
        Self {
            side: side.name(),
            what,
            dice: vec![die],
            chances,
            out_of: die.sides.into(),
            won: winning.contains(&die.face),
        }
    }
}

/// An event that means the same in every game that has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Milestone {
    Toss { first: &'static str },
    Deployment,
}

/// One of a game's own events, of which only its templates know the fields.
#[derive(Clone, Debug)]
pub struct GameEvent {
    /// As text, which takes a tenth of the room that a `Value` does.
    json: Box<str>,
    /// The same for those readers who are not to know it all while orders are hidden.
    veiled: Vec<(Option<&'static str>, Box<str>)>,
    pub milestone: Option<Milestone>,
}

impl GameEvent {
    pub(super) fn new<E: Serialize>(
        event: &E,
        veiled: &[(Option<&'static str>, E)],
        milestone: Option<Milestone>,
    ) -> Self {
        let json = |event: &E| serde_json::to_string(event).unwrap_or_default().into();
        Self { json: json(event), veiled: veiled.iter().map(|(side, event)| (*side, json(event))).collect(), milestone }
    }

    /// For a side, or with `None` the public, while orders are hidden.
    pub fn veiled_facts(&self, reader: Option<&str>) -> Value {
        let veiled = self.veiled.iter().find(|(side, _)| *side == reader);
        serde_json::from_str(veiled.map_or(&self.json, |(_, json)| json)).unwrap_or_default()
    }

    pub fn facts(&self) -> Value {
        serde_json::from_str(&self.json).unwrap_or_default()
    }

    /// The last part of its phrases' keys.
    pub fn name(&self) -> &str {
        #[derive(Deserialize)]
        struct Named<'a> {
            what: &'a str,
        }
        serde_json::from_str(&self.json).map_or("", |named: Named| named.what)
    }
}

/// What came of some orders, in as much [`Detail`] as was asked for.
#[derive(Default)]
pub struct Happened {
    pub rulings: Vec<String>,
    pub trials: Vec<Trial>,
    pub deeds: Vec<Deed>,
    pub events: Vec<GameEvent>,
}
