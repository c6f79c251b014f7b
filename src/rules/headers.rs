//! Parsers and checks for single headers that several games have, such as `First:` and `Place:`.

use nom::Parser;
use nom::combinator::peek;
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use super::HeaderError;
use super::geometry::{Point, Polygon};
use super::seat::Colour;
use crate::notation::lex::{self, ParseFailure, Parsed, comma, expect};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, reason};

/// Hands over each header in turn. Only the `repeatable` keys may be given twice.
pub fn take_each(
    headers: &[Header],
    repeatable: &[&str],
    mut take: impl FnMut(&Header) -> Result<(), InputError>,
) -> Result<(), HeaderError> {
    for (index, header @ Header { key, value }) in headers.iter().enumerate() {
        if !repeatable.contains(&key.as_str()) && headers[..index].iter().any(|earlier| earlier.key == *key) {
            return Err(HeaderError { index, error: InputError::of(value, reason!("file.repeated_header", key)) });
        }
        take(header).map_err(|error| HeaderError { index, error })?;
    }
    Ok(())
}

/// A value such as `black`.
pub fn colour(value: &str) -> Result<Colour, InputError> {
    lex::read(value, Colour::parse).required(value, || reason!("table.which_colour"))
}

/// A value such as `white foot c3 d3`. The parser of the `rest` must give its own reasons.
pub fn colour_and<'a, T>(
    value: &'a str,
    rest: impl Parser<&'a str, Output = T, Error = ParseFailure<'a>>,
) -> Result<(Colour, T), InputError> {
    lex::read(value, (terminated(Colour::parse, comma), rest)).required(value, || reason!("table.which_colour"))
}

/// Reads all of a header's value. Whatever has no better reason is refused with `malformed`.
pub fn read_whole<'a, T>(
    text: &'a str,
    mut parser: impl FnMut(&'a str) -> Parsed<'a, T>,
    malformed: impl Fn() -> Reason,
) -> Result<T, InputError> {
    let all = |input| {
        let (rest, read) = parser(input)?;
        let (rest, ()) = expect(peek(lex::end), &malformed)(rest)?;
        Ok((rest, read))
    };
    lex::read(text, all).required(text, &malformed)
}

/// `10 24, 20 24, 15 30`, to the end of the value. `corner` refuses one that is off the table.
pub fn outline<'a>(
    input: &'a str,
    corner: impl Parser<&'a str, Output = Point, Error = ParseFailure<'a>>,
) -> Parsed<'a, Polygon> {
    const MOST_CORNERS: usize = 16;
    let malformed = || reason!("table.which_corners");
    let (rest, mut corners) = expect(many1(preceded(comma, corner)), malformed)(input)?;
    let (rest, ()) = expect(peek(lex::end), malformed)(comma(rest)?.0)?;
    // Some people close an outline by giving its first corner again.
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    if !(3..=MOST_CORNERS).contains(&corners.len()) {
        return lex::refuse(input, reason!("table.how_many_corners", count = corners.len(), most = MOST_CORNERS));
    }
    match Polygon::new(corners) {
        Some(polygon) => Ok((rest, polygon)),
        None => lex::refuse(input, reason!("table.tangled_outline")),
    }
}

pub fn has(headers: &[Header], key: &str) -> bool {
    headers.iter().any(|header| header.key == key)
}

/// A challenge's `options` have settled these keys, so the headers `given` with it must not.
pub fn chosen_once<'a>(
    options: &str,
    keys: impl IntoIterator<Item = &'a str>,
    given: &[Header],
) -> Result<(), InputError> {
    match keys.into_iter().find(|key| has(given, key)) {
        Some(key) => Err(InputError::of(options, reason!("table.chosen_twice", key))),
        None => Ok(()),
    }
}
