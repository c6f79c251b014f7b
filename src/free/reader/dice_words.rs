//! Numbers and handfuls of dice, as people write them: `2d6`, `two d6`, `a pair of dice`, `4dF`.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, digit1, multispace0, one_of, satisfy, space0};
use nom::combinator::{not, opt, value, verify};
use nom::sequence::{preceded, terminated};

use crate::free::dice_term::{DieKind, Term};
use crate::notation::lex::{self, Parsed, any_word, letters};

const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const D6: DieKind = DieKind::Sided(6);
const PERCENTILE: DieKind = DieKind::Sided(100);
/// What follows one of these is a place on a map.
const PLACE_WORDS: [&str; 12] =
    ["on", "at", "to", "from", "in", "into", "hex", "square", "area", "zone", "attacks", "via"];

/// One of these words. Unlike an order, a roll has no comments to pass over.
pub fn said<'t>(words: &'static [&'static str]) -> impl FnMut(&'t str) -> Parsed<'t, ()> {
    move |input| if input.trim_ascii_start().starts_with('#') { lex::no_match(input) } else { any_word(words)(input) }
}

/// A number that is too large stays so, to be refused for that.
pub fn digits(input: &str) -> Parsed<'_, u16> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(u16::MAX)).parse(input)
}

/// In digits or in words.
pub fn number(input: &str) -> Parsed<'_, u16> {
    let hundred = value(100, said(&["a hundred", "one hundred", "hundred"]));
    let unit = |at| place_among(&UNITS[1..10], at).map(|(rest, place)| (rest, place + 1));
    let tens = (|at| place_among(&TENS, at), opt(preceded(one_of("- "), unit)));
    let tens = tens.map(|(place, unit)| 20 + 10 * place + unit.unwrap_or(0));
    let spelt = alt((hundred, value(12, said(&["a dozen"])), tens, |at| place_among(&UNITS, at)));
    preceded(multispace0, alt((digits, spelt))).parse(input)
}

/// A face in the plural: `1s`, `6's`, `sixes`.
pub fn plural_face(input: &str) -> Parsed<'_, u16> {
    let input = input.trim_ascii_start();
    let spelt = (0..).zip(UNITS).find_map(|(face, name)| {
        let (rest, _) = (letters(name), opt(letters("e")), plural).parse(input).ok()?;
        Some((rest, face))
    });
    spelt.map_or_else(|| terminated(digits, plural).parse(input), Ok)
}

fn plural(input: &str) -> Parsed<'_, ()> {
    value((), (opt(one_of("'\u{2019}")), letters("s"), word_end)).parse(input)
}

pub fn word_end(input: &str) -> Parsed<'_, ()> {
    not(satisfy(char::is_alphanumeric)).parse(input)
}

fn place_among<'t>(names: &[&'static str], input: &'t str) -> Parsed<'t, u16> {
    let place = |(place, name)| Some((terminated(letters(name), word_end).parse(input).ok()?.0, place));
    (0..).zip(names.iter().copied()).find_map(place).map_or_else(|| lex::no_match(input), Ok)
}

/// `2d6`, `d%`, `4dF`, with nothing of what may follow.
pub fn notation(input: &str) -> Parsed<'_, Term> {
    let is_last_letter = || not(satisfy(|c| c.is_alphabetic() && !"xkdXKD".contains(c)));
    let die = alt((
        value(PERCENTILE, alt((letters("%"), terminated(letters("00"), word_end)))),
        digits.map(DieKind::Sided),
        value(DieKind::Fudge, (letters("f"), is_last_letter())),
        value(DieKind::Average, (alt((letters("avg"), letters("av"))), is_last_letter())),
    ));
    let (rest, (_, count, _, die, _)) =
        (space0, opt(terminated(digits, space0)), one_of("dD"), die, opt(plural)).parse(input)?;
    // "DF" alone is as likely to be defensive fire.
    match (count, die) {
        (None, DieKind::Fudge | DieKind::Average) if input.trim_start().starts_with('D') => lex::no_match(input),
        _ => Ok((rest, Term::new(count.unwrap_or(1), die))),
    }
}

/// `two dice`, `three d10`, `a ten-sided die`, `percentile dice`. Dice that are not described have six sides.
pub fn in_words(input: &str) -> Parsed<'_, Term> {
    let dice = || said(&["dice", "die"]);
    let pair = || said(&["a pair of", "a couple of"]);
    let percentile = alt((terminated(said(&["percentile"]), opt(dice())), terminated(said(&["percentage"]), dice())));
    let percentile = preceded(opt(alt((pair(), said(&["the", "a"])))), percentile);
    let count = || alt((value(2, pair()), number, value(1, said(&["a single", "an", "a"]))));
    let sided = terminated(number, (opt(char('-')), said(&["sided"]))).map(DieKind::Sided);
    let kind =
        alt((sided, value(DieKind::Fudge, said(&["fudge", "fate"])), value(DieKind::Average, said(&["average"]))));
    let counted = (count(), preceded(char(' '), notation));
    let counted = verify(counted, |(_, term): &(u16, Term)| term.count == 1);
    alt((
        value(Term::new(1, PERCENTILE), percentile),
        value(Term::new(4, DieKind::Fudge), said(&["fudge dice", "fate dice"])),
        (count(), opt(kind), dice()).map(|(count, die, ())| Term::new(count, die.unwrap_or(D6))),
        counted.map(|(count, term)| Term { count, ..term }),
    ))
    .parse(input)
}

pub fn handful(input: &str) -> Parsed<'_, Term> {
    alt((preceded(opt(said(&["a"])), notation), in_words)).parse(input)
}

/// `2d6`, but not the hex `D4`.
pub fn is_dice(word: &str) -> bool {
    let is_usual = notation(word).is_ok_and(|(_, term)| matches!(term.die, DieKind::Sided(6 | 10 | 20 | 100)));
    notation(word).is_ok() && (is_usual || !word.starts_with('D'))
}

/// Whether `text` begins with dice, amid prose. After "on" or "hex", `d6` and `3D6` are places.
pub fn begins_with_dice(before: &str, text: &str) -> bool {
    let word = text.split([' ', '\n']).next().unwrap_or_default();
    let may_be_place = word.starts_with('d') || word.contains('D');
    let is_place = may_be_place && PLACE_WORDS.contains(&&*last_word(before));
    let is_worded = in_words(text).is_ok_and(|(rest, _)| !text[..text.len() - rest.len()].ends_with("ie"));
    (is_dice(word) && !is_place) || is_worded
}

/// In lower case.
pub fn last_word(text: &str) -> String {
    let text = text.trim_end();
    text[text.trim_end_matches(char::is_alphanumeric).len()..].to_lowercase()
}

/// Whether any word of a text is in a list that has spaces between.
pub fn has_any(text: &str, list: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    words.any(|word| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word)))
}

/// Whether a word, a number or a sign begins after `before`.
pub fn is_word_start(before: &str) -> bool {
    before.is_empty()
        || before.ends_with([' ', '\n', '(', '[', '{', ',', ';', ':', '=', '*', '_', '/', '+', '&', '!', '?'])
}
