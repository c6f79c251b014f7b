//! What surrounds an order in any game: `12. black: c3xc4 [4 2 1 3]`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{char, digit1, one_of, space0, space1, u16 as face};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::many0;
use nom::sequence::{delimited, terminated};

use super::lex::{self, Parsed};

#[derive(Debug, PartialEq)]
pub struct Clause<'a> {
    pub seat: Option<&'a str>,
    /// The order itself, for the rule set to read.
    pub body: &'a str,
    /// Dice thrown at a real table: the brackets as written, and the faces in them.
    pub faces: Option<(&'a str, Vec<u16>)>,
}

impl<'a> Clause<'a> {
    /// For where there is no game to name the seats: a seat is named for its side, and perhaps a rank. `Black-Watch` is none.
    pub fn may_be_seat(name: &str) -> bool {
        let is_among = |word: &str, words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        let (side, rank) = name.split_once('-').map_or((name, None), |(side, rank)| (side, Some(rank)));
        is_among(side, &["white", "black"]) && rank.is_none_or(|rank| is_among(rank, &["rear", "second"]))
    }

    pub fn read(text: &'a str, is_seat: impl Fn(&str) -> bool) -> Self {
        // Most orders have nothing round them.
        if text.starts_with(|c: char| c.is_ascii_alphabetic()) && !text.bytes().any(|byte| matches!(byte, b':' | b'['))
        {
            return Self { seat: None, body: text, faces: None };
        }
        let text = numbering(text).map_or(text, |(rest, _)| rest);
        let (text, seat) = match terminated(lex::name, (space0, char(':'), space0)).parse(text) {
            Ok((rest, name)) if is_seat(name) => (rest, Some(name)),
            _ => (text, None),
        };
        let bracketed = text.rfind('[').and_then(|at| Some((at, faces(&text[at..]).ok()?.1)));
        match bracketed {
            Some((at, faces)) => Self { seat, body: text[..at].trim_ascii_end(), faces: Some((&text[at..], faces)) },
            None => Self { seat, body: text, faces: None },
        }
    }
}

/// A turn number, or the bullet of a list.
fn numbering(input: &str) -> Parsed<'_, &str> {
    let stop = take_while1(|c| matches!(c, '.' | ')' | ':' | '\u{2026}'));
    // Black's move in a correspondence game: `1. ... c7-c5`.
    let dots = || recognize((alt((tag("..."), tag(". . ."), tag(".."), tag("\u{2026}"))), space0));
    let number = recognize((digit1, alt((recognize((stop, space0)), space1)), opt(dots())));
    alt((number, dots(), recognize((one_of("*-\u{2022}"), space1)))).parse(input)
}

fn faces(input: &str) -> Parsed<'_, Vec<u16>> {
    let between = || take_while(|c| matches!(c, ' ' | ','));
    let list = delimited((char('['), between()), many0(terminated(face, between())), char(']'));
    all_consuming(terminated(list, lex::end)).parse(input)
}
