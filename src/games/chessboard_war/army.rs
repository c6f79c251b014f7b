//! Armies: how many men, where they stand, and the ready-made arrays.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::field::{Kind, as_seen_by};
use crate::notation::Square;
use crate::rules::seat::Colour;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Strength {
    pub horse: u16,
    pub foot: u16,
    pub archer: u16,
}

impl Strength {
    pub const FULL: Self = Self { horse: 29, foot: 35, archer: 15 };
    pub const SKIRMISH: Self = Self { horse: 12, foot: 4, archer: 3 };

    /// The first arm of which there are more than `limit` allows.
    pub fn excess_over(self, limit: Self) -> Option<Kind> {
        Kind::ALL.into_iter().find(|kind| self[*kind] > limit[*kind])
    }
}

impl FromIterator<Kind> for Strength {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        let mut strength = Self::default();
        for kind in kinds {
            strength[kind] = strength[kind].saturating_add(1);
        }
        strength
    }
}

impl Index<Kind> for Strength {
    type Output = u16;

    fn index(&self, kind: Kind) -> &u16 {
        match kind {
            Kind::Horse => &self.horse,
            Kind::Foot => &self.foot,
            Kind::Archer => &self.archer,
        }
    }
}

impl IndexMut<Kind> for Strength {
    fn index_mut(&mut self, kind: Kind) -> &mut u16 {
        match kind {
            Kind::Horse => &mut self.horse,
            Kind::Foot => &mut self.foot,
            Kind::Archer => &mut self.archer,
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} horse, {} foot, {} archers", self.horse, self.foot, self.archer)
    }
}

/// Soldiers on their squares, as a deployment or a `Place:` header gives them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Muster {
    /// Stands in for the list of soldiers.
    pub array: Option<Array>,
    pub soldiers: Vec<(Kind, Square)>,
    pub general: Option<Square>,
}

impl Muster {
    pub fn of(array: Array) -> Self {
        Self { array: Some(array), ..Self::default() }
    }

    pub fn men(&self, side: Colour) -> impl Iterator<Item = (Kind, Square)> {
        self.array.into_iter().flat_map(move |array| array.men(side)).chain(self.soldiers.iter().copied())
    }
}

impl fmt::Display for Muster {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts: Vec<String> = self.array.iter().map(|array| array.name().to_owned()).collect();
        for kind in Kind::ALL {
            let mut squares: Vec<_> = self.soldiers.iter().filter(|man| man.0 == kind).map(|man| man.1).collect();
            squares.sort_unstable();
            if !squares.is_empty() {
                parts.push(squares.iter().fold(kind.to_string(), |list, square| format!("{list} {square}")));
            }
        }
        parts.extend(self.general.map(|square| format!("general {square}")));
        f.write_str(&parts.join(", "))
    }
}

/// A ready-made deployment. Records name these, so they are part of the rules' version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Array {
    Arthur,
    Modred,
    Skirmish,
}

impl Array {
    pub const ALL: [Self; 3] = [Self::Arthur, Self::Modred, Self::Skirmish];

    pub fn name(self) -> &'static str {
        match self {
            Self::Arthur => "arthur",
            Self::Modred => "modred",
            Self::Skirmish => "skirmish",
        }
    }

    /// As its owner sees it, front rank first.
    fn plan(self) -> [&'static str; 7] {
        match self {
            Self::Arthur => [
                "AA.AAAAAA.AAAAA.AA",
                "HH.FFF.FFFFF....HH",
                "HH.FFF.FFFFF....HH",
                "HH.FFF..........HH",
                "HH.FFF.HHHHH....HH",
                "HH.FFF..FFF.....HH",
                "HH....FFFKFFFF..HH",
            ],
            // Bath gives the right to both the horse and the archers, but his battle finds the
            // archers on the left.
            Self::Modred => [
                "AAAA..H..H..H.HHHH",
                "AAAAFFFFFFFFFFHHHH",
                "FFF.FFFFFFFFFFHHHH",
                ".FF.FFFFFFFFFFHHHH",
                ".......H...H..HHHH",
                "........AAA...HHHH",
                ".......AAKAA......",
            ],
            Self::Skirmish => [
                "...HHHHHH.HHHHHH..",
                "..................",
                "..................",
                ".......FF.FF......",
                "........AAA.......",
                "..................",
                ".........K........",
            ],
        }
    }

    fn men(self, side: Colour) -> impl Iterator<Item = (Kind, Square)> {
        self.plan().into_iter().rev().zip(1..).flat_map(move |(row, rank)| {
            let man = move |(letter, file)| Some((Kind::of_letter(letter)?, as_seen_by(side, Square::new(file, rank))));
            row.chars().zip(1..).filter_map(man)
        })
    }
}
