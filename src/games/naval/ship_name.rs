//! A ship's name. It heads a line as a seat or a header key does, so it must be like neither.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::house_rules;
use crate::notation::lex::{self, Parsed, word};
use crate::reason::{Reason, reason};
use crate::rules::reserved_names;

const SHORTEST: usize = 3;
const LONGEST: usize = 20;
const LONGEST_IN_VERSION_1: usize = 12;

// These lists are part of version 1: an old record may use any other word for a ship.

/// The words of an order, the keys of this game's headers, and two commands.
const RESERVED: &str = "\
    ahead astern forward fore aft move steam sail port starboard stbd left right turn fire shoot torpedo torpedoes \
    launch hold stay stop pass repair repairs turret turrets gun guns with then and all inch inches full half hms at \
    on reverse slow abx aby axy bxy abxy \
    scenario turns first ship shoal land \
    resigns offer";

/// What stands beside the words of an order when they are only part of a sentence.
const OF_PROSE: &str = "of is it me my we the you your his her him its our them their this that was were will has had \
                        are for away again back when now first please just cease open not can must should \
                        good nice great shot shots hit";

/// Kept with a capital at the head of each part, so that any spelling of it compares equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name(String);

impl Name {
    pub fn new(word: &str) -> Result<Self, Reason> {
        if !reserved_names::is_well_formed(word, SHORTEST..=LONGEST) {
            return Err(reason!("naval.bad_name", at = word, shortest = SHORTEST, longest = LONGEST));
        }
        let at = reserved_names::first_word(word);
        if is_reserved(at) {
            return Err(reason!("naval.reserved_name", at));
        }
        let mut name = word.to_ascii_lowercase();
        for start in word.match_indices('-').map(|(at, _)| at + 1).chain([0]) {
            if let Some(initial) = name.get_mut(start..=start) {
                initial.make_ascii_uppercase();
            }
        }
        Ok(Self(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Whether a word could not be a name even if it were better spelt.
pub fn is_common(word: &str) -> bool {
    word.len() < SHORTEST || is_reserved(word)
}

pub fn is_of_prose(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_punctuation());
    reserved_names::is_among(OF_PROSE, word)
}

fn is_reserved(word: &str) -> bool {
    reserved_names::is_among(RESERVED, word)
        || reserved_names::is_among(OF_PROSE, word)
        || reserved_names::is_reserved_in_version_1(word)
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn ship_name(input: &str) -> Parsed<'_, Name> {
    let (rest, word) = lex::name(input)?;
    match Name::new(word) {
        Ok(name) => Ok((rest, name)),
        Err(reason) => lex::refuse(input, reason),
    }
}

pub fn name_in_version_1(input: &str) -> Parsed<'_, Name> {
    let (_, at) = lex::name(input)?;
    if reserved_names::is_well_formed(at, SHORTEST..=LONGEST_IN_VERSION_1) {
        return ship_name(input);
    }
    lex::refuse(input, reason!("naval.bad_name", at, shortest = SHORTEST, longest = LONGEST_IN_VERSION_1))
}

/// `Prince of Wales` or `HMS St. Vincent`, up to her place. Her orders have hyphens between the words.
pub fn name_in_scenario(input: &str) -> Parsed<'_, Name> {
    let input = word("hms")(input).map_or(input, |(rest, ())| rest);
    let (mut rest, first) = lex::name(input)?;
    let mut words = vec![first];
    // With no capital, the first word is likelier to be a part of her class.
    while first.starts_with(char::is_uppercase)
        && word("at")(rest).is_err()
        && let Ok((after, next)) = lex::name(rest.trim_start_matches(['.', '\'', '\u{2019}']))
        && (next.starts_with(char::is_alphabetic) || word("at")(after).is_ok())
    {
        words.push(next);
        rest = after;
    }
    let at = words.join("-");
    if house_rules::KEYS.iter().any(|key| key.eq_ignore_ascii_case(&at)) {
        return lex::refuse(input, reason!("naval.reserved_name", at));
    }
    match Name::new(&at) {
        Ok(name) => Ok((rest, name)),
        Err(reason) => lex::refuse(input, reason),
    }
}
