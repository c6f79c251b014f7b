//! What may be said of dice besides a modifier: `kh3`, `drop the lowest`, `sixes explode`, `three times`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, multispace0, one_of, satisfy, space0};
use nom::combinator::{map_opt, not, opt, peek, value};
use nom::multi::many_m_n;
use nom::sequence::{preceded, terminated};

use self::Adjustment::{
    Advantage, Count, CountIfMany, Explode, Keep, Multiply, MultiplyOrRepeat, Repeat, Reroll, Unknown,
};
use self::Plainness::{Likely, Sure, Unsure, UnsureIfApart, Wordlike};
use super::dice_words::{digits, handful, number, plural_face, said, word_end};
use super::modifiers::{self, Form};
use crate::free::dice_term::Faces;
use crate::notation::lex::{self, Parsed, letters};

/// Nobody means so many rolls by `x10`.
const LEAST_PLAIN_FACTOR: u16 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Adjustment {
    /// So many of the highest or the lowest are kept, or else dropped.
    Keep {
        keeps: bool,
        is_high: bool,
        number: u16,
    },
    Advantage {
        is_high: bool,
    },
    Count(Faces),
    /// Of one or two dice, "hitting on 5+" is said of their total.
    CountIfMany(FaceRun),
    /// With no faces, those that fail.
    Reroll {
        faces: Option<FaceRun>,
        is_once: bool,
    },
    /// With no faces, the highest.
    Explode(Option<FaceRun>),
    Multiply(u16),
    Repeat(u16),
    MultiplyOrRepeat(u16),
    /// It speaks of the dice, and asks what cannot be done.
    Unknown,
}

/// How far some words can be trusted to be about the dice. They stand apart if they are next to the dice, or
/// between commas or brackets.
#[derive(Clone, Copy, PartialEq)]
pub enum Plainness {
    Sure,
    /// Obeyed if it stands apart, and otherwise a doubt.
    Likely,
    /// As likely to be plain English: obeyed if it stands wholly apart, and prose in the midst of a sentence.
    Wordlike,
    Unsure,
    UnsureIfApart,
}

/// The lowest of some faces, and the highest.
pub type FaceRun = (u16, u16);

type Found = (Adjustment, Plainness);

/// What is written close up to the dice.
pub fn suffix(input: &str) -> Parsed<'_, Adjustment> {
    alt((
        lettered,
        preceded(letters("d"), digits).map(|number| Keep { keeps: false, is_high: false, number }),
        preceded(satisfy(lex::is_dash), dropped),
        // To some programs `!>4` says which faces explode, and to others which succeed.
        value(Unknown, (char('!'), alt((value((), char('!')), value((), comparison))))),
        preceded(char('!'), opt(digits)).map(|face| Explode(face.map(only))),
        preceded(one_of("xX*\u{d7}"), digits).map(Multiply),
        comparison.map(Count),
    ))
    .parse(input)
}

/// `kh3`, `dl1`, `ro1`, `r<3`, `e6`. A bare `k` keeps the highest, and a bare `r` throws again once.
fn lettered(input: &str) -> Parsed<'_, Adjustment> {
    let keep = |mark, keeps, is_high| {
        preceded(letters(mark), opt(digits)).map(move |number| Keep { keeps, is_high, number: number.unwrap_or(1) })
    };
    let faces = || preceded(not(char(' ')), alt((comparison.map(as_run), digits.map(only))));
    let is_once = alt((value(false, letters("rr")), value(true, letters("ro")), value(true, letters("r"))));
    let mut kinds = alt((
        keep("kh", true, true),
        keep("kl", true, false),
        keep("dl", false, false),
        keep("dh", false, true),
        keep("k", true, true),
        (is_once, faces()).map(|(is_once, faces)| Reroll { faces: Some(faces), is_once }),
        preceded(letters("e"), opt(faces())).map(Explode),
    ));
    let (rest, found) = kinds.parse(input)?;
    // "2d6keep" is read as words, but "2d6khx10" has two suffixes.
    let next_letters = &rest[..rest.len() - rest.trim_start_matches(char::is_alphabetic).len()];
    let is_a_suffix = ["", "x", "r", "ro", "rr", "e"].iter().any(|mark| mark.eq_ignore_ascii_case(next_letters));
    let is_a_word = !is_a_suffix && input[..input.len() - rest.len()].ends_with(char::is_alphabetic);
    if is_a_word { lex::no_match(input) } else { Ok((rest, found)) }
}

