//! The small parsers from which every order is built.
//!
//! A nom `Error` means "this is not that kind of order", and in the end prose. Once a line is
//! plainly meant as an order, [`expect`] turns the next error into a `Failure` with a reason.

use nom::branch::alt;
use nom::bytes::complete::{take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, digit1, one_of, satisfy, space0, space1};
use nom::combinator::{eof, recognize, value};
use nom::error::{ErrorKind, ParseError};
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{Err, IResult, Offset, Parser};

use super::diagnostic::InputError;
use super::order_or_prose::Reading;
use crate::reason::{Reason, reason};

/// Where a parser stopped, and why if the text is to be refused.
#[derive(Debug, PartialEq)]
pub struct ParseFailure<'a> {
    at: &'a str,
    /// Boxed, for most failures have none and every parser hands them back.
    reason: Option<Box<Reason>>,
}

impl<'a> ParseError<&'a str> for ParseFailure<'a> {
    fn from_error_kind(at: &'a str, _: ErrorKind) -> Self {
        Self { at, reason: None }
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub type Parsed<'a, T> = IResult<&'a str, T, ParseFailure<'a>>;

/// Refuses the word at the head of `at`.
pub fn refuse<T>(at: &str, reason: Reason) -> Parsed<'_, T> {
    Err(Err::Failure(ParseFailure { at: at.trim_start_matches(' '), reason: Some(reason.into()) }))
}

/// Gives up quietly: the text may be something else.
pub fn no_match<T>(at: &str) -> Parsed<'_, T> {
    Err(Err::Error(ParseFailure { at, reason: None }))
}

/// What must come next, and what to say if it does not.
pub fn expect<'a, T>(
    mut parser: impl Parser<&'a str, Output = T, Error = ParseFailure<'a>>,
    reason: impl Fn() -> Reason,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| match parser.parse(input) {
        Err(Err::Error(_)) => refuse(input, reason()),
        other => other,
    }
}

/// Runs a parser that must take the whole of `text`.
pub fn read<'a, T>(text: &'a str, parser: impl Parser<&'a str, Output = T, Error = ParseFailure<'a>>) -> Reading<T> {
    match delimited(gap, parser, expect(end, || reason!("notation.trailing"))).parse(text) {
        Ok((_, order)) => Reading::Order(order),
        Err(Err::Failure(ParseFailure { at, reason: Some(reason) })) => {
            let start = text.offset(at);
            let word = at.split([' ', '\n', ',']).next().unwrap_or_default();
            Reading::Malformed(InputError::new(start..start + word.len(), *reason))
        }
        Err(_) => Reading::Prose,
    }
}

/// Any white space, with the comments inside an order of several lines.
#[inline]
pub fn gap(input: &str) -> Parsed<'_, ()> {
    // Mostly there is none, and everything that could begin one sorts before `$`.
    Ok((if input.bytes().next().is_none_or(|byte| byte > b'#') { input } else { past_gap(input) }, ()))
}

fn past_gap(input: &str) -> &str {
    let mut rest = input.trim_ascii_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n').map_or(&rest[rest.len()..], |(_, next)| next.trim_ascii_start());
    }
    rest
}

/// What may stand between the items of a list: spaces, commas, semicolons, "and".
pub fn comma(input: &str) -> Parsed<'_, ()> {
    let separator = alt((value((), preceded(gap, one_of(",;"))), word("and")));
    terminated(fold_many0(separator, || (), |(), ()| ()), gap).parse(input)
}

/// What marks or numbers an item of a list.
pub fn bullet(input: &str) -> Parsed<'_, ()> {
    let mark = alt((value((), one_of("-*\u{2022}")), value((), (digit1, one_of(".)")))));
    delimited(space0, mark, space1).parse(input)
}

/// The end of an order, with any closing punctuation.
pub fn end(input: &str) -> Parsed<'_, ()> {
    if input.is_empty() {
        return Ok((input, ()));
    }
    value((), (gap, take_while(|c| matches!(c, '.' | '!' | ',')), gap, eof)).parse(input)
}

/// These ASCII letters, in any case. nom's `tag_no_case` panics on a Kelvin sign for a K.
pub fn letters<'a>(letters: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, ()> {
    move |input| past_letters(input, letters).map_or_else(|| no_match(input), |rest| Ok((rest, ())))
}

/// A whole word, in any case.
pub fn word<'a>(word: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, ()> {
    move |input| past_word(input, word).map_or_else(|| no_match(input), |rest| Ok((rest, ())))
}

