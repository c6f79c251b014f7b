//! A commander's orders. `N` is how they name things: by a word as written, or by its place in the battle.

use std::convert::Infallible;

use serde::{Deserialize, Serialize};

use super::troops::Formation;
use super::variant::Version;
use crate::rules::geometry::{Hand, Heading, Inches, Point};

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
    AdvanceToPoint(Point),
    /// To one side of a place.
    Edge(Heading, N),
    /// Until it is so near. With nothing named, to the nearest enemy.
    Close(Inches, Option<N>),
    Follow(N),
    /// To follow, and to charge whoever comes near the friend.
    Support(N),
    /// To keep level with a friend, on one hand of it.
    FormOn(Hand, N),
    Deploy(Site<N>),
}

/// Where a unit is put before the battle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Site<N> {
    Point(Point),
    In(N),
    /// `None` is the centre.
    Wing(Option<Hand>),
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

impl<N> Task<N> {
    pub fn is_charge(&self) -> bool {
        matches!(self, Self::Charge(_) | Self::Flank(_))
    }

    /// The version of the rules that first had it.
    pub fn since(&self) -> Version {
        match self {
            Self::Form(Formation::Square)
            | Self::AdvanceToPoint(_)
            | Self::Edge(..)
            | Self::Close(..)
            | Self::Follow(_)
            | Self::Support(_)
            | Self::FormOn(..)
            | Self::Deploy(_) => Version::Two,
            _ => Version::One,
        }
    }
}

impl<N> Command<N> {
    pub fn task(&self) -> Option<&Task<N>> {
        match self {
            Self::Task(task) => Some(task),
            Self::Hold | Self::Aim(_) => None,
        }
    }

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
                Task::AdvanceToPoint(point) => Task::AdvanceToPoint(*point),
                Task::Edge(side, name) => Task::Edge(*side, rename(name)?),
                Task::Close(distance, name) => Task::Close(*distance, name.as_ref().map(rename).transpose()?),
                Task::Follow(name) => Task::Follow(rename(name)?),
                Task::Support(name) => Task::Support(rename(name)?),
                Task::FormOn(hand, name) => Task::FormOn(*hand, rename(name)?),
                Task::Deploy(Site::Point(point)) => Task::Deploy(Site::Point(*point)),
                Task::Deploy(Site::In(name)) => Task::Deploy(Site::In(rename(name)?)),
                Task::Deploy(Site::Wing(hand)) => Task::Deploy(Site::Wing(*hand)),
            }),
        })
    }
}
