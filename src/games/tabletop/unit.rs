//! A unit: what it is, where it stands, and what it has been told to do.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::commanders::Commander;
use super::order::{Aim, Task};
use super::terrain::Going;
use super::troops::{Arm, Drill, Formation, Quality, Troops};
use crate::dice::{DiceCall, Role};
use crate::rules::geometry::{Block, Inches, Point, Pose};
use crate::rules::seat::Colour;

/// A unit's index in the order of battle.
pub type UnitId = usize;

/// A whole move, in parts that every usual pace divides.
pub const MOVE: i64 = 4 * 720_720;

/// So many hundredths of a move.
pub fn of_a_move(hundredths: i64) -> i64 {
    MOVE * hundredths / 100
}

/// What names a unit in every event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnitTag {
    pub name: String,
    pub side: Colour,
    pub arm: Arm,
    /// Of each figure.
    pub worth: u16,
}

impl UnitTag {
    /// For dice that this unit throws.
    pub fn call(&self, purpose: &'static str, role: Role) -> DiceCall {
        DiceCall::new(purpose, role).by(self.side.name(), [&self.name])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It comes on in this turn, or if none is given, when the dice allow.
    Reserve(Option<u32>),
    Present,
    Destroyed,
    Fled,
}

/// Something that an order can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Object {
    Unit(UnitId),
    Place(usize),
}

impl Task<Object> {
    /// The friend from whom a unit with this task takes its place.
    pub fn leader(&self) -> Option<UnitId> {
        match *self {
            Self::Follow(Object::Unit(id)) | Self::Support(Object::Unit(id)) | Self::FormOn(_, Object::Unit(id)) => {
                Some(id)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub tag: UnitTag,
    pub troops: Arc<Troops>,
    pub quality: Quality,
    /// Whether it takes its orders from its side's second in command.
    pub is_seconds: bool,
    pub state: State,
    pub started: u16,
    /// Those who have fled are still counted here.
    pub strength: u16,
    /// The strength that its frontage answers to. It closes its ranks only when it is out of contact.
    pub drawn_up: u16,
    pub drill: Drill,
    pub pose: Pose,
    /// What it has still to do, in order.
    pub tasks: Vec<Task<Object>>,
    /// Where the first task ends, if that is a march of so many inches and it has begun.
    pub mark: Option<Point>,
    pub aim: Aim<Object>,
    /// The unit that a general rides with.
    pub escort: Option<UnitId>,
    /// It neither moves nor fires until this turn is over.
    pub rallies_until: u32,
    pub this_turn: ThisTurn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ThisTurn {
    /// Out of [`MOVE`].
    pub spent: i64,
    pub has_unlimbered: bool,
    /// Whether it has marched to charge, and whom.
    pub is_charging: bool,
    pub quarry: Option<UnitId>,
    pub has_lost: bool,
    pub has_retired: bool,
}

impl Unit {
    pub fn side(&self) -> Colour {
        self.tag.side
    }

    pub fn commander(&self) -> Commander {
        Commander { side: self.side(), is_second: self.is_seconds }
    }

    pub fn going(&self) -> Going {
        self.going_in(self.drill)
    }

    pub fn going_in(&self, drill: Drill) -> Going {
        Going { arm: self.tag.arm, is_marching: drill.formation.is_of_march() }
    }

    pub fn place(&self) -> Point {
        self.pose.place
    }

    pub fn formation(&self) -> Formation {
        self.drill.formation
    }

    pub fn is_general(&self) -> bool {
        self.tag.arm == Arm::General
    }

    /// Whether it is on the table, and takes room there.
    pub fn is_in_the_field(&self) -> bool {
        self.state == State::Present && !self.is_general()
    }

    pub fn is_gone(&self) -> bool {
        matches!(self.state, State::Destroyed | State::Fled)
    }

    /// Its figures that are on the table or still to come.
    pub fn remaining(&self) -> u16 {
        if self.is_gone() || self.is_general() { 0 } else { self.strength }
    }

    pub fn worth(&self) -> u32 {
        u32::from(self.remaining()) * u32::from(self.tag.worth)
    }

    pub fn block(&self) -> Block {
        self.block_in(self.drill, self.pose)
    }

    pub fn block_in(&self, drill: Drill, pose: Pose) -> Block {
        let files = drill.files(self.drawn_up);
        let ranks = self.drawn_up.div_ceil(files).max(1);
        Block { pose, frontage: self.troops.width * files.into(), depth: self.troops.depth * ranks.into() }
    }

    /// How far what is left of its move would take it in the open.
    pub fn reach_left(&self) -> Inches {
        Inches::from_hundredths(self.drill.pace.hundredths() * (MOVE - self.this_turn.spent) / MOVE)
    }

    /// Takes off so many figures, or as many as there are, and says how many that was.
    pub fn suffer(&mut self, casualties: u32) -> u16 {
        let fallen = casualties.min(self.remaining().into()) as u16;
        self.strength -= fallen;
        self.this_turn.has_lost |= fallen > 0;
        if self.strength == 0 {
            self.state = State::Destroyed;
        }
        fallen
    }
}
