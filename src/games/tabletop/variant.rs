//! The three variants (Junior General, Charge! and Hundred Years War), and the data that each has.

use serde::{Deserialize, Serialize};

use crate::rules::scenario_reader::BuiltIn;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Variant {
    JuniorGeneral,
    Charge,
    HundredYears,
}

/// A variant's own page, and then the one that all share.
macro_rules! manual {
    ($name:literal) => {
        concat!(
            include_str!(concat!("../../../docs/rules/", $name, ".md")),
            "\n",
            include_str!("../../../docs/rules/tabletop.md")
        )
    };
}

macro_rules! on_sawmill_ground {
    ($forces:literal) => {
        concat!(include_str!("data/sawmill-ground.txt"), include_str!($forces))
    };
}

impl Variant {
    pub const ALL: [Self; 3] = [Self::JuniorGeneral, Self::Charge, Self::HundredYears];

    pub const fn name(self) -> &'static str {
        ["junior-general", "charge", "hundred-years"][self as usize]
    }

    pub const fn manual(self) -> &'static str {
        [manual!("junior-general"), manual!("charge"), manual!("hundred-years")][self as usize]
    }

    pub const fn sample_options(self) -> &'static [&'static str] {
        match self {
            Self::JuniorGeneral => &["second-sawmill", "5 turns"],
            Self::Charge => &["sawmill", "5 turns"],
            Self::HundredYears => &["green-fields", "morale, 4 turns"],
        }
    }

    pub fn house_tables(self) -> &'static str {
        match self {
            Self::JuniorGeneral => include_str!("data/junior-general.txt"),
            Self::Charge => include_str!("data/charge.txt"),
            Self::HundredYears => include_str!("data/hundred-years.txt"),
        }
    }

    pub fn scenarios(self) -> BuiltIn {
        BuiltIn(match self {
            Self::JuniorGeneral => &[("second-sawmill", on_sawmill_ground!("data/second-sawmill.txt"))],
            Self::Charge => &[("sawmill", on_sawmill_ground!("data/sawmill.txt"))],
            Self::HundredYears => &[("green-fields", include_str!("data/green-fields.txt"))],
        })
    }

    pub const fn is_simultaneous(self) -> bool {
        matches!(self, Self::HundredYears)
    }

    /// Of one unit.
    pub fn greatest_strength(self) -> u16 {
        if self == Self::JuniorGeneral { 12 } else { 100 }
    }
}
