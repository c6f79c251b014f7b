//! Limits on the size of a battle, and a parser for a number within limits.

use std::ops::RangeInclusive;

use nom::Parser;
use nom::sequence::preceded;

use crate::notation::lex::{self, Parsed};
use crate::reason::reason;

pub const MOST_TURNS: u8 = 40;

pub const MOST_FIGURES: u8 = 20;

/// Figures in a unit of foot.
pub const SCALES: RangeInclusive<u8> = 2..=MOST_FIGURES;

/// A number that must lie in `range`.
pub fn within<'a>(range: RangeInclusive<u8>) -> impl FnMut(&'a str) -> Parsed<'a, u8> {
    move |input| {
        let (rest, digits) = preceded(lex::gap, nom::character::complete::digit1).parse(input)?;
        match digits.parse().ok().filter(|number| range.contains(number)) {
            Some(number) => Ok((rest, number)),
            None => lex::refuse(input, reason!("range-bands.out_of_range", least = range.start(), most = range.end())),
        }
    }
}