/// `>=5`
pub fn comparison(input: &str) -> Parsed<'_, Faces> {
    let face = || preceded(space0, digits);
    let test = alt((
        preceded(alt((tag(">="), tag("=>"), tag("\u{2265}"))), face()).map(Faces::AtLeast),
        preceded(alt((tag("<="), tag("=<"), tag("\u{2264}"))), face()).map(Faces::AtMost),
        preceded(char('>'), face()).map(|face| Faces::AtLeast(face.saturating_add(1))),
        preceded(char('<'), face()).map(|face| Faces::AtMost(face.saturating_sub(1))),
        preceded(char('='), face()).map(Faces::Exactly),
    ));
    preceded(space0, test).parse(input)
}

/// What stands as words of its own, anywhere in the line.
pub fn in_words(input: &str) -> Parsed<'_, Found> {
    alt((rerolling, exploding, counting, keeping, advantage, repeating, multiplying, short_form, unknown)).parse(input)
}

/// Whether a line under a roll may be more of it.
pub fn begins_a_line(line: &str) -> bool {
    let line = line.trim_start();
    let unmarked = lex::bullet(line).map_or(line, |(rest, ())| rest);
    let rest = said(&["with a", "with", "and", "also"])(unmarked).map_or(unmarked, |(rest, ())| rest);
    let rest = rest.trim_start_matches([' ', '(', '[']);
    let is_more_dice = preceded(alt((value(1, char('+')), modifiers::sign_in_words)), handful).parse(rest).is_ok();
    let is_worded = in_words(rest).is_ok_and(|(after, (adjustment, plainness))| match plainness {
        _ if matches!(adjustment, Unknown | CountIfMany(_)) => false,
        Sure => true,
        Likely | Unsure => !matches!(adjustment, Repeat(_)) || ends_a_clause(after),
        Wordlike | UnsureIfApart => after.trim_matches([' ', '.', ')', ']']).is_empty(),
    });
    // "Plus one of my tanks is stuck" is a sentence.
    let is_a_modifier = modifiers::modifier(rest).is_ok_and(|(after, modifier)| {
        let has_a_reason = ends_a_clause(after) || said(&["to", "because", "as", "due"])(after).is_ok();
        modifier.form != Form::Worded || has_a_reason || after.split_whitespace().count() <= 2
    });
    (is_a_modifier && !modifiers::is_telephone_number(rest)) || is_more_dice || is_worded
}

pub fn ends_a_clause(rest: &str) -> bool {
    let rest = rest.trim_start_matches(' ');
    rest.is_empty()
        || rest.starts_with([',', ';', ':', '.', ')', ']', '\n', '"', '+'])
        || said(&["for", "and"])(rest).is_ok()
}

/// Not the start of a row, of odds or of more dice.
fn lone_number(input: &str) -> Parsed<'_, u16> {
    let goes_on = (satisfy(|c| lex::is_dash(c) || ":/".contains(c)), digits);
    terminated(number, (word_end, not(goes_on), not(char('+')))).parse(input)
}

