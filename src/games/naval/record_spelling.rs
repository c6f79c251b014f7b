//! The strict spelling of an order, as records hold it: its writer and its reader. Neither may ever change.

use std::fmt;

use super::class::Weapon;
use super::order::{Aim, Mount, Order, Step};
use super::ship::{Part, Preference};
use super::ship_name::Name;
use crate::rules::geometry::{Hand, Inches};

/// More than a turn and four single shots, with a move before and after each, could need.
pub const MOST_STEPS: usize = 16;

/// Takes exactly what an order displays as.
pub fn parse(text: &str) -> Option<Order> {
    let order = match text.strip_prefix("repair ") {
        Some(parts) => {
            let parts: Option<Vec<_>> = parts.split(", ").map(parse_part).collect();
            Order::Repair(Preference::starting_with(&parts?))
        }
        None => {
            let (ship, steps) = text.split_once(": ")?;
            Order::Activate { ship: Name::new(ship).ok()?, steps: parse_steps(steps)? }
        }
    };
    (order.to_string() == text).then_some(order)
}

fn parse_part(word: &str) -> Option<Part> {
    Preference::default().parts().into_iter().find(|part| part.to_string() == word)
}

fn parse_steps(text: &str) -> Option<Vec<Step>> {
    if text == "hold" {
        return Some(Vec::new());
    }
    let steps = text.split(", ").map(parse_step).collect::<Option<Vec<_>>>()?;
    (steps.len() <= MOST_STEPS).then_some(steps)
}

fn parse_step(text: &str) -> Option<Step> {
    let words: Vec<_> = text.split(' ').collect();
    Some(match words[..] {
        ["ahead", distance] => Step::Ahead(Inches::from_decimal(distance)?),
        ["port"] => Step::Turn(Hand::Left),
        ["starboard"] => Step::Turn(Hand::Right),
        ["torpedo", target] => Step::Torpedo(Name::new(target).ok()?),
        ["fire", target] => Step::Fire { target: Name::new(target).ok()?, mounts: Vec::new() },
        ["fire", target, "with", ref mounts @ ..] => {
            Step::Fire { target: Name::new(target).ok()?, mounts: parse_mounts(mounts)? }
        }
        _ => return None,
    })
}

/// Each is named once, in a fixed order.
fn parse_mounts(words: &[&str]) -> Option<Vec<Mount>> {
    let mount = |word: &&str| match *word {
        "forward" => Some(Mount::Forward),
        "aft" => Some(Mount::Aft),
        letter => Weapon::TURRETS.into_iter().find(|turret| turret.to_string() == letter).map(Mount::Turret),
    };
    let mounts = words.iter().map(mount).collect::<Option<Vec<_>>>()?;
    mounts.is_sorted_by(|one, next| one < next).then_some(mounts)
}

/// A few orders for a ship of this name.
pub fn sample_orders(name: &str) -> Vec<String> {
    vec![format!("{name}: ahead 4"), format!("{name}: hold")]
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Activate { ship, steps } if steps.is_empty() => write!(f, "{ship}: hold"),
            Self::Activate { ship, steps } => {
                write!(f, "{ship}: {}", steps.iter().map(Step::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Steer { ship, aim, distance, shots } => {
                write!(f, "{ship}: {aim}")?;
                distance.map(Step::Ahead).iter().chain(shots).try_for_each(|step| write!(f, ", {step}"))
            }
            Self::Repair(preference) => {
                write!(f, "repair {}", preference.parts().map(|part| part.to_string()).join(", "))
            }
        }
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Heading(heading) => write!(f, "steer {heading}"),
            Self::Close(other, None) => write!(f, "close with {other}"),
            Self::Close(other, Some(range)) => write!(f, "close with {other} to {range}"),
            Self::Follow(other) => write!(f, "follow {other}"),
            Self::Ram(other) => write!(f, "ram {other}"),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ahead(distance) => write!(f, "ahead {distance}"),
            Self::Turn(Hand::Left) => f.write_str("port"),
            Self::Turn(Hand::Right) => f.write_str("starboard"),
            Self::Fire { target, mounts } => {
                write!(f, "fire {target}{}", if mounts.is_empty() { "" } else { " with" })?;
                for mount in mounts {
                    write!(f, " {mount}")?;
                }
                Ok(())
            }
            Self::Torpedo(target) => write!(f, "torpedo {target}"),
        }
    }
}

impl fmt::Display for Mount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Forward => f.write_str("forward"),
            Self::Aft => f.write_str("aft"),
            Self::Turret(turret) => turret.fmt(f),
        }
    }
}
