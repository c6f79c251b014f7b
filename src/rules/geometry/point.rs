//! A point on the table, and the offset from one to another.

use std::fmt;

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::opt;
use nom::sequence::{delimited, separated_pair};
use serde::{Deserialize, Serialize};

use super::inches::{Inches, Range};
use crate::notation::lex::{Parsed, gap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub x: Inches,
    pub y: Inches,
}

impl Point {
    /// `10 24.5`, `10,24.5` or `(10, 24.5)`
    pub fn parse(input: &str) -> Parsed<'_, Self> {
        let mark = |mark| opt((gap, char(mark)));
        let pair = separated_pair(Inches::parse, mark(','), Inches::parse);
        delimited(mark('('), pair, mark(')')).map(|(x, y)| Self { x, y }).parse(input)
    }

    pub fn range_to(self, other: Self) -> Range {
        let offset = self.offset_to(other);
        Range::from_square(offset.dot(offset))
    }

    /// The nearest of the sixteen points of the compass.
    pub fn bearing_to(self, other: Self) -> &'static str {
        const POINTS: [&str; 16] =
            ["N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"];
        /// Of 11.25, 33.75, 56.25 and 78.75 degrees, in millionths.
        const TANGENTS: [i64; 4] = [198_912, 668_179, 1_496_606, 5_027_339];
        let Offset { east, north } = self.offset_to(other);
        let off_meridian = TANGENTS.iter().filter(|tangent| east.abs() * 1_000_000 > north.abs() * **tangent).count();
        let off_north = if north < 0 { 8 - off_meridian } else { off_meridian };
        POINTS[if east < 0 { (16 - off_north) % 16 } else { off_north }]
    }

    /// So far along the straight line to `other`, and no further than it.
    pub fn towards(self, other: Self, distance: Inches) -> Self {
        let Offset { east, north } = self.offset_to(other);
        let whole = self.range_to(other).rounded_down();
        if distance >= whole {
            return other;
        }
        let part = |offset| Inches::from_hundredths(offset * distance.hundredths() / whole.hundredths().max(1));
        Self { x: self.x + part(east), y: self.y + part(north) }
    }

    /// So far beyond this point, on the straight line from `other`.
    pub fn away_from(self, other: Self, distance: Inches) -> Self {
        let Offset { east, north } = other.offset_to(self);
        let whole = self.range_to(other).rounded_down().hundredths().max(1);
        let part = |offset| Inches::from_hundredths(offset * distance.hundredths() / whole);
        Self { x: self.x + part(east), y: self.y + part(north) }
    }

    pub(super) fn offset_to(self, other: Self) -> Offset {
        Offset { east: (other.x - self.x).hundredths(), north: (other.y - self.y).hundredths() }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.x, self.y)
    }
}

/// From one point to another, in hundredths of an inch.
#[derive(Clone, Copy)]
pub(super) struct Offset {
    pub east: i64,
    pub north: i64,
}

impl Offset {
    pub fn dot(self, other: Self) -> i64 {
        self.east * other.east + self.north * other.north
    }

    /// Positive when `other` lies to the left.
    pub fn cross(self, other: Self) -> i64 {
        self.east * other.north - self.north * other.east
    }
}