/// `1s`, `1s and 2s`, `5+`, `1-2`, `2 or less`, `under 3`
fn faces(input: &str) -> Parsed<'_, FaceRun> {
    let face = || alt((plural_face, terminated(number, word_end)));
    let or = |words| preceded(said(&["or", "and"]), said(words));
    let joint = || alt((said(&["and", "or"]), value((), preceded(space0, one_of(",&/")))));
    let list = map_opt((face(), many_m_n(0, 5, preceded(joint(), face()))), |(first, more)| {
        let is_unbroken = (u32::from(first) + 1..).zip(&more).all(|(next, face)| next == u32::from(*face));
        is_unbroken.then(|| (first, more.last().copied().unwrap_or(first)))
    });
    let upward = alt((value((), (char('+'), not(digits))), or(&["more", "higher", "above", "up"])));
    let which = alt((
        comparison.map(as_run),
        preceded(said(&["under", "below", "less than"]), face()).map(|face| (1, face.saturating_sub(1))),
        preceded(said(&["over", "above", "more than"]), face()).map(|face| (face.saturating_add(1), u16::MAX)),
        terminated(face(), upward).map(|face| (face, u16::MAX)),
        terminated(face(), or(&["less", "lower", "below", "under"])).map(|face| (1, face)),
        (face(), satisfy(lex::is_dash), digits).map(|(from, _, to)| (from, to)),
        list,
    ));
    preceded((opt(said(&["on a", "on", "of"])), opt(said(&["any", "all", "the", "a"]))), which).parse(input)
}

fn as_run(faces: Faces) -> FaceRun {
    match faces {
        Faces::AtLeast(least) => (least, u16::MAX),
        Faces::AtMost(most) => (1, most),
        Faces::Exactly(only) => (only, only),
    }
}

fn only(face: u16) -> FaceRun {
    (face, face)
}

fn rerolling(input: &str) -> Parsed<'_, Found> {
    let verb = || said(&["reroll", "re-roll", "rerolling", "re-rolling", "rerolls", "re-rolls", "re roll", "rethrow"]);
    let failures = preceded(opt(said(&["any", "all", "the"])), said(&["misses", "failures", "fails"]));
    let passive = (opt(said(&["are"])), said(&["rerolled", "re-rolled"]));
    let which = alt((
        preceded(verb(), alt((value(None, failures), faces.map(Some)))),
        terminated(preceded(peek(plural_face), faces), passive).map(Some),
    ));
    let again = said(&["repeatedly", "always", "indefinitely", "recursively", "every time"]);
    let is_once = alt((value(true, said(&["once only", "only once", "once"])), value(false, again)));
    let Ok((rest, (faces, is_once))) = (which, opt(is_once)).parse(input) else {
        // "Re-roll of the attack" only says what the roll is for.
        let verb = alt((verb(), said(&["rerolled", "re-rolled"])));
        return value((Unknown, Unsure), terminated(verb, not(said(&["of", "for"])))).parse(input);
    };
    // "Re-roll 1 die" and "re-roll 2 attack" name no face.
    let is_a_bare_number = preceded(verb(), number).parse(input).is_ok_and(|(after, _)| after.len() == rest.len());
    let is_limited = said(&["until", "twice", "if", "unless", "die", "dice", "of"])(rest).is_ok();
    let reroll = Reroll { faces, is_once: is_once.unwrap_or(true) };
    Ok((rest, if is_limited { (Unknown, Unsure) } else { (reroll, if is_a_bare_number { Unsure } else { Sure }) }))
}

fn exploding(input: &str) -> Parsed<'_, Found> {
    let verb = || said(&["exploding", "explodes", "explode", "acing", "open-ended", "open ended"]);
    let on = |words| preceded(peek(said(words)), faces);
    alt((
        terminated(preceded(peek(plural_face), faces), verb()).map(|faces| (Explode(Some(faces)), Sure)),
        preceded((verb(), peek(plural_face)), faces).map(|faces| (Explode(Some(faces)), Sure)),
        preceded(verb(), on(&["on"])).map(|faces| (Explode(Some(faces)), Likely)),
        value((Explode(None), Sure), said(&["exploding dice", "dice explode"])),
        preceded(verb(), faces).map(|faces| (Explode(Some(faces)), Unsure)),
        value((Explode(None), UnsureIfApart), said(&["explodes", "explode"])),
        value((Explode(None), Wordlike), verb()),
    ))
    .parse(input)
}

