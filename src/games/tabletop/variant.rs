//! The three variants (Junior General, Charge! and Hundred Years War), their versions, and the data that each has.

use serde::{Deserialize, Serialize};

use crate::rules::scenario_reader::BuiltIn;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Variant {
    JuniorGeneral,
    Charge,
    HundredYears,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Version {
    One,
    Two,
}

/// One version of one variant.
#[derive(Clone, Copy)]
pub struct RuleBook {
    pub variant: Variant,
    pub version: Version,
}

/// A variant's own page, and then the two that all share.
macro_rules! manual {
    ($name:literal) => {
        concat!(
            include_str!(concat!("../../../docs/rules/", $name, ".md")),
            "\n",
            include_str!("../../../docs/rules/tabletop.md"),
            "\n",
            include_str!("../../../docs/rules/tabletop-scenarios.md")
        )
    };
}

/// Some files of a version's data, one after another.
macro_rules! data {
    ($version:expr, $($file:literal),+) => {
        match $version {
            Version::One => concat!($(include_str!(concat!("data/version-1/", $file))),+),
            Version::Two => concat!($(include_str!(concat!("data/", $file))),+),
        }
    };
}

/// A variant's one scenario, in a version.
macro_rules! scenario {
    ($version:expr, $name:literal, $($file:literal),+) => {
        BuiltIn(match $version {
            Version::One => const { &[($name, data!(Version::One, $($file),+))] },
            Version::Two => const { &[($name, data!(Version::Two, $($file),+))] },
        })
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

    pub const fn in_version(self, version: Version) -> RuleBook {
        RuleBook { variant: self, version }
    }

    pub const fn is_simultaneous(self) -> bool {
        matches!(self, Self::HundredYears)
    }

    /// Of one unit.
    pub fn greatest_strength(self) -> u16 {
        if self == Self::JuniorGeneral { 12 } else { 100 }
    }
}

impl RuleBook {
    pub fn house_tables(self) -> &'static str {
        match self.variant {
            Variant::JuniorGeneral => data!(self.version, "junior-general.txt"),
            Variant::Charge => data!(self.version, "charge.txt"),
            Variant::HundredYears => data!(self.version, "hundred-years.txt"),
        }
    }

    pub fn scenarios(self) -> BuiltIn {
        match self.variant {
            Variant::JuniorGeneral => {
                scenario!(self.version, "second-sawmill", "sawmill-ground.txt", "second-sawmill.txt")
            }
            Variant::Charge => scenario!(self.version, "sawmill", "sawmill-ground.txt", "sawmill.txt"),
            Variant::HundredYears => scenario!(self.version, "green-fields", "green-fields.txt"),
        }
    }
}
