//! A commander's orders. `N` is how they name things: by a word as written, or by its place in the battle.

use std::convert::Infallible;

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
    pub fn map_names<M>(&self, rename: impl Fn(&N) -> M) -> Command<M> {
        let Ok(command) = self.try_map_names(|name| Ok::<_, Infallible>(rename(name)));
        command
    }

    pub fn try_map_names<M, E>(&self, rename: impl Fn(&N) -> Result<M, E>) -> Result<Command<M>, E> {
        Ok(match self {
            Self::Hold => Command::Hold,
            Self::Aim(Aim::AtWill) => Command::Aim(Aim::AtWill),
            Self::Aim(Aim::Withheld) => Command::Aim(Aim::Withheld),
            Self::Aim(Aim::At(name)) => Command::Aim(Aim::At(rename(name)?)),
            Self::Task(task) => Command::Task(match task {
                Task::Advance(name) => Task::Advance(name.as_ref().map(rename).transpose()?),
                Task::Charge(name) => Task::Charge(name.as_ref().map(rename).transpose()?),
                Task::Flank(name) => Task::Flank(rename(name)?),
                Task::Join(name) => Task::Join(rename(name)?),
                Task::Face(name) => Task::Face(rename(name)?),
                Task::March(course, distance) => Task::March(*course, *distance),
                Task::Front(heading) => Task::Front(*heading),
                Task::Wheel(hand, turns) => Task::Wheel(*hand, *turns),
                Task::AboutFace => Task::AboutFace,
                Task::Form(formation) => Task::Form(*formation),
            }),
        })
    }
}
