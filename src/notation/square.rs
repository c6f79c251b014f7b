//! A square by its name, on a board of any size.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{satisfy, u8 as small_number};
use nom::combinator::{opt, value};
use nom::multi::many1;
use nom::sequence::preceded;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::lex::{self, Parsed};
use crate::reason::Reason;

/// Files and ranks count from 1. Squares sort by file, then rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    pub file: u8,
    pub rank: u8,
}

impl Square {
    pub const fn new(file: u8, rank: u8) -> Self {
        Self { file, rank }
    }

    pub fn parse(input: &str) -> Parsed<'_, Self> {
        let (rest, ((), letter, rank)) = (lex::gap, satisfy(|c| c.is_ascii_alphabetic()), small_number).parse(input)?;
        Ok((rest, Self::new(letter.to_ascii_lowercase() as u8 - b'a' + 1, rank)))
    }

    /// `c3 d3, e3 and f3`
    pub fn list(input: &str) -> Parsed<'_, Vec<Self>> {
        many1(preceded(lex::comma, Self::parse)).parse(input)
    }

    /// `c3-c4` or `c3xc4`: the two squares, and whether the sign was an attack's. `where_to` is the
    /// refusal for a move that stops short after its first square.
    pub fn pair(input: &str, where_to: impl FnOnce(Self) -> Reason) -> Parsed<'_, (Self, Self, bool)> {
        let (input, from) = Self::parse(input)?;
        let (input, sign) = opt(alt((value(true, lex::cross), value(false, lex::dash)))).parse(input)?;
        match Self::parse(input) {
            // A hash may begin "c3a4".
            Ok((rest, _)) if sign.is_none() && rest.starts_with(char::is_alphanumeric) => lex::no_match(input),
            Ok((rest, to)) => Ok((rest, (from, to, sign == Some(true)))),
            // "B12 is a vitamin" is prose.
            Err(_) if sign.is_none() && lex::end(input).is_err() => lex::no_match(input),
            Err(_) => lex::refuse(input, where_to(from)),
        }
    }

    /// Without `write!`, which would take a tenth of the time of `adjudicate --json`: that names every piece's square.
    fn name(self, buffer: &mut [u8; 4]) -> &str {
        buffer[0] = self.file_letter() as u8;
        let mut length = 1;
        for place in [100, 10, 1] {
            if self.rank >= place || place == 1 {
                buffer[length] = b'0' + self.rank / place % 10;
                length += 1;
            }
        }
        str::from_utf8(&buffer[..length]).unwrap_or_default()
    }

    pub fn file_letter(self) -> char {
        char::from(b'a' - 1 + self.file)
    }

    /// A diagonal step counts one.
    pub fn distance(self, other: Self) -> u8 {
        self.file.abs_diff(other.file).max(self.rank.abs_diff(other.rank))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name(&mut [0; 4]))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name(&mut [0; 4]))
    }
}

impl<'de> Deserialize<'de> for Square {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Self::parse(&String::deserialize(deserializer)?) {
            Ok(("", square)) => Ok(square),
            _ => Err(serde::de::Error::custom("expected a square such as c3")),
        }
    }
}
