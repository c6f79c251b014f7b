//! The words for a ship's turrets and parts, in an order or on a `Ship:` line.
//!
//! Records pin those lines as they were written, so whatever is read here must always be read the same.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;

use super::class::Weapon;
use super::ship::Part;
use crate::notation::lex::{self, Parsed, any_word, word};

pub fn turret_word(input: &str) -> Parsed<'_, ()> {
    any_word(&["turrets", "turret", "guns", "gun"])(input)
}

/// One word of turret letters, from the bow. `Bay` and `Abby` are not.
pub fn turrets(input: &str) -> Parsed<'_, Vec<Weapon>> {
    let (rest, letters) = lex::name(input)?;
    let letters = letters.to_ascii_uppercase();
    let named: Vec<_> = Weapon::TURRETS.into_iter().filter(|turret| letters.contains(&turret.to_string())).collect();
    if named.iter().map(Weapon::to_string).collect::<String>() == letters {
        Ok((rest, named))
    } else {
        lex::no_match(input)
    }
}

pub fn part(input: &str) -> Parsed<'_, Part> {
    alt((
        value(Part::Waterline, any_word(&["waterline", "hull"])),
        value(Part::Bridge, word("bridge")),
        value(Part::Turret, alt((turret_word, any_word(&["tube", "tubes"])))),
        value(Part::Engine, any_word(&["engine room", "engine", "engines", "speed"])),
    ))
    .parse(input)
}
