//! The field: its zones and bands, works and rough ground.

use std::fmt;
use std::ops::{Index, IndexMut, RangeInclusive};

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{i8 as signed, satisfy};
use nom::combinator::{not, value};
use nom::sequence::delimited;
use serde::{Deserialize, Serialize};

use crate::notation::lex::{self, Parsed, any_word, word};
use crate::reason::{Reason, reason};

/// Counted outwards from the defenders' ring. The room for a withdrawal is below zero.
pub type Band = i8;

pub const HOME: Band = 0;
/// The works stand between this band and the next one in.
pub const BEFORE_WORKS: Band = 2;
pub const OUTERMOST: Band = 5;
pub const MELEE_RANGE: u8 = 1;

pub fn band(input: &str) -> Parsed<'_, Band> {
    delimited(lex::gap, signed, not(satisfy(char::is_alphanumeric))).parse(input)
}

/// As the defenders see them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Zone {
    Left,
    Centre,
    Right,
    Rear,
}

impl Zone {
    pub const ALL: [Self; 4] = [Self::Left, Self::Centre, Self::Right, Self::Rear];

    pub fn parse(input: &str) -> Parsed<'_, Self> {
        alt((
            value(Self::Left, word("left")),
            value(Self::Centre, any_word(&["centre", "center", "front"])),
            value(Self::Right, word("right")),
            value(Self::Rear, word("rear")),
        ))
        .parse(input)
    }

    /// Round the circle; with three zones the rear is simply missing.
    pub fn adjoins(self, other: Self) -> bool {
        (self as u8).abs_diff(other as u8) % 2 == 1
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["left", "centre", "right", "rear"][*self as usize])
    }
}

/// How many figures of one unit stand in each zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures([u8; 4]);

impl Figures {
    pub fn total(self) -> u8 {
        self.0.iter().sum()
    }

    pub fn zones(self) -> impl Iterator<Item = Zone> {
        Zone::ALL.into_iter().filter(move |zone| self[*zone] > 0)
    }
}

impl Index<Zone> for Figures {
    type Output = u8;

    fn index(&self, zone: Zone) -> &u8 {
        &self.0[zone as usize]
    }
}

impl IndexMut<Zone> for Figures {
    fn index_mut(&mut self, zone: Zone) -> &mut u8 {
        &mut self.0[zone as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    pub zones: Vec<Zone>,
    pub square: bool,
    pub works: Vec<Zone>,
    /// Low works give cover, but cost no turn to cross.
    pub low_works: bool,
    pub rough: Vec<Patch>,
    /// The attackers' band at the start.
    pub start: Band,
    pub withdrawal: Option<Withdrawal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub zones: Vec<Zone>,
    /// `None` for all of them.
    pub bands: Option<RangeInclusive<Band>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Withdrawal {
    pub last_band: Band,
    /// Whether the defenders may slip away from the last band.
    pub escape: bool,
}

impl Ground {
    pub fn innermost(&self) -> Band {
        self.withdrawal.map_or(HOME, |withdrawal| withdrawal.last_band)
    }

    pub fn allows_escape(&self) -> bool {
        self.withdrawal.is_some_and(|withdrawal| withdrawal.escape)
    }

    /// Each side leaves the last band to the other, so that neither can be passed.
    pub fn bands(&self, defending: bool) -> RangeInclusive<Band> {
        if defending { self.innermost()..=OUTERMOST - 1 } else { self.innermost() + 1..=OUTERMOST }
    }

    pub fn neighbours(&self, zone: Zone) -> impl Iterator<Item = Zone> {
        self.zones.iter().copied().filter(move |other| zone.adjoins(*other))
    }

    pub fn is_rough(&self, zone: Zone, band: Band) -> bool {
        let has_band = |patch: &Patch| patch.bands.as_ref().is_none_or(|bands| bands.contains(&band));
        self.rough.iter().any(|patch| patch.zones.contains(&zone) && has_band(patch))
    }

    pub fn require_zone(&self, at: Zone) -> Result<(), Reason> {
        if self.zones.contains(&at) { Ok(()) } else { Err(reason!("range-bands.no_rear", at)) }
    }
}

pub fn require_band(band: Band, bands: RangeInclusive<Band>) -> Result<(), Reason> {
    if bands.contains(&band) {
        return Ok(());
    }
    Err(reason!("range-bands.no_such_band", at = band.to_string(), least = bands.start(), most = bands.end()))
}
