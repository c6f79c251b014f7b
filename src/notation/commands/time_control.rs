//! How long the players have: the `clock` of a challenge.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, value};
use nom::sequence::preceded;
use serde::{Deserialize, Serialize};

use crate::notation::lex::{self, Parsed, any_word, expect, word};
use crate::reason::reason;

const MOST_DAYS: u32 = 90;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Timing {
    /// Time that is saved can be spent later.
    Bank {
        days: u32,
        increment: u32,
    },
    Turn {
        days: u32,
    },
    None,
}

impl Default for Timing {
    fn default() -> Self {
        Self::Bank { days: 10, increment: 3 }
    }
}

impl Timing {
    /// As an option of a challenge: `clock 10+3`, `clock 5 days a move`, `no clock`.
    pub(super) fn parse_option(input: &str) -> Parsed<'_, Self> {
        let chosen = preceded(word("clock"), expect(Self::parse, || reason!("notation.which_clock", most = MOST_DAYS)));
        preceded(lex::comma, alt((value(Self::None, word("no clock")), chosen))).parse(input)
    }

    pub fn parse(input: &str) -> Parsed<'_, Self> {
        let a_move = || opt((any_word(&["a", "per", "each"]), any_word(&["move", "turn"])));
        let plus = alt((value((), (lex::gap, char('+'))), word("plus")));
        let timed = (days, opt(preceded(plus, days)), a_move()).map(|(days, increment, _)| match increment {
            Some(increment) => Self::Bank { days, increment },
            None => Self::Turn { days },
        });
        alt((value(Self::None, word("none")), timed)).parse(input)
    }
}

/// `7`, or `7 days`.
pub(super) fn days(input: &str) -> Parsed<'_, u32> {
    let (rest, (days, _)) = (lex::number, opt(any_word(&["days", "day", "d"]))).parse(input)?;
    match days {
        1..=MOST_DAYS => Ok((rest, days)),
        _ => lex::refuse(input, reason!("notation.how_many_days", most = MOST_DAYS)),
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bank { days, increment } => write!(f, "{days}+{increment}"),
            Self::Turn { days } => write!(f, "{days} a move"),
            Self::None => f.write_str("none"),
        }
    }
}
