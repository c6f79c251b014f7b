//! The commands that are about a person and not a game: his mail, addresses, leave and time zone.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while_m_n;
use nom::combinator::{map_opt, opt, peek, value};
use nom::sequence::{preceded, terminated};

use super::time_control::days;
use crate::notation::address::{Address, address};
use crate::notation::game_id::GameId;
use crate::notation::lex::{self, Parsed, any_word, end, word};
use crate::reason::reason;

#[derive(Clone, Debug, PartialEq)]
pub enum AccountCommand {
    Stop,
    Start,
    /// He will write and be written to there, or unless it `is_move` only write from there too.
    Address {
        new: Address,
        is_move: bool,
    },
    /// Stops his clocks for so many days.
    Leave(u32),
    EndLeave,
    /// As he typed it.
    Zone(String),
    /// Takes a seat that he has been offered.
    TakeOver(GameId),
}

impl AccountCommand {
    pub(super) fn parse(input: &str) -> Parsed<'_, Self> {
        let which = alt((address, preceded(end, |at| lex::refuse(at, reason!("notation.which_address")))));
        let change = (word("address"), opt(word("add")), which);
        let command = alt((
            value(Self::Stop, any_word(&["stop", "unsubscribe"])),
            value(Self::Start, word("start")),
            preceded((word("leave"), opt(word("for"))), leave).map(Self::Leave),
            value(Self::EndLeave, word("end leave")),
            preceded(any_word(&["zone", "timezone", "time zone"]), zone).map(Self::Zone),
            preceded(word("take over"), map_opt(lex::name, |id| id.parse().ok())).map(Self::TakeOver),
            change.map(|((), add, new)| Self::Address { new, is_move: add.is_none() }),
        ));
        terminated(command, peek(end)).parse(input)
    }
}

fn leave(input: &str) -> Parsed<'_, u32> {
    // "Leave 100 men at the ford" is prose.
    peek((opt(lex::number), opt(any_word(&["days", "day"])), end)).parse(input)?;
    lex::expect(days, || reason!("notation.how_much_leave"))(input)
}

fn zone(input: &str) -> Parsed<'_, String> {
    let name = take_while_m_n(2, 40, |c: char| c.is_ascii_alphanumeric() || "/_+-".contains(c));
    let name = alt((preceded(lex::gap, name), preceded(end, |at| lex::refuse(at, reason!("notation.which_zone")))));
    name.map(str::to_owned).parse(input)
}

impl fmt::Display for AccountCommand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stop => f.write_str("stop"),
            Self::Start => f.write_str("start"),
            Self::Leave(days) => write!(f, "leave {days}"),
            Self::EndLeave => f.write_str("end leave"),
            Self::Zone(name) => write!(f, "zone {name}"),
            Self::TakeOver(game) => write!(f, "take over {game}"),
            Self::Address { new, is_move: true } => write!(f, "address {new}"),
            Self::Address { new, is_move: false } => write!(f, "address add {new}"),
        }
    }
}