/// `hitting on 5+`, `count 5s and 6s`
fn counting(input: &str) -> Parsed<'_, Found> {
    let hitting = said(&["hitting on", "hits on", "hit on", "succeeding on", "successes on", "success on"]);
    let needing =
        terminated(said(&["needing"]), peek(alt((value((), plural_face), value((), (space0, digits, char('+')))))));
    let count = terminated(said(&["counting", "count"]), peek(preceded(opt(said(&["the"])), plural_face)));
    let to_hit = terminated(faces, said(&["to hit"]));
    alt((preceded(alt((hitting, needing, count)), faces), preceded(peek((digits, char('+'))), to_hit)))
        .map(|faces| (CountIfMany(faces), Sure))
        .parse(input)
}

/// `drop the lowest`, `keep the best three`, `take the higher`, `best 2`
fn keeping(input: &str) -> Parsed<'_, Found> {
    let verb = alt((
        value((true, Likely), said(&["keep", "keeping"])),
        value((false, Likely), said(&["drop", "dropping", "discard", "discarding"])),
        value((true, Wordlike), said(&["take", "taking", "use", "using", "pick", "choose", "count", "counting"])),
        value((false, Wordlike), said(&["ignore", "ignoring", "remove", "removing", "minus", "less", "without"])),
    ));
    let end = alt((
        value(true, said(&["highest", "higher", "high", "best", "better", "top", "largest"])),
        value(false, said(&["lowest", "lower", "low", "worst", "worse", "bottom", "smallest"])),
    ));
    let noun =
        alt((terminated(said(&["dice", "die", "rolls", "roll", "result"]), opt(said(&["counts"]))), said(&["counts"])));
    let (rest, (verb, _, before, is_high, after, noun)) =
        (opt(verb), opt(said(&["the"])), opt(lone_number), opt(end), opt(lone_number), opt(noun)).parse(input)?;
    let number = before.or(after);
    let keep = |keeps, is_high| Keep { keeps, is_high, number: number.unwrap_or(1) };
    let is_of_several = is_high.is_some() && (said(&["of", "out of"]), lone_number).parse(rest).is_ok();
    let found = match (verb, is_high) {
        _ if said(&["ground", "road", "bank", "town"])(rest).is_ok() => return lex::no_match(input),
        _ if is_of_several || (before.is_some() && after.is_some()) => (Unknown, UnsureIfApart),
        (Some((keeps, _)), Some(is_high)) if noun.is_some() => (keep(keeps, is_high), Likely),
        (Some((keeps, plainness)), Some(is_high)) => (keep(keeps, is_high), plainness),
        (Some((keeps, Likely)), None) if number.is_some() => (keep(keeps, keeps), UnsureIfApart),
        (None, Some(is_high)) if number.is_some() || noun.is_some() => (keep(true, is_high), Wordlike),
        // "Low" and "top" are as often the ground, or who wins.
        (None, Some(is_high)) if ends_a_clause(rest) => (keep(true, is_high), UnsureIfApart),
        _ => return lex::no_match(input),
    };
    Ok((rest, found))
}

fn advantage(input: &str) -> Parsed<'_, Found> {
    let long = || alt((value(true, said(&["advantage"])), value(false, said(&["disadvantage", "disadv"]))));
    let short = alt((value(true, said(&["adv"])), value(false, said(&["dis"]))));
    let led = preceded(said(&["with", "at", "w/"]), long());
    // As in "with advantage of ground".
    let plainness = opt(peek(said(&["of", "in", "to", "over"]))).map(|more| more.map_or(Sure, |()| Wordlike));
    let found = alt(((led, plainness), alt((long(), short)).map(|is_high| (is_high, Wordlike))));
    found.map(|(is_high, plainness)| (Advantage { is_high }, plainness)).parse(input)
}

