//! One side's order for a turn.

use serde::{Deserialize, Serialize};

use super::ground::{Band, Zone};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Order {
    /// With no postings, the side deploys as its picture shows.
    pub deploy: bool,
    pub postings: Vec<Posting>,
    pub commands: Vec<(Who, Command)>,
    pub carry_on: Option<CarryOn>,
}

/// Where a unit deploys. A zone with no number takes all of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Posting {
    pub unit: String,
    pub places: Vec<(Option<u8>, Zone)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Who {
    All,
    Zone(Zone),
    /// By name or letter, in lower case.
    Unit(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Stance(Stance),
    /// `None` is the nearest enemy.
    FireAt(Option<String>),
    Shift {
        from: Option<Zone>,
        to: Zone,
    },
}

/// A standing order, with the band at which it halts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stance {
    Discretion,
    Hold,
    Advance(Option<Band>),
    Retreat(Option<Band>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CarryOn {
    Once,
    Turns(u8),
    ToEnd,
}

impl Order {
    pub fn carrying_on(how_long: CarryOn) -> Self {
        Self { carry_on: Some(how_long), ..Self::default() }
    }

    pub fn single(who: Who, command: Command) -> Self {
        Self { commands: vec![(who, command)], ..Self::default() }
    }
}

impl Who {
    /// The more particular of two commands is the one that a unit obeys.
    pub fn precedence(&self) -> u8 {
        match self {
            Self::All => 0,
            Self::Zone(_) => 1,
            Self::Unit(_) => 2,
        }
    }
}
