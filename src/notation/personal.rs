//! The commands that are about a person, and not about a game.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, peek, value};
use nom::sequence::{preceded, terminated};

use super::Address;
use super::command::address;
use super::lex::{self, Parsed, any_word, end, word};
use crate::reason::reason;

#[derive(Clone, Debug, PartialEq)]
pub enum Personal {
    Stop,
    Start,
    /// He will write and be written to there, or unless it `is_move` only write from there too.
    Address {
        new: Address,
        is_move: bool,
    },
}

impl Personal {
    pub(super) fn parse(input: &str) -> Parsed<'_, Self> {
        let which = alt((address, preceded(end, |at| lex::refuse(at, reason!("notation.which_address")))));
        let change = (word("address"), opt(word("add")), which);
        let command = alt((
            value(Self::Stop, any_word(&["stop", "unsubscribe"])),
            value(Self::Start, word("start")),
            change.map(|((), add, new)| Self::Address { new, is_move: add.is_none() }),
        ));
        terminated(command, peek(end)).parse(input)
    }
}

impl fmt::Display for Personal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stop => f.write_str("stop"),
            Self::Start => f.write_str("start"),
            Self::Address { new, is_move: true } => write!(f, "address {new}"),
            Self::Address { new, is_move: false } => write!(f, "address add {new}"),
        }
    }
}
