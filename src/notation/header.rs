//! `Key: value`, as orders files and records begin.

use std::fmt;

use nom::Parser;
use nom::character::complete::{char, space0};
use nom::sequence::terminated;
use serde::{Deserialize, Serialize};

use super::order_splitter::Cursor;
use super::{lex, text};

/// One setting of a game. The key is spelt as the rule set spells it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub key: String,
    pub value: String,
}

impl Header {
    pub fn new(key: &str, value: impl fmt::Display) -> Self {
        Self { key: key.to_owned(), value: value.to_string() }
    }

    /// The headers of a data file that is compiled in. Comments and blank lines are passed over.
    pub fn all_in(file: &str) -> Vec<Self> {
        let mut cursor = Cursor::new(file);
        let lines = std::iter::from_fn(|| (!cursor.is_done()).then(|| cursor.take_uncommented()));
        lines.filter_map(Self::split).map(|(key, value)| Self::new(key, text::one_line(value))).collect()
    }

    /// The key and the value, if the line has that shape.
    pub fn split(line: &str) -> Option<(&str, &str)> {
        let (value, key) = terminated(lex::name, (space0, char(':'), space0)).parse(line).ok()?;
        Some((key, value.trim_ascii_end()))
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.key, self.value)
    }
}
