//! The commands that need somebody else's consent: a pause, a takeback, a correction and a substitute.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{peek, value};
use nom::sequence::{preceded, terminated};

use super::correction::Correction;
use crate::notation::address::{Address, address};
use crate::notation::lex::{self, Parsed, any_word, end, word};
use crate::reason::reason;

#[derive(Clone, Debug, PartialEq)]
pub enum ConsentCommand {
    Pause,
    Takeback,
    Correct(Correction),
    Replace { old: ReplacedPlayer, new: Address },
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReplacedPlayer {
    Me,
    Opponent,
    Player(Address),
}

impl ConsentCommand {
    pub(super) fn parse(input: &str) -> Parsed<'_, Self> {
        let whom = alt((
            address.map(ReplacedPlayer::Player),
            value(ReplacedPlayer::Me, word("me")),
            value(ReplacedPlayer::Opponent, any_word(&["opponent", "my opponent"])),
        ));
        let with = lex::expect(preceded(any_word(&["with", "by"]), address), || reason!("notation.replace_with"));
        let command = alt((
            value(Self::Pause, word("pause")),
            value(Self::Takeback, any_word(&["takeback", "take back"])),
            Correction::parse.map(Self::Correct),
            preceded(word("replace"), (whom, with)).map(|(old, new)| Self::Replace { old, new }),
        ));
        terminated(command, peek(end)).parse(input)
    }
}

impl fmt::Display for ConsentCommand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pause => f.write_str("pause"),
            Self::Takeback => f.write_str("takeback"),
            Self::Correct(correction) => write!(f, "correct: {correction}"),
            Self::Replace { old: ReplacedPlayer::Me, new } => write!(f, "replace me with {new}"),
            Self::Replace { old: ReplacedPlayer::Opponent, new } => write!(f, "replace opponent with {new}"),
            Self::Replace { old: ReplacedPlayer::Player(old), new } => write!(f, "replace {old} with {new}"),
        }
    }
}
