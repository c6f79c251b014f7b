//! The `name` command: `name commander Sir Bors`, `name army "The Host of Logres"`, `name c3 Sir Kay`

use std::fmt;

use nom::Parser;
use nom::combinator::{opt, rest};
use nom::sequence::terminated;

use crate::notation::lex::{self, Parsed, any_word, word};
use crate::notation::order_or_prose::Reading;
use crate::notation::text;
use crate::reason::reason;

const LONGEST: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Naming {
    pub target: NameTarget,
    /// One line, with no mail address in it: records are published.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NameTarget {
    Commander,
    Army,
    /// By its square, or its own name; in lower case.
    Piece(String),
}

impl Naming {
    pub fn parse(input: &str) -> Parsed<'_, Self> {
        let (input, _) = (word("name"), opt(any_word(&["my", "the", "our"]))).parse(input)?;
        Self::parse_bare(input)
    }

    /// Without the word `name`, as a record has it.
    pub fn parse_bare(input: &str) -> Parsed<'_, Self> {
        let (at, called) = terminated(lex::name, lex::gap).parse(input)?;
        let target = match &*called.to_lowercase() {
            "commander" | "me" => NameTarget::Commander,
            "army" | "fleet" | "force" => NameTarget::Army,
            piece => NameTarget::Piece(piece.to_owned()),
        };
        // "Name your price" is prose.
        let has_capital = |words: &str| words.split(' ').next().is_some_and(|word| word.contains(char::is_uppercase));
        let is_meant = match target {
            NameTarget::Piece(_) => {
                called.contains(|c: char| c.is_ascii_digit())
                    || (has_capital(called) && at.contains(|c: char| c.is_uppercase() || c.is_ascii_digit()))
            }
            _ => called.len() > 2 || has_capital(at),
        };
        let (left, name) = match at.chars().next() {
            Some('"') => lex::quoted(at)?,
            first if is_meant || first == Some('\u{201c}') => {
                let unquoted =
                    |words: &str| words.trim_end_matches(['.', '!']).trim_matches(['\u{201c}', '\u{201d}']).to_owned();
                rest.map(unquoted).parse(at)?
            }
            _ => return lex::no_match(input),
        };
        let name = text::one_line(&text::clean(&name));
        if !called.is_ascii() {
            return lex::refuse(input, reason!("notation.name_whom"));
        }
        if name.is_empty() {
            return lex::refuse(input, reason!("notation.name_what"));
        }
        if name.contains('@') {
            return lex::refuse(at, reason!("notation.name_is_address"));
        }
        if name.chars().count() > LONGEST {
            return lex::refuse(at, reason!("notation.name_too_long", most = LONGEST));
        }
        Ok((left, Self { target, name }))
    }

    pub fn read(text: &str) -> Reading<Self> {
        lex::read(text, Self::parse)
    }
}

/// Without the word `name`.
impl fmt::Display for Naming {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let target = match &self.target {
            NameTarget::Commander => "commander",
            NameTarget::Army => "army",
            NameTarget::Piece(piece) => piece,
        };
        write!(f, "{target} {}", text::quote(&self.name))
    }
}
