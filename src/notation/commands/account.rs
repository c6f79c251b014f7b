//! The commands that are about a person and not a game: his mail, addresses, leave and time zone.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while_m_n;
use nom::character::complete::{one_of, space0};
use nom::combinator::{map_opt, opt, peek, value, verify};
use nom::sequence::{preceded, terminated};

use super::time_control::days;
use crate::notation::address::{Address, address};
use crate::notation::game_id::GameId;
use crate::notation::lex::{self, Parsed, any_word, end, word};
use crate::notation::text::one_line;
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
    let name =
        take_while_m_n(2, 50, |c: char| c.is_alphanumeric() || lex::is_dash(c) || " /_+:.,()'\u{2019}".contains(c));
    let name = name.map(|name: &str| {
        one_line(name.trim_end_matches(['.', ',', ' ']).trim_end_matches(" please").trim_end_matches(','))
    });
    let name = preceded(lex::gap, verify(name, |name: &String| may_be_zone(name)));
    let none = preceded(end, |at| lex::refuse(at, reason!("notation.which_zone")));
    preceded(opt(preceded(space0, one_of(":="))), alt((name, none))).parse(input)
}

/// Several words must be written as a name, or have one that zones have: "Zone of control" is prose.
fn may_be_zone(name: &str) -> bool {
    const OF_ZONES: &str = "time standard daylight summer utc gmt us usa uk eastern western central pacific mountain \
        atlantic european australian new los las san sao s\u{e3}o st saint hong buenos kuala mexico cape tel salt ho city \
        united south";
    const OF_SENTENCES: &str = "control is are was were has have will can and my your our it i you not out in on to";
    let words: Vec<_> = name.split([' ', ',', '(', ')']).filter(|word| !word.is_empty()).collect();
    let has_any = |list: &str| {
        let parts = words.iter().flat_map(|word| word.split(['/', '+', '-']));
        parts.map(|part| part.replace('.', "").to_lowercase()).any(|part| list.split(' ').any(|listed| listed == part))
    };
    let is_capitalised = |word: &str| word.starts_with(char::is_uppercase) && word.len() > 1;
    match words[..] {
        [word] => word.len() > 1,
        [first, .., last] if words.len() <= 5 && !has_any(OF_SENTENCES) && !first.eq_ignore_ascii_case("of") => {
            has_any(OF_ZONES) || (is_capitalised(first) && is_capitalised(last))
        }
        _ => false,
    }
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