fn repeating(input: &str) -> Parsed<'_, Found> {
    let times = || alt((value(2, said(&["twice"])), value(3, said(&["thrice"])), terminated(number, said(&["times"]))));
    let repeat = preceded(
        said(&["repeated", "repeat"]),
        alt((times(), preceded(opt(preceded(space0, char('x'))), lone_number))),
    );
    let rolls = terminated(number, (opt(said(&["separate"])), said(&["rolls", "throws"])));
    let each_of = preceded(
        (said(&["for each of", "once for each of", "for all"]), opt(said(&["the", "my", "these", "his"]))),
        lone_number,
    );
    alt((
        repeat.map(|times| (Repeat(times), Likely)),
        terminated(times(), not(said(&["as", "the"]))).map(|times| (Repeat(times), Likely)),
        alt((rolls, each_of)).map(|times| (Repeat(times), Unsure)),
    ))
    .parse(input)
}

fn multiplying(input: &str) -> Parsed<'_, Found> {
    let factor = || preceded(space0, terminated(digits, (word_end, not((one_of(".,"), digits)))));
    let cross = alt((preceded(one_of("xX\u{d7}"), factor()), preceded(said(&["times"]), lone_number)));
    let by = preceded((said(&["multiplied", "multiply"]), said(&["by"])), lone_number);
    alt((
        by.map(|factor| (Multiply(factor), Likely)),
        preceded(char('*'), factor()).map(|factor| (Multiply(factor), Likely)),
        cross.map(|n| if n < LEAST_PLAIN_FACTOR { (MultiplyOrRepeat(n), Unsure) } else { (Multiply(n), Likely) }),
        terminated(digits, (one_of("x\u{d7}"), word_end)).map(|n| (MultiplyOrRepeat(n), UnsureIfApart)),
        value((Multiply(2), Wordlike), said(&["doubled", "double it", "double the total", "double the result"])),
        value((Multiply(3), Wordlike), said(&["tripled", "trebled"])),
    ))
    .parse(input)
}

/// A suffix after a space. With one letter it may be a square of a map: `k3`, `e6`.
fn short_form(input: &str) -> Parsed<'_, Found> {
    if let Ok((rest, found)) = preceded((satisfy(lex::is_dash), space0), dropped).parse(input) {
        return Ok((rest, (found, UnsureIfApart)));
    }
    let (rest, found) = terminated(lettered, word_end).parse(input)?;
    match input.len() - rest.len() {
        1 => lex::no_match(input),
        _ if input[1..].starts_with(char::is_lowercase) => Ok((rest, (found, Likely))),
        _ => Ok((rest, (found, UnsureIfApart))),
    }
}

/// The letter of `4d6-L`.
fn dropped(input: &str) -> Parsed<'_, Adjustment> {
    let is_high = terminated(one_of("LlHh"), word_end).map(|letter| letter.eq_ignore_ascii_case(&'h'));
    is_high.map(|is_high| Keep { keeps: false, is_high, number: 1 }).parse(input)
}

/// Words that ask for something of the dice, and are understood nowhere above.
fn unknown(input: &str) -> Parsed<'_, Found> {
    const ANYWHERE: &str = "for each, for every, apiece, divided by, divide by, rounded up, rounded down, rounding up, \
        rounding down, tens and units, as percentile, as a percentile, roll again, rolls again, rolled again, throw again, \
        thrown again, wild die, another die, extra die, extra dice, bonus die, bonus dice, more dice, one more die";
    const APART: &str = "each, per, best of, worst of, halved, halve, half it, compounding, penetrating, imploding, \
        separately, squared, averaged, round up, round down";
    let among = |list: &'static str| {
        move |at| list.split(", ").find_map(|words| lex::word(words)(at).ok()).map_or_else(|| lex::no_match(at), Ok)
    };
    let sided = value((), (number, opt(char('-')), said(&["sided"])));
    let one_die =
        terminated(said(&["one die", "a die", "1 die"]), not(alt((said(&["for each", "each", "per"]), letters("?")))));
    let limit = value((), (said(&["minimum", "maximum", "min", "max", "capped at"]), opt(said(&["of"])), lone_number));
    let divided = value((), (one_of("/\u{f7}"), multispace0, digits));
    let found = alt((
        value((Unknown, Unsure), alt((among(ANYWHERE), sided, one_die))),
        value((Unknown, UnsureIfApart), alt((among(APART), limit, divided))),
    ));
    preceded(not(char('#')), found).parse(input)
}
