//! One side's order for a turn, and its canonical spelling.

use std::fmt;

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

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut clauses: Vec<_> = self.postings.iter().map(ToString::to_string).collect();
        match clauses.first_mut() {
            Some(first) => first.insert_str(0, "deploy "),
            None if self.deploy => clauses.push("deploy".to_owned()),
            None => {}
        }
        clauses.extend(self.commands.iter().map(|(who, command)| format!("{who} {command}")));
        clauses.extend(self.carry_on.map(|how_long| match how_long {
            CarryOn::Once => "continue".to_owned(),
            CarryOn::Turns(turns) => format!("continue {turns}"),
            CarryOn::ToEnd => "continue to end".to_owned(),
        }));
        f.write_str(&clauses.join(", "))
    }
}

impl fmt::Display for Posting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.unit)?;
        self.places.iter().try_for_each(|place| match place {
            (Some(figures), zone) => write!(f, " {figures} {zone}"),
            (None, zone) => write!(f, " {zone}"),
        })
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::Zone(zone) => zone.fmt(f),
            Self::Unit(name) => f.write_str(name),
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stance(stance) => stance.fmt(f),
            Self::FireAt(target) => write!(f, "fire at {}", target.as_deref().unwrap_or("will")),
            Self::Shift { from: Some(from), to } => write!(f, "shift {from} to {to}"),
            Self::Shift { from: None, to } => write!(f, "shift {to}"),
        }
    }
}

impl fmt::Display for Stance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (verb, halt) = match self {
            Self::Discretion => ("at discretion", &None),
            Self::Hold => ("hold", &None),
            Self::Advance(halt) => ("advance", halt),
            Self::Retreat(halt) => ("retreat", halt),
        };
        f.write_str(verb)?;
        halt.map_or(Ok(()), |band| write!(f, " to {band}"))
    }
}
