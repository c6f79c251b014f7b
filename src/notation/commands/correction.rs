//! A correction, which changes the position outside the rules: `correct: move c3 to c6`.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, u16 as figures};
use nom::combinator::{not, opt, peek, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};

use crate::notation::lex::{self, Parsed, any_word, end, expect, gap, word};
use crate::notation::order_or_prose::Reading;
use crate::reason::reason;

/// Pieces and places are in small letters, and are for the game to understand.
#[derive(Clone, Debug, PartialEq)]
pub enum Correction {
    Move { piece: String, to: String },
    Remove { piece: String },
    Restore { piece: String, at: Option<String>, strength: Option<u16> },
    Strength { piece: String, strength: u16 },
    EndTurn,
}

impl Correction {
    pub fn read(text: &str) -> Reading<Self> {
        lex::read(text, Self::parse)
    }

    /// With no colon, "correct me if I am wrong" is prose.
    pub(super) fn parse(input: &str) -> Parsed<'_, Self> {
        let (input, ()) = any_word(&["correct", "correction"])(input)?;
        let whole = || terminated(Self::parse_bare, peek(end));
        match (gap, char(':')).parse(input) {
            Ok((rest, _)) => expect(whole(), || reason!("correction.unread"))(rest),
            Err(_) => whole().parse(input),
        }
    }

    /// What follows the word `correct`, as a record has it.
    pub fn parse_bare(input: &str) -> Parsed<'_, Self> {
        let place = || preceded(any_word(&["to", "at", "on"]), words);
        let strength = || preceded(gap, figures);
        let with = preceded((word("with"), opt(word("strength"))), strength());
        let is = (word("strength"), opt(any_word(&["to", "is"])));
        alt((
            value(Self::EndTurn, (word("end"), opt(word("the")), word("turn"))),
            preceded(word("move"), (words, place())).map(|(piece, to)| Self::Move { piece, to }),
            preceded(word("remove"), words).map(|piece| Self::Remove { piece }),
            preceded(word("restore"), (words, opt(place()), opt(with))).map(|(piece, at, strength)| Self::Restore {
                piece,
                at,
                strength,
            }),
            (preceded(opt(word("set")), words), preceded(is, strength()))
                .map(|(piece, strength)| Self::Strength { piece, strength }),
        ))
        .parse(input)
    }
}

/// As far as the next word of the correction's own. Commas and brackets are left out.
fn words(input: &str) -> Parsed<'_, String> {
    let between = take_while1(|c| matches!(c, ' ' | ',' | '(' | ')'));
    let own_word = alt((any_word(&["to", "at", "on", "with", "strength"]), end));
    let one = preceded(not(own_word), take_while1(|c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '.')));
    let listed = terminated(many1(preceded((gap, opt(between), opt(word("the")), gap), one)), opt(char(')')));
    listed.map(|words: Vec<&str>| words.join(" ").trim_end_matches('.').to_ascii_lowercase()).parse(input)
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Move { piece, to } => write!(f, "move {piece} to {to}"),
            Self::Remove { piece } => write!(f, "remove {piece}"),
            Self::Restore { piece, at, strength } => {
                write!(f, "restore {piece}")?;
                at.iter().try_for_each(|at| write!(f, " at {at}"))?;
                strength.iter().try_for_each(|strength| write!(f, " with {strength}"))
            }
            Self::Strength { piece, strength } => write!(f, "{piece} strength {strength}"),
            Self::EndTurn => f.write_str("end turn"),
        }
    }
}
