//! The lenient reader of what people write. It tells a ship's order from prose, with no fleet list to go by.
//!
//! `Bob: good luck` and `Ajax: ahaed 4` have the same shape. The second is meant as an order, and must
//! be refused; what shows it is that some part of the line is a step, or very nearly one.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::opt;

use super::order::{Order, Step};
use super::{ship_name, step_reader};
use crate::notation::lex::{self, Parsed, any_word, end, gap, word};
use crate::notation::text::looks_wrapped;
use crate::notation::{Break, Reading};
use crate::reason::reason;
use crate::rules::geometry::Heading;

pub fn read(text: &str) -> Reading<Order> {
    lex::read(text, alt((step_reader::repair, step_reader::steering, with_colon, without_colon, without_ship)))
}

fn activation(input: &str) -> Parsed<'_, Order> {
    let (input, (_, ship, _)) =
        (opt(word("hms")), ship_name::ship_name, opt((gap, one_of(":-\u{2013}")))).parse(input)?;
    step_reader::steps.map(|steps| Order::Activate { ship: ship.clone(), steps }).parse(input)
}

fn with_colon(input: &str) -> Parsed<'_, Order> {
    let Some((head, body)) = split_label(input) else { return lex::no_match(input) };
    let words: Vec<_> = head.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("hms")).collect();
    match words[..] {
        // "PS: fire Kestrel next time" is a remark, but "Game: ahead 4" is an order gone wrong.
        [only] if ship_name::is_common(only) && pieces(body).any(is_move) && !only.eq_ignore_ascii_case("subject") => {
            activation(input)
        }
        [only] if !ship_name::is_common(only) && is_meant_for_a_ship(body) => activation(input),
        [_, _, ..] if is_bare_order(body) => lex::refuse(input, reason!("naval.one_word")),
        _ => lex::no_match(input),
    }
}

/// `Ajax ahead 4` needs more to show for itself than a line with a colon does.
fn without_colon(input: &str) -> Parsed<'_, Order> {
    let (rest, (_, ship, _)) = (opt(word("hms")), lex::name, opt((gap, one_of(",-\u{2013}")))).parse(input)?;
    if !ship_name::is_common(ship) && is_bare_order(rest) { activation(input) } else { lex::no_match(input) }
}

fn without_ship(input: &str) -> Parsed<'_, Order> {
    if is_bare_order(input) { lex::refuse(input, reason!("naval.which_ship")) } else { lex::no_match(input) }
}

/// Up to three plain words before a colon, and what follows it.
fn split_label(text: &str) -> Option<(&str, &str)> {
    let (head, body) = text.split_once(':')?;
    let is_plain = head.chars().all(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    (is_plain && head.starts_with(char::is_alphabetic) && head.split_whitespace().count() <= 3).then_some((head, body))
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '\n']).map(str::trim).filter(|piece| !piece.is_empty())
}

/// Whether what follows a name and a colon is meant for a ship.
fn is_meant_for_a_ship(body: &str) -> bool {
    begins_with_step(body)
        || step_reader::steps(body).is_ok()
        || pieces(body).any(|piece| is_move(piece) || is_unmistakable(piece))
}

/// Whether text begins with a step, sound or not.
fn begins_with_step(body: &str) -> bool {
    match step_reader::step(body) {
        // "Bob: right, I am off" begins with a turn.
        Ok((rest, Step::Turn(_))) => {
            step_reader::step(rest).is_ok() || (lex::name(rest).is_err() && any_word(&["left", "right"])(body).is_err())
        }
        Ok(_) => true,
        // "Ajax: fire" and "Ajax: astern 2" want mending; "Bob: ahead of you" does not.
        Err(nom::Err::Failure(_)) => !body.split_whitespace().take(2).any(ship_name::is_of_prose),
        Err(_) => pieces(body).next().is_some_and(is_misspelt_shot),
    }
}

