//! The built-in data, and how a player's own headers replace it.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{peek, value};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::setup::{MOST_TURNS, SCALES};
use super::tables::{self, Row, within};
use crate::notation::lex::{self, Parsed, any_word, comma, expect, word};
use crate::notation::{Header, InputError};
use crate::reason::{Reason, likeliest, reason};
use crate::rules::HeaderError;
use crate::rules::headers::{Scenarios, chosen_once, has, whole};
use crate::rules::seat::Colour;

const DEFAULTS: &str = include_str!("data/defaults.txt");
const HOUSE_TABLES: &str = include_str!("data/tables.txt");
pub const SCENARIOS: Scenarios = Scenarios(&[
    ("post", include_str!("data/post.txt")),
    ("square", include_str!("data/square.txt")),
    ("rearguard", include_str!("data/rearguard.txt")),
    ("ambush", include_str!("data/ambush.txt")),
    ("sangars", include_str!("data/sangars.txt")),
]);

/// Everything but `given`, written out so that no later change to the built-in data can touch the game.
pub fn of_challenge(options: &str, given: &[Header]) -> Result<Vec<Header>, InputError> {
    let mut terms =
        whole(options, |input| many0(preceded(comma, option)).parse(input), || unknown_option(""))?.concat();
    if let Some((_, again)) = terms.iter().enumerate().find(|(at, one)| has(&terms[..*at], &one.key)) {
        return Err(InputError::of(options, reason!("range-bands.repeated_option", key = again.key)));
    }
    chosen_once(options, terms.iter().map(|chosen| chosen.key.as_str()), given)?;
    // A fault in the challenger's own headers is for `set_up` to find, and to point at.
    let built_in = beneath(&[&terms, given].concat()).unwrap_or_default();
    terms.retain(|header| header.key != "Scenario");
    terms.extend(built_in);
    for header in terms.iter_mut().filter(|header| header.key == "Tables") {
        header.value = "own".to_owned();
    }
    Ok(terms)
}

/// The built-in headers that `own` leave standing.
pub fn beneath(own: &[Header]) -> Result<Vec<Header>, HeaderError> {
    let scenario = Header::all_in(SCENARIOS.beneath(own, "Unit")?);
    let mut headers = not_replaced(Header::all_in(DEFAULTS), &scenario);
    headers.extend(scenario);
    if !own.iter().any(|header| header.key == "Tables" && word("own")(&header.value).is_ok()) {
        headers.extend(Header::all_in(HOUSE_TABLES));
    }
    Ok(not_replaced(headers, own))
}

pub fn are_house_tables(rows: &[Row]) -> bool {
    let house = Header::all_in(HOUSE_TABLES);
    house.len() == rows.len() && house.iter().all(|header| Row::read(header).is_ok_and(|row| rows.contains(&row)))
}

fn not_replaced(mut headers: Vec<Header>, by: &[Header]) -> Vec<Header> {
    let mut replaced: Vec<_> = by.iter().map(label).collect();
    // A scenario's orders are for its own units.
    replaced
        .extend(by.iter().filter(|header| header.key == "Unit").map(|unit| label(&Header::new("Orders", &unit.value))));
    headers.retain(|header| !replaced.contains(&label(header)));
    headers
}

/// What a header settles: a setting, a row of a table, or a side's whole force.
fn label(header: &Header) -> String {
    match (header.key.as_str(), Colour::parse(&header.value)) {
        ("Unit" | "Orders", Ok((_, side))) => format!("{} {side}", header.key),
        (key, _) if tables::KEYS.contains(&key) => Row::read(header).map(|row| row.label()).unwrap_or_default(),
        (key, _) => key.to_owned(),
    }
}

fn option(input: &str) -> Parsed<'_, Vec<Header>> {
    let numbered = |name, key, range| {
        let number = expect(within(range), move || reason!("range-bands.option_number", name));
        preceded(word(name), number).map(move |number| vec![Header::new(key, number)])
    };
    let named = |input| match lex::name(input)? {
        (rest, name) if SCENARIOS.named(name).is_ok() => Ok((rest, vec![Header::new("Scenario", name)])),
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
    let likely = likeliest(at, SCENARIOS.names().into_iter().chain(["auto", "cards", "scale", "turns"]));
    reason!("range-bands.unknown_option", likely, known = SCENARIOS.names())
}
