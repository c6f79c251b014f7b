//! What the house rules of the games on squares have in common.

use std::ops::RangeInclusive;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::digit1;
use nom::sequence::preceded;

use crate::notation::lex::{self, Parsed, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, reason};
use crate::rules::HeaderError;

const SPELT: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// In digits, or a small one in words.
pub fn any_number(input: &str) -> Parsed<'_, u32> {
    let spelt = |input| {
        let found = (0..).zip(SPELT).find_map(|(number, name)| Some((word(name)(input).ok()?.0, number)));
        found.map_or_else(|| lex::no_match(input), Ok)
    };
    let digits = preceded(lex::gap, digit1).map(|digits: &str| digits.parse().unwrap_or(u32::MAX));
    alt((digits, spelt)).parse(input)
}

/// One that is past the limits is refused. `what` names it, by a phrase under `house_rules.figure`.
pub fn number_within<'a, T>(what: &'static str, limits: RangeInclusive<T>) -> impl FnMut(&'a str) -> Parsed<'a, T>
where
    T: TryFrom<u32> + PartialOrd + serde::Serialize,
{
    move |input| {
        let (rest, number) = any_number(input)?;
        match T::try_from(number).ok().filter(|number| limits.contains(number)) {
            Some(number) => Ok((rest, number)),
            None => lex::refuse(
                input,
                reason!("house_rules.out_of_range", what, least = limits.start(), most = limits.end()),
            ),
        }
    }
}

/// For a fault in several headers together. It is put at the last of those with one of the `keys`.
pub fn blame_last(headers: &[Header], keys: &[&str], reason: Reason) -> HeaderError {
    let index = headers.iter().rposition(|header| keys.contains(&header.key.as_str())).unwrap_or(0);
    let value = headers.get(index).map_or("", |header| &header.value);
    HeaderError { index, error: InputError::of(value, reason) }
}
