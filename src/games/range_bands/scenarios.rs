//! The built-in scenarios and tables, how a player's own headers replace them, and a challenge's options.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{peek, value};
use nom::sequence::{preceded, terminated};

use super::limits::{MOST_TURNS, SCALES, within};
use super::table_reader::{self, Row};
use crate::notation::lex::{self, Parsed, any_word, expect, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::scenario_reader::{self, BuiltIn, Format};
use crate::rules::seat::Colour;

const DEFAULTS: &str = include_str!("data/defaults.txt");
const HOUSE_TABLES: &str = include_str!("data/tables.txt");
pub const SCENARIOS: BuiltIn = BuiltIn(&[
    ("post", include_str!("data/post.txt")),
    ("square", include_str!("data/square.txt")),
    ("rearguard", include_str!("data/rearguard.txt")),
    ("ambush", include_str!("data/ambush.txt")),
    ("sangars", include_str!("data/sangars.txt")),
]);

const SCENARIOS_OF_VERSION_1: BuiltIn = BuiltIn(&[
    ("post", include_str!("data/post.txt")),
    ("square", include_str!("data/version-1/square.txt")),
    ("rearguard", include_str!("data/rearguard.txt")),
    ("ambush", include_str!("data/version-1/ambush.txt")),
    ("sangars", include_str!("data/version-1/sangars.txt")),
]);

/// The versions differ only in their built-in scenarios.
pub enum RangeBandsFormat {
    Version1,
    Version2,
}

impl Format for RangeBandsFormat {
    fn built_in(&self) -> BuiltIn {
        match self {
            Self::Version1 => SCENARIOS_OF_VERSION_1,
            Self::Version2 => SCENARIOS,
        }
    }

    fn forces_key(&self) -> &'static str {
        "Unit"
    }

    fn repeatable_keys(&self) -> Vec<&'static str> {
        [&["Unit", "Orders", "Place"], &table_reader::KEYS[..]].concat()
    }

    fn defaults(&self) -> &'static str {
        DEFAULTS
    }

    fn tables(&self, own: &[Header]) -> &'static str {
        let has_own_tables = own.iter().any(|header| header.key == "Tables" && word("own")(&header.value).is_ok());
        if has_own_tables { "" } else { HOUSE_TABLES }
    }

    /// A side's units are replaced together, and so are its orders; a table is replaced row by row.
    fn label(&self, header: &Header) -> String {
        match (header.key.as_str(), Colour::parse(&header.value)) {
            ("Unit" | "Orders", Ok((_, side))) => format!("{} {side}", header.key),
            (key, _) if table_reader::KEYS.contains(&key) => {
                Row::read(header).map(|row| row.label()).unwrap_or_default()
            }
            (key, _) => key.to_owned(),
        }
    }

    fn replaces(&self, header: &Header) -> Vec<String> {
        let mut labels = vec![self.label(header)];
        // A scenario's orders are for its own units.
        if header.key == "Unit" {
            labels.push(self.label(&Header::new("Orders", &header.value)));
        }
        labels
    }

    fn malformed(&self, key: &str) -> Reason {
        reason!("range-bands.header_shape", key)
    }

    /// A built-in line can fail only for want of the tables, or because of the scenario that was named.
    fn blame(&self, _built_in: &Header, own: &[Header], reason: Reason) -> (usize, Reason) {
        let index = ["Tables", "Scenario"].iter().find_map(|key| own.iter().position(|header| header.key == *key));
        (index.unwrap_or(0), reason)
    }
}

/// The headers that a record pins, besides those `given` with the challenge.
pub fn terms(format: &RangeBandsFormat, options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    let repeated = |key: &str| reason!("range-bands.repeated_option", key);
    let chosen = scenario_reader::read_options(options, option, || unknown_option(""), repeated)?;
    let pinned = scenario_reader::complete(format, options, chosen, given)?;
    let mut terms = [pinned.chosen, pinned.inherited].concat();
    // Every row is now written out.
    for header in terms.iter_mut().filter(|header| header.key == "Tables") {
        header.value = "own".to_owned();
    }
    Ok(terms)
}

pub fn are_house_tables(rows: &[Row]) -> bool {
    let house = Header::all_in(HOUSE_TABLES);
    house.len() == rows.len() && house.iter().all(|header| Row::read(header).is_ok_and(|row| rows.contains(&row)))
}

fn option(input: &str) -> Parsed<'_, Vec<Header>> {
    let numbered = |name, key, range| {
        let number = expect(within(range), move || reason!("range-bands.option_number", name));
        preceded(word(name), number).map(move |number| vec![Header::new(key, number)])
    };
    let named = |input| match lex::name(input)? {
        (rest, name) if SCENARIOS.file(name).is_ok() => Ok((rest, vec![Header::new("Scenario", name)])),
        (_, name) => lex::refuse(input, unknown_option(name)),
    };
    alt((
        value(vec![Header::new("Play", "auto")], word("auto")),
        value(vec![Header::new("Sequence", "cards"), Header::new("Casualties", "cards")], word("cards")),
        value(Vec::new(), any_word(&["scenario", "the", "with"])),
        numbered("scale", "Scale", SCALES),
        numbered("turns", "Turns", 1..=MOST_TURNS),
        preceded(peek((lex::number, word("turns"))), terminated(within(1..=MOST_TURNS), word("turns")))
            .map(|turns| vec![Header::new("Turns", turns)]),
        named,
    ))
    .parse(input)
}

fn unknown_option(at: &str) -> Reason {
    let likely = closest_match(at, SCENARIOS.names().into_iter().chain(["auto", "cards", "scale", "turns"]));
    reason!("range-bands.unknown_option", likely, known = SCENARIOS.names())
}