/// Whether a line below an order is more of it. Were a faulty step passed over, she would sail without it.
fn is_further_step(line: &str) -> bool {
    let line = step_reader::link(line).map_or(line, |(rest, ())| rest);
    let Ok((rest, verb)) = lex::name(line) else { return false };
    let is_misspelt_turn = end(rest).is_ok() && (is_typo_for(verb, "starboard", 1) || word("prot")(verb).is_ok());
    if step_reader::step(line).is_ok() && step_reader::steps(line).is_ok() {
        return true;
    }
    // "Move 12 was a blunder", and repairs, which are an order of their own.
    if any_word(&["move", "repair", "repairs"])(line).is_ok() {
        return false;
    }
    if ship_name::is_common(verb) {
        return begins_with_step(line);
    }
    is_misspelt_turn || is_move(line) || is_misspelt_shot(line)
}

/// Whether text with no name before it is a run of steps, sound or not.
fn is_bare_order(text: &str) -> bool {
    let mut pieces = pieces(text);
    let Some(first) = pieces.next() else { return false };
    let is_opening = |piece| step_reader::steps(piece).is_ok() || is_misspelt_shot(piece);
    is_move(first)
        || is_unmistakable(first)
        || (is_opening(first) && pieces.any(|piece| is_move(piece) || is_unmistakable(piece)))
}

/// Sound steps that no sentence would hold, as it might "port" or "move 12".
fn is_unmistakable(piece: &str) -> bool {
    match step_reader::steps(piece).as_ref().map(|(_, steps)| &steps[..]) {
        Ok([Step::Turn(_)]) => word("turn")(piece).is_ok(),
        Ok([Step::Ahead(_)]) => word("move")(piece).is_err(),
        Ok([]) => word("hold")(piece).is_ok(),
        steps => steps.is_ok(),
    }
}

/// `ahead 4` and then anything; or `ahaed 4`, `speed 4` or `NE 4` and no more.
fn is_move(piece: &str) -> bool {
    let Ok((rest, verb)) = lex::name(piece) else { return false };
    let Ok((rest, _)) = step_reader::length(rest) else { return false };
    let is_like = is_typo_for(verb, "ahead", 1) || Heading::parse(verb).is_ok();
    verb.eq_ignore_ascii_case("ahead")
        || (end(rest).is_ok() && (is_like || any_word(&["speed", "advance"])(verb).is_ok()))
}

/// `torpeedo Kestrel`. Too many words are one letter from "fire" for it to be judged the same way.
fn is_misspelt_shot(piece: &str) -> bool {
    (lex::name, opt(word("at")), lex::name, end).parse(piece).is_ok_and(|(_, (verb, ..))| {
        is_typo_for(verb, "torpedo", 2)
            || any_word(&["fier", "frie", "fir", "fre", "fires", "attack", "ram"])(verb).is_ok()
    })
}

fn is_typo_for(written: &str, meant: &str, most_edits: usize) -> bool {
    written.len() <= meant.len() + most_edits && strsim::osa_distance(&written.to_lowercase(), meant) <= most_edits
}

/// A player may put each step on a line of its own, and a mail program may break a line anywhere.
pub fn continues(order: &str, next: &str, between: Break) -> bool {
    let next = next.split('[').next().unwrap_or(next);
    let first = order.lines().next().unwrap_or(order);
    let last = order.lines().next_back().unwrap_or(order);
    let is_bare_name = || split_label(first).is_some_and(|(head, body)| body.is_empty() && !ship_name::is_common(head));
    if next.contains(':') || (read(first).is_prose() && !is_bare_name()) {
        return false;
    }
    let is_sound_so_far = || {
        let joined = format!("{order}\n{}", next.trim_end());
        match read(&joined) {
            Reading::Malformed(error) => error.span.start >= joined.len(),
            reading => !reading.is_prose(),
        }
    };
    let is_broken = between == Break::Mail && looks_wrapped(last, next);
    ((is_bare_order(next) || is_further_step(next)) && step_reader::repair(first).is_err())
        || ((is_broken || last.ends_with(',')) && is_sound_so_far())
}
