//! A commander's orders. `N` is how they name things: by a word as written, or by its place in the battle.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::troops::Formation;
use crate::rules::geometry::{Hand, Heading, Inches};

/// One side's orders for a turn. With no clauses, it changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Order(pub Vec<Clause>);

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// `None` is every unit that the order does not name.
    pub unit: Option<String>,
    /// With none, the unit keeps the orders that it has.
    pub commands: Vec<Command<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command<N> {
    Task(Task<N>),
    Hold,
    Aim(Aim<N>),
}

/// Something that takes part of a move, or many moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task<N> {
    /// With nothing named, on the nearest enemy.
    Advance(Option<N>),
    /// With no distance, until the table ends; or if backwards, for one move.
    March(Course, Option<Inches>),
    Charge(Option<N>),
    Flank(N),
    Join(N),
    Face(N),
    Front(Heading),
    /// By so many turns of 45 degrees.
    Wheel(Hand, u8),
    AboutFace,
    Form(Formation),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Course {
    Ahead,
    /// Without turning round.
    Back,
    Compass(Heading),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim<N> {
    AtWill,
    At(N),
    Withheld,
}

impl<N> Command<N> {
    pub fn renamed<M, E>(&self, rename: impl Fn(&N) -> Result<M, E>) -> Result<Command<M>, E> {
        Ok(match self {
            Self::Hold => Command::Hold,
            Self::Aim(Aim::AtWill) => Command::Aim(Aim::AtWill),
            Self::Aim(Aim::Withheld) => Command::Aim(Aim::Withheld),
            Self::Aim(Aim::At(it)) => Command::Aim(Aim::At(rename(it)?)),
            Self::Task(task) => Command::Task(match task {
                Task::Advance(it) => Task::Advance(it.as_ref().map(rename).transpose()?),
                Task::Charge(it) => Task::Charge(it.as_ref().map(rename).transpose()?),
                Task::Flank(it) => Task::Flank(rename(it)?),
                Task::Join(it) => Task::Join(rename(it)?),
                Task::Face(it) => Task::Face(rename(it)?),
                Task::March(course, distance) => Task::March(*course, *distance),
                Task::Front(heading) => Task::Front(*heading),
                Task::Wheel(hand, turns) => Task::Wheel(*hand, *turns),
                Task::AboutFace => Task::AboutFace,
                Task::Form(formation) => Task::Form(*formation),
            }),
        })
    }
}

pub fn compass(heading: Heading) -> &'static str {
    ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"][heading as usize]
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let clause = |it: &Clause| {
            let commands = if it.commands.is_empty() { "continue".into() } else { spelt(&it.commands) };
            format!("{}: {commands}", it.unit.as_deref().unwrap_or("all"))
        };
        match &self.0[..] {
            [] => f.write_str("continue"),
            clauses => f.write_str(&clauses.iter().map(clause).collect::<Vec<_>>().join(". ")),
        }
    }
}

pub fn spelt(commands: &[Command<String>]) -> String {
    commands.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Command<String> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let task = match self {
            Self::Hold => return f.write_str("hold"),
            Self::Aim(Aim::AtWill) => return f.write_str("fire at will"),
            Self::Aim(Aim::At(target)) => return write!(f, "fire at {target}"),
            Self::Aim(Aim::Withheld) => return f.write_str("hold fire"),
            Self::Task(task) => task,
        };
        match task {
            Task::Advance(None) => f.write_str("advance"),
            Task::Advance(Some(goal)) => write!(f, "advance to {goal}"),
            Task::March(course, distance) => {
                match course {
                    Course::Ahead => f.write_str("advance"),
                    Course::Back => f.write_str("retire"),
                    Course::Compass(heading) => write!(f, "advance {}", compass(*heading)),
                }?;
                distance.map_or(Ok(()), |distance| write!(f, " {distance}"))
            }
            Task::Charge(None) => f.write_str("charge"),
            Task::Charge(Some(target)) => write!(f, "charge {target}"),
            Task::Flank(target) => write!(f, "flank {target}"),
            Task::Join(friend) => write!(f, "join {friend}"),
            Task::Face(it) => write!(f, "face {it}"),
            Task::Front(heading) => write!(f, "face {}", compass(*heading)),
            Task::Wheel(hand, turns) => {
                write!(f, "wheel {}", if *hand == Hand::Left { "left" } else { "right" })?;
                if *turns > 1 { write!(f, " {}", 45 * u16::from(*turns)) } else { Ok(()) }
            }
            Task::AboutFace => f.write_str("about face"),
            Task::Form(Formation::Limbered) => f.write_str("limber"),
            Task::Form(Formation::Unlimbered) => f.write_str("unlimber"),
            Task::Form(formation) => write!(f, "form {}", formation.name()),
        }
    }
}
