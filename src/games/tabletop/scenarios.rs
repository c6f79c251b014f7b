//! How a player's own headers replace the built-in scenarios and tables, and a challenge's options.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::{opt, peek, value};
use nom::sequence::{preceded, terminated};

use super::table_reader::{self, Row};
use super::terrain::Terrain;
use super::variant::{RuleBook, Variant};
use crate::notation::lex::{self, Parsed, any_word, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::headers::has;
use crate::rules::scenario_reader::{self, BuiltIn, Format};

const MOST_TURNS: u32 = 50;

impl Format for RuleBook {
    fn built_in(&self) -> BuiltIn {
        self.scenarios()
    }

    fn forces_key(&self) -> &'static str {
        "Unit"
    }

    fn repeatable_keys(&self) -> Vec<&'static str> {
        [&Terrain::KEYS[..], &table_reader::KEYS, &["Unit", "Survivors", "Objective", "Deploy", "Command"]].concat()
    }

    fn tables(&self, own: &[Header]) -> &'static str {
        if has(own, "Tables") { "" } else { self.house_tables() }
    }

    fn guide(&self) -> &'static str {
        include_str!("data/guide.txt")
    }

    /// A line replaces all of its key, but a row of the tables only the like row.
    fn label(&self, header: &Header) -> String {
        if !table_reader::KEYS.contains(&header.key.as_str()) {
            return header.key.clone();
        }
        Row::read(*self, header).map(|row| format!("{:?}", row.label)).unwrap_or_default()
    }

    fn malformed(&self, key: &str) -> Reason {
        reason!("tabletop.header_shape", key)
    }

    /// Any of the player's lines may be the cause, so the built-in one is quoted.
    fn blame(&self, built_in: &Header, _own: &[Header], reason: Reason) -> (usize, Reason) {
        (0, reason!("tabletop.upsets", line = built_in.to_string()).because(reason))
    }
}

/// The headers that a record pins, besides those `given` with the challenge.
pub fn terms(book: RuleBook, options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    let repeated = |key: &str| reason!("tabletop.repeated_option", key);
    let chosen =
        scenario_reader::read_options(options, |input| option(book, input), || unknown_option(book, ""), repeated)?;
    let pinned = scenario_reader::complete(&book, options, chosen, given)?;
    let mut terms = pinned.chosen;
    // Every row is written out.
    if !has(given, "Tables") {
        terms.push(Header::new("Tables", "own"));
    }
    terms.extend(pinned.inherited);
    Ok(terms)
}

fn option(book: RuleBook, input: &str) -> Parsed<'_, Vec<Header>> {
    let limit = alt((
        preceded((word("turns"), opt(one_of(":="))), turns),
        preceded(peek(lex::number), terminated(turns, word("turns"))),
    ));
    let named = |input| match lex::name(input)? {
        (rest, name) if book.scenarios().file(name).is_ok() => Ok((rest, vec![Header::new("Scenario", name)])),
        (rest, name) if book.variant == Variant::HundredYears && word("morale")(name).is_ok() => {
            Ok((rest, vec![Header::new("Morale", "yes")]))
        }
        (_, name) => lex::refuse(input, unknown_option(book, name)),
    };
    let limit = limit.map(|turns| vec![Header::new("Turns", turns)]);
    let open = value(vec![Header::new("Orders", "open")], word("open orders"));
    alt((value(Vec::new(), any_word(&["scenario", "the", "with"])), open, limit, named)).parse(input)
}

fn unknown_option(book: RuleBook, at: &str) -> Reason {
    let known = book.scenarios().names();
    let has_morale = book.variant == Variant::HundredYears;
    reason!("tabletop.unknown_option", likely = closest_match(at, known.clone()), known, has_morale)
}

pub fn turns(input: &str) -> Parsed<'_, u32> {
    match lex::number(input) {
        Ok((rest, turns @ 1..=MOST_TURNS)) => Ok((rest, turns)),
        _ => lex::refuse(input, reason!("tabletop.how_many_turns", most = MOST_TURNS)),
    }
}
