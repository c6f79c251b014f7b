//! The eight headings, and the four quarters about anything that faces one of them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::inches::Inches;
use super::point::{Offset, Point};
use crate::notation::lex::{self, Parsed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Heading {
    N,
    Ne,
    E,
    Se,
    S,
    Sw,
    W,
    Nw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hand {
    Left,
    Right,
}

impl Hand {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];
}

impl Heading {
    /// Clockwise.
    pub const ALL: [Self; 8] = [Self::N, Self::Ne, Self::E, Self::Se, Self::S, Self::Sw, Self::W, Self::Nw];

    /// `NE`, `north-east` or `northeast`
    pub fn parse(input: &str) -> Parsed<'_, Self> {
        let (rest, word) = lex::name(input)?;
        // Every word of an order is tried.
        if !word.chars().all(|letter| "north-south-east-west".contains(letter.to_ascii_lowercase())) {
            return lex::no_match(input);
        }
        let spelt = [("-", ""), ("north", "n"), ("south", "s"), ("east", "e"), ("west", "w")];
        let letters = spelt.iter().fold(word.to_lowercase(), |word, (long, short)| word.replace(long, short));
        let found = Self::ALL.into_iter().find(|heading| heading.letters().eq_ignore_ascii_case(&letters));
        match found {
            Some(heading) => Ok((rest, heading)),
            None => lex::no_match(input),
        }
    }

    /// By 45 degrees.
    pub fn turned(self, hand: Hand) -> Self {
        Self::ALL[(self as usize + if hand == Hand::Right { 1 } else { 7 }) % 8]
    }

    pub fn reversed(self) -> Self {
        Self::ALL[(self as usize + 4) % 8]
    }

    /// How many turns of 45 degrees lie between the two, the shorter way round.
    pub fn turns_to(self, other: Self) -> i64 {
        let apart = (self as i64 - other as i64).abs();
        apart.min(8 - apart)
    }

    /// The nearest to the line from one point to another. No whole numbers lie midway between two.
    pub fn between(from: Point, to: Point) -> Option<Self> {
        let Offset { east, north } = from.offset_to(to);
        // The tangent of 22.5 degrees is root two less one.
        let leans = |this: i64, other: i64| (this.abs() + other.abs()).pow(2) > 2 * other * other;
        let way = (east.signum() * i64::from(leans(east, north)), north.signum() * i64::from(leans(north, east)));
        Self::ALL.into_iter().find(|heading| (heading.step().east, heading.step().north) == way)
    }

    fn letters(self) -> &'static str {
        ["N", "NE", "E", "SE", "S", "SW", "W", "NW"][self as usize]
    }

    pub(super) fn step(self) -> Offset {
        let (east, north) = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)][self as usize];
        Offset { east, north }
    }
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.letters())
    }
}

/// Ninety degrees, centred on the heading or square to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Quarter {
    Front,
    Rear,
    Left,
    Right,
}

impl Quarter {
    pub const ALL: [Self; 4] = [Self::Front, Self::Rear, Self::Left, Self::Right];
}

/// Where something stands, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pose {
    pub place: Point,
    pub heading: Heading,
}

impl Pose {
    /// A diagonal is rounded alike on both axes, so the new place is exactly on the heading.
    pub fn advanced(self, distance: Inches) -> Self {
        let Offset { east, north } = self.heading.step();
        let along = if east != 0 && north != 0 { distance.along_axis() } else { distance };
        Self { place: Point { x: self.place.x + along * east, y: self.place.y + along * north }, ..self }
    }

    pub fn turned(self, hand: Hand) -> Self {
        Self { heading: self.heading.turned(hand), ..self }
    }

    /// How far a point lies ahead, and how far to the left.
    pub fn ahead_and_left(self, point: Point) -> (Inches, Inches) {
        let step = self.heading.step();
        let offset = self.place.offset_to(point);
        let length = |sum| match step.dot(step) {
            1 => Inches::from_hundredths(sum),
            _ => Inches::from_hundredths(sum).along_axis(),
        };
        (length(step.dot(offset)), length(step.cross(offset)))
    }

    /// A point on the boundary of two quarters is in both.
    pub fn has_in(self, quarter: Quarter, point: Point) -> bool {
        let step = self.heading.step();
        let offset = self.place.offset_to(point);
        let front = step.dot(offset);
        let left = step.cross(offset);
        match quarter {
            Quarter::Front => front >= left.abs(),
            Quarter::Rear => -front >= left.abs(),
            Quarter::Left => left >= front.abs(),
            Quarter::Right => -left >= front.abs(),
        }
    }
}
