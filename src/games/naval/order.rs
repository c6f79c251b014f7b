//! An order, as it is read with no position to go by.

use super::class::Weapon;
use super::ship::Preference;
use super::ship_name::Name;
use crate::rules::geometry::{Hand, Heading, Inches};

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    /// With no steps, she holds.
    Activate {
        ship: Name,
        steps: Vec<Step>,
    },
    /// A move that the judge works out, and the shots at its end. No record has one.
    Steer {
        ship: Name,
        aim: Aim,
        distance: Option<Inches>,
        shots: Vec<Step>,
    },
    Repair(Preference),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Aim {
    Heading(Heading),
    /// To this range, or else as near as she can.
    Close(Name, Option<Inches>),
    Follow(Name),
    Ram(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Ahead(Inches),
    Turn(Hand),
    /// With no mounts named, every turret that bears and has no other work.
    Fire {
        target: Name,
        mounts: Vec<Mount>,
    },
    Torpedo(Name),
}

/// Turrets as a player names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mount {
    Forward,
    Aft,
    Turret(Weapon),
}

impl Mount {
    pub fn covers(self, weapon: Weapon) -> bool {
        match self {
            Self::Forward => matches!(weapon, Weapon::A | Weapon::B),
            Self::Aft => matches!(weapon, Weapon::X | Weapon::Y),
            Self::Turret(turret) => turret == weapon,
        }
    }
}

/// The whole distance that some steps order.
pub fn distance(steps: &[Step]) -> Inches {
    steps.iter().map(|step| if let Step::Ahead(distance) = step { *distance } else { Inches::ZERO }).sum()
}
