//! One modifier, as people write it: `+1`, `- 2`, `plus one`, `DRM -1`, `-1DRM`.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{one_of, satisfy, space0};
use nom::combinator::{opt, peek, value};
use nom::sequence::{preceded, terminated};

use super::dice_words::{digits, handful, has_any, number, said, word_end};
use crate::notation::lex::{self, Parsed};

const TAGS: &[&str] = &["drms", "drm", "dm", "die roll modifier", "modifiers", "modifier", "mods", "mod"];
/// A signed number of these moves a column of a table, or counts several times or for several rolls.
pub const OTHER_MEASURES: &str = "column columns col cols shift shifts differential diff odds each per every both all";

#[derive(Clone, Copy)]
pub struct Modifier {
    pub size: i32,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `+1`
    ClosedUp,
    /// `+ 1`, which may only join two things, and `- 1`, which may be a dash.
    Spaced,
    /// `plus 1`
    Worded,
    /// `DRM +1`
    Tagged,
    /// `DRM 1`
    Unsigned,
}

pub fn modifier(input: &str) -> Parsed<'_, Modifier> {
    let (rest, is_tagged) = opt(tag_before).map(|tag| tag.is_some()).parse(input)?;
    if let Ok((rest, (size, form))) = signed(rest) {
        let (rest, tag) = opt(tag_after).parse(rest)?;
        ends_there(rest)?;
        return Ok((rest, Modifier { size, form: if is_tagged || tag.is_some() { Form::Tagged } else { form } }));
    }
    let kind = || alt((value(1, said(&["bonus"])), value(-1, said(&["penalty"]))));
    let (rest, (sign, size)) = if is_tagged {
        number.map(|size| (1, size)).parse(rest)?
    } else {
        let off = terminated(said(&["off", "less"]), peek(alt((said(&["for", "the roll"]), lex::end))));
        let after = (number, alt((value(1, said(&["drm"])), value(-1, off), kind()))).map(|(size, sign)| (sign, size));
        alt(((kind(), preceded(opt(said(&["of"])), number)), after)).parse(rest)?
    };
    ends_there(rest)?;
    Ok((rest, Modifier { size: sign * i32::from(size), form: if size == 0 { Form::Tagged } else { Form::Unsigned } }))
}

/// `+1` or `-2`, and nothing of what may follow.
pub fn closed_up(input: &str) -> Parsed<'_, i32> {
    (sign, digits).map(|(sign, size)| sign * i32::from(size)).parse(input)
}

/// 1 or -1.
pub fn sign(input: &str) -> Parsed<'_, i32> {
    alt((value(1, one_of("+\u{ff0b}")), value(-1, satisfy(lex::is_dash)))).parse(input)
}

pub fn sign_in_words(input: &str) -> Parsed<'_, i32> {
    let minus = said(&[
        "minus",
        "less",
        "subtract",
        "subtracts",
        "subtracting",
        "deduct",
        "deducts",
        "deducting",
        "take away",
        "take off",
    ]);
    alt((value(1, said(&["plus", "add", "adds", "adding"])), value(-1, minus))).parse(input)
}

fn signed(input: &str) -> Parsed<'_, (i32, Form)> {
    let input = input.trim_start_matches(' ');
    let (rest, (sign, form)) =
        alt((sign.map(|it| (it, Form::Spaced)), sign_in_words.map(|it| (it, Form::Worded)))).parse(input)?;
    if handful(rest).is_ok() {
        return lex::no_match(input);
    }
    let is_closed_up = form == Form::Spaced && rest.starts_with(|c: char| c.is_ascii_digit());
    // A dash before a word is never a minus.
    let (rest, size) =
        if form == Form::Spaced && sign < 0 { preceded(space0, digits).parse(rest)? } else { number(rest)? };
    Ok((rest, (sign * i32::from(size), if is_closed_up { Form::ClosedUp } else { form })))
}

fn tag_before(input: &str) -> Parsed<'_, ()> {
    let joint = alt((said(&["of", "is"]), value((), preceded(space0, one_of(":=")))));
    value((), (opt(said(&["net", "total"])), said(TAGS), opt(joint))).parse(input)
}

fn tag_after(input: &str) -> Parsed<'_, ()> {
    alt((said(TAGS), said(&["to the roll", "to the die", "to the dice"]))).parse(input)
}

/// Not the start of `3rd`, `2:1`, `1/2`, `1.5` or `10%`.
fn ends_there(rest: &str) -> Parsed<'_, ()> {
    let goes_on =
        rest.strip_prefix([':', '/', '.', ',']).is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let is_times = rest.strip_prefix('x').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let is_glued = word_end(rest).is_err() && !is_times;
    if goes_on || is_glued || rest.starts_with('%') { lex::no_match(rest) } else { Ok((rest, ())) }
}

/// Whether the words after a signed number make it something else, or make it depend on something.
pub fn is_qualified(after: &str) -> bool {
    let clause = after.split([',', ';', ':', ')', ']', '\n', '"', '?']).next().unwrap_or_default();
    let words: Vec<_> = clause.split_whitespace().take_while(|word| closed_up(word).is_err()).take(8).collect();
    let is_condition = |pair: &[&str]| has_any(pair[1], "if unless") && !has_any(pair[0], "see check determine decide");
    words.iter().take(2).any(|word| has_any(word, OTHER_MEASURES))
        || words.first().is_some_and(|word| has_any(word, "if unless when or"))
        || words.windows(2).any(is_condition)
}

/// `+44 20 7946 0000`, `+1 (555) 010 0000`
pub fn is_telephone_number(text: &str) -> bool {
    let number = text.chars().take_while(|c| c.is_ascii_digit() || "+ ().-".contains(*c));
    text.starts_with('+') && number.filter(char::is_ascii_digit).count() >= 7
}
