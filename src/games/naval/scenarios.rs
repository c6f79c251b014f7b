//! The built-in scenarios and rules, and how a player's own headers replace them.

use super::house_rules;
use crate::notation::Header;
use crate::reason::{Reason, reason};
use crate::rules::scenario_reader::{BuiltIn, Format};

const SCENARIOS: &[(&str, &str)] = &[
    ("patrol", include_str!("data/patrol.txt")),
    ("narrows", include_str!("data/narrows.txt")),
    ("raider", include_str!("data/raider.txt")),
    ("fleet", include_str!("data/fleet.txt")),
    ("1914", include_str!("data/1914.txt")),
    ("1942", include_str!("data/1942.txt")),
];

const SCENARIOS_OF_VERSION_1: &[(&str, &str)] = &[
    ("patrol", include_str!("data/patrol.txt")),
    ("narrows", include_str!("data/narrows.txt")),
    ("raider", include_str!("data/raider.txt")),
    ("fleet", include_str!("data/fleet.txt")),
];

/// They play alike, but version 1 has no house rules.
#[derive(Clone, Copy)]
pub enum Version {
    One,
    Two,
}

pub struct NavalFormat(pub Version);

impl Format for NavalFormat {
    fn built_in(&self) -> BuiltIn {
        BuiltIn(match self.0 {
            Version::One => SCENARIOS_OF_VERSION_1,
            Version::Two => SCENARIOS,
        })
    }

    fn forces_key(&self) -> &'static str {
        "Ship"
    }

    fn repeatable_keys(&self) -> Vec<&'static str> {
        vec!["Ship", "Shoal", "Land", "Class", "Guns", "Torpedo"]
    }

    fn defaults(&self) -> &'static str {
        match self.0 {
            Version::One => "",
            Version::Two => include_str!("data/usual.txt"),
        }
    }

    fn guide(&self) -> &'static str {
        match self.0 {
            Version::One => "",
            Version::Two => include_str!("data/guide.txt"),
        }
    }

    fn label(&self, header: &Header) -> String {
        house_rules::label(header)
    }

    fn order_matters(&self, key: &str) -> bool {
        key != "Class"
    }

    fn replaces(&self, header: &Header) -> Vec<String> {
        if house_rules::is_amendment(header) { Vec::new() } else { vec![self.label(header)] }
    }

    fn malformed(&self, key: &str) -> Reason {
        house_rules::malformed(key)
    }

    /// A built-in line can fail only for lack of room on the player's own sea.
    fn blame(&self, built_in: &Header, own: &[Header], reason: Reason) -> (usize, Reason) {
        match own.iter().position(|header| header.key == "Sea") {
            Some(index) => (index, reason!("naval.sea_too_small", key = built_in.key, line = built_in.value)),
            None => (0, reason),
        }
    }
}
