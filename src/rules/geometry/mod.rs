//! A table measured in inches, in whole numbers only, so that every machine rules alike.
//!
//! East is `x` and north is `y`. Every test is exact, and the only rounding, that of a diagonal move,
//! is done on lengths and not on places. A position and its mirror image therefore always agree.

mod block;
mod heading;
mod inches;
mod route;
mod shape;
#[cfg(test)]
mod tests;

use std::fmt;

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::opt;
use nom::sequence::{delimited, separated_pair};
use serde::{Deserialize, Serialize};

pub use block::{Block, Octagon};
pub use heading::{Hand, Heading, Pose, Quarter};
pub use inches::{Inches, Range};
pub use route::{Maze, Way};
pub use shape::{Circle, Polygon, Segment};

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
        let (Offset { east, north }, whole) = (self.offset_to(other), self.range_to(other).rounded_down());
        if distance >= whole {
            return other;
        }
        let part = |offset| Inches::from_hundredths(offset * distance.hundredths() / whole.hundredths().max(1));
        Self { x: self.x + part(east), y: self.y + part(north) }
    }

    fn offset_to(self, other: Self) -> Offset {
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
struct Offset {
    east: i64,
    north: i64,
}

impl Offset {
    fn dot(self, other: Self) -> i64 {
        self.east * other.east + self.north * other.north
    }

    /// Positive when `other` lies to the left.
    fn cross(self, other: Self) -> i64 {
        self.east * other.north - self.north * other.east
    }
}
