//! The options of a challenge to the built-in opponent: its level, and hints.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{map_opt, opt, value};
use nom::sequence::preceded;
use serde::{Deserialize, Serialize};

use crate::notation::address::address;
use crate::notation::lex::{self, Parsed, any_word, word};

/// How well the judge's own player plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Easy,
    #[default]
    Medium,
    Hard,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BotOptions {
    pub level: Level,
    /// `None` leaves it to whether this is a first game.
    pub hints: Option<bool>,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }
}

impl BotOptions {
    /// The word that stands in place of an address.
    pub(super) fn opponent(input: &str) -> Parsed<'_, Self> {
        if address(input).is_ok() {
            return lex::no_match(input);
        }
        value(Self::default(), any_word(&["judge", "the judge"])).parse(input)
    }

    /// Itself, with one more option.
    pub(super) fn option(self, input: &str) -> Parsed<'_, Self> {
        let level = preceded(opt(word("level")), map_opt(lex::name, |name| name.parse().ok()));
        let hints = alt((
            value(false, any_word(&["no hints", "with no hints", "without hints"])),
            value(true, any_word(&["hints", "with hints"])),
        ));
        let option = alt((level.map(|level| Self { level, ..self }), hints.map(|on| Self { hints: Some(on), ..self })));
        preceded(lex::comma, option).parse(input)
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let level = Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(text));
        level.ok_or("the levels are easy, medium and hard")
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for BotOptions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let hints = match self.hints {
            Some(true) => " hints",
            Some(false) => " no hints",
            None => "",
        };
        write!(f, "{}{hints}", self.level)
    }
}
