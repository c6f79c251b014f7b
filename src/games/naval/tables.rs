//! The tables that house rules may change: the ranges of a weapon, and what a damage die does.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::rules::geometry::{Inches, Range};

/// The least face that hits, out to a range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub limit: Inches,
    pub needs: u16,
}

/// The nearest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ranges(pub Vec<Band>);

/// Which of a weapon's bands a shot was in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    Short,
    Medium,
    Long,
}

impl Ranges {
    pub fn needs(&self, range: Range) -> Option<u16> {
        self.0.iter().find(|band| range.is_within(band.limit)).map(|band| band.needs)
    }

    pub fn shortest(&self) -> Inches {
        self.0.first().map_or(Inches::ZERO, |band| band.limit)
    }

    pub fn longest(&self) -> Inches {
        self.0.last().map_or(Inches::ZERO, |band| band.limit)
    }

    pub fn reach(&self, range: Range) -> Reach {
        match self.0.iter().position(|band| range.is_within(band.limit)) {
            Some(0) => Reach::Short,
            Some(band) if band + 1 < self.0.len() => Reach::Medium,
            _ => Reach::Long,
        }
    }
}

/// What one damage die does. `Turret` takes in the torpedo tube.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Harm {
    Waterline,
    Bridge,
    Turret,
    Engine,
    /// She sinks at once.
    Magazine,
    Nothing,
}

impl Harm {
    pub fn name(self) -> &'static str {
        ["waterline", "bridge", "turret", "engine", "magazine", "nothing"][self as usize]
    }
}

/// For each face, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DamageTable(pub [Harm; 6]);

/// `1 waterline, 2-3 engine, 4-5 weapon, 6 bridge`
impl fmt::Display for DamageTable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut first = 1;
        for run in self.0.chunk_by(|one, next| one == next) {
            write!(f, "{}{first}", if first > 1 { ", " } else { "" })?;
            if run.len() > 1 {
                write!(f, "-{}", first + run.len() - 1)?;
            }
            write!(f, " {}", if run[0] == Harm::Turret { "weapon" } else { run[0].name() })?;
            first += run.len();
        }
        Ok(())
    }
}