/// Without nom, since every line is tried against hundreds of words.
#[inline(always)]
fn past_word<'a>(input: &'a str, word: &str) -> Option<&'a str> {
    let input = gap(input).ok()?.0;
    let may_be = input.bytes().zip(word.bytes()).next().is_none_or(|(one, other)| one.eq_ignore_ascii_case(&other));
    if may_be { past_letters(input, word).filter(|rest| !rest.starts_with(char::is_alphanumeric)) } else { None }
}

fn past_letters<'a>(input: &'a str, letters: &str) -> Option<&'a str> {
    let (start, rest) = input.split_at_checked(letters.len())?;
    start.eq_ignore_ascii_case(letters).then_some(rest)
}

/// The first of several words for the same thing.
pub fn any_word<'a>(words: &'static [&'static str]) -> impl FnMut(&'a str) -> Parsed<'a, ()> {
    move |input| {
        words.iter().find_map(|word| past_word(input, word)).map_or_else(|| no_match(input), |rest| Ok((rest, ())))
    }
}

/// A word of letters, digits and hyphens.
pub fn name(input: &str) -> Parsed<'_, &str> {
    let rest = take_while(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
    preceded(gap, recognize((satisfy(char::is_alphanumeric), rest))).parse(input)
}

pub fn number(input: &str) -> Parsed<'_, u32> {
    preceded(gap, nom::character::complete::u32).parse(input)
}

/// A run of hex digits too long to be a number or a word.
pub fn hex_word(input: &str) -> Parsed<'_, &str> {
    preceded(gap, take_while_m_n(12, 200, |c: char| c.is_ascii_hexdigit())).parse(input)
}

pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe58}' | '\u{fe63}' | '\u{ff0d}')
}

/// Whatever a hyphen has been autocorrected to, an arrow, or "to".
pub fn dash(input: &str) -> Parsed<'_, ()> {
    let line = value((), (take_while1(is_dash), take_while_m_n(0, 1, |c| c == '>')));
    preceded(gap, alt((line, value((), char('\u{2192}')), word("to")))).parse(input)
}

/// The sign of an attack.
pub fn cross(input: &str) -> Parsed<'_, ()> {
    let sign = value((), one_of("xX\u{d7}\u{2715}\u{2716}"));
    preceded(gap, alt((sign, any_word(&["takes", "attacks"])))).parse(input)
}

/// What a chess player may put after a move. A question mark alone may be a question, and is not taken.
pub fn annotation(input: &str) -> Parsed<'_, ()> {
    let rest = input.trim_start_matches(['!', '?', '+']);
    Ok((if &input[..input.len() - rest.len()] == "?" { input } else { rest }, ()))
}

/// Free text in double quotes, with backslash escapes.
pub fn quoted(input: &str) -> Parsed<'_, String> {
    delimited((gap, char('"')), unescaped, expect(char('"'), || reason!("notation.open_quote"))).parse(input)
}

/// As far as a quotation mark. It is not made of combinators, for a game in Russian has millions of escapes.
fn unescaped(mut input: &str) -> Parsed<'_, String> {
    let mut text = String::new();
    loop {
        let plain = input.bytes().position(|byte| matches!(byte, b'"' | b'\\')).unwrap_or(input.len());
        text.push_str(&input[..plain]);
        let Some(escape) = input[plain..].strip_prefix('\\') else { return Ok((&input[plain..], text)) };
        let (length, meant) = match escape.as_bytes() {
            [mark @ (b'"' | b'\\'), ..] => (1, Some(char::from(*mark))),
            [b'n', ..] => (1, Some('\n')),
            [b't', ..] => (1, Some('\t')),
            // It stands for nothing, so that a long word can be folded.
            [b' ', ..] => (1, None),
            [b'u', b'{', digits @ ..] if let Some((count, c)) = code_point(digits) => (count + "u{}".len(), Some(c)),
            _ => return expect(no_match, || reason!("notation.escape")).parse(escape),
        };
        text.extend(meant);
        input = &escape[length..];
    }
}

/// Up to six hex digits and a closing brace. Gives how many digits there were.
fn code_point(digits: &[u8]) -> Option<(usize, char)> {
    let count = digits.iter().take(7).position(|byte| *byte == b'}').filter(|count| *count > 0)?;
    let code = digits[..count].iter().try_fold(0, |code, digit| Some(code << 4 | char::from(*digit).to_digit(16)?))?;
    Some((count, char::from_u32(code)?))
}
