//! The lines with which an act begins, and the rest of each.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, peek, value};
use nom::sequence::{delimited, preceded, terminated};

use super::dice_words::is_dice;
use super::known_names::KnownNames;
use super::rolls;
use super::tidy_prose::words;
use crate::dice::Digest;
use crate::free::act::Act;
use crate::free::participants::{items, plain};
use crate::free::units::UnitDetails;
use crate::notation::lex::{self, Parsed, any_word, end, expect, word};
use crate::notation::text::one_line;
use crate::reason::reason;

/// The most words that may stand before the colon of a ruling.
const LONGEST_ADDRESS: usize = 16;
const NUMBERS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const PLACES: [&str; 16] = [
    "at", "near", "behind", "before", "beside", "between", "outside", "inside", "in the", "on the", "north of",
    "south of", "east of", "west of", "along", "across",
];

/// What sort of act a line begins, and so what may follow it.
#[derive(Clone, Copy, PartialEq)]
pub enum ActKind {
    /// Prose follows, as far as the next act.
    Words,
    /// Rows may follow, or modifiers, or a list.
    Roll,
    /// Rows may follow.
    Table,
    /// It is one line, unless a mail program has broken that.
    Line,
}

pub fn act_kind(known: &KnownNames, line: &str) -> Option<ActKind> {
    let after = |words: &'static [&'static str]| any_word(words)(line).ok().map(|(rest, ())| rest);
    let head = |rest: &str| rest.split_once(':').map(|(head, _)| head.split_whitespace().count());
    let names_somebody = |rest: &str| {
        let tail = [" to ", " from "].iter().filter_map(|word| rest.rsplit_once(word)).map(|(_, tail)| tail);
        tail.flat_map(items).any(|item| known.begins_with_a_name(item))
    };
    if after(&["roll", "secret roll"]).is_some_and(|rest| rolls::is_dice_or_table(rest, known)) {
        return Some(ActKind::Roll);
    }
    if after(&["table", "secret table"]).is_some_and(|rest| rest.split([' ', ':']).take(5).any(is_dice)) {
        return Some(ActKind::Table);
    }
    if after(&["end game", "end the game"]).is_some_and(|rest| ending(rest).is_ok() || head(rest).is_some()) {
        return Some(ActKind::Words);
    }
    if known.participants.umpire().is_none() {
        let is_over = after(&["over"]).is_some_and(|rest| end(rest).is_ok())
            || after(&["over to"]).is_some_and(|rest| rest.split_whitespace().count() <= 2);
        return is_over.then_some(ActKind::Line);
    }
    let is_words = after(&["to", "tell", "brief"]).and_then(head).is_some_and(|it| it <= LONGEST_ADDRESS)
        || after(&["truth"]).and_then(head) == Some(0);
    let is_line = after(&["unit"]).and_then(head).is_some()
        || after(&["override", "secret override"]).is_some_and(|rest| rest.contains(|c: char| c.is_ascii_digit()))
        || after(&["show", "hide"]).is_some_and(|rest| names_somebody(rest) || begins_with_a_unit(known, rest))
        || after(&["send"]).is_some_and(|rest| names_somebody(rest) && names_a_file(known, rest))
        || after(&["excuse", "recall"]).is_some_and(|rest| known.is_name(bare(rest)))
        || whole_line_act(line).is_ok();
    if is_words { Some(ActKind::Words) } else { is_line.then_some(ActKind::Line) }
}

/// `text` begins with a line that has an opening, and is no roll or table.
pub fn act<'t>(known: &KnownNames, text: &'t str) -> Parsed<'t, Act> {
    let done = |act| Ok((&text[text.len()..], act));
    let (rest, is_secret) = opt(word("secret")).map(|found| found.is_some()).parse(text)?;
    if let Ok((_, act)) = whole_line_act(text) {
        return done(act);
    }
    let (rest, verb) = lex::name(rest)?;
    let (head, body) = rest.split_once(':').unwrap_or((rest, &rest[rest.len()..]));
    match &*verb.to_lowercase() {
        "to" | "tell" | "brief" => {
            let (to, delay) = addressees(head);
            done(Act::Tell { to, delay, is_briefing: verb.eq_ignore_ascii_case("brief"), text: words(body) })
        }
        "truth" => done(Act::Truth(words(body))),
        "unit" if head.trim().is_empty() => lex::refuse(rest, reason!("free.unit_line")),
        "unit" => done(Act::Unit { name: one_line(head), details: details(known, body) }),
        "override" => {
            let which = (opt(word("secret")), opt(word("roll")), lex::number, opt(char(':')));
            let (text, (secret, _, roll, _)) = expect(which, || reason!("free.override_line"))(rest)?;
            done(Act::Override { is_secret: is_secret || secret.is_some(), roll, text: one_line(text) })
        }
        "show" => {
            let whole = one_line(rest);
            let (shown, disguise) = whole.split_once(" as:").or(whole.split_once(" as ")).unzip();
            let Some((units, to)) = shown.unwrap_or(&whole).rsplit_once(" to ") else {
                return lex::refuse(rest, reason!("free.to_whom"));
            };
            let (to, delay) = addressees(bare(to));
            let disguise = disguise.map(|disguise| details(known, disguise));
            done(Act::Show { units: unit_list(known, units), to, delay, disguise })
        }
        "hide" => match one_line(rest).rsplit_once(" from ") {
            Some((units, from)) => done(Act::Hide { units: unit_list(known, units), from: names(bare(from)) }),
            None => lex::refuse(rest, reason!("free.to_whom")),
        },
        "send" => {
            let whole = one_line(rest);
            let (name, to) = whole.rsplit_once(" to ").unwrap_or((&whole, ""));
            // The judge finds the file, and so its hash.
            done(Act::File { name: name.trim_matches('"').to_owned(), hash: Digest::default(), to: names(bare(to)) })
        }
        "excuse" => done(Act::Excuse(one_line(bare(rest)))),
        "recall" => done(Act::Recall(one_line(bare(rest)))),
        "over" => {
            let whom = word("to")(rest).map_or("", |(whom, ())| bare(whom));
            done(Act::Over(Some(one_line(whom)).filter(|whom| !whom.is_empty() && word("you")(whom).is_err())))
        }
        _ => {
            let (rest, ()) = any_word(&["game", "the game"])(rest)?;
            let (first, below) = rest.split_once('\n').unwrap_or((rest, ""));
            let (result, text) =
                if first.contains(':') { rest.split_once(':').unwrap_or_default() } else { (first, below) };
            let (_, winner) = expect(ending, || reason!("free.end_line"))(result)?;
            match winner {
                // `end game: Blue wins`
                None if let Ok((_, Some(winner))) = ending(text.lines().next().unwrap_or_default()) => {
                    done(Act::End { winner: Some(winner), text: words(text.split_once('\n').unwrap_or_default().1) })
                }
                winner => done(Act::End { winner, text: words(text) }),
            }
        }
    }
}

/// `Blue; at the ford; strength 400; withdraws for two moves`
fn details(known: &KnownNames, text: &str) -> UnitDetails {
    let mut details = UnitDetails::default();
    let mut states = Vec::new();
    let text = one_line(text);
    let mark = if text.contains(';') { ";" } else { ", " };
    for piece in text.split(mark).map(bare).filter(|piece| !piece.is_empty()) {
        let after = |key| word(key)(piece).ok().map(|(rest, ())| rest.trim_start_matches([' ', ':']).to_owned());
        let is_number = piece.starts_with(|c: char| c.is_ascii_digit()) || word("about")(piece).is_ok();
        if let Some(side) = after("side").or(known.participants.side_named(piece).ok().map(str::to_owned)) {
            details.side = Some(side);
        } else if let Some(name) = after("called") {
            details.called = Some(name);
        } else if let Some(place) = after("place").or(is_place(piece).then(|| piece.to_owned())) {
            details.place = Some(details.place.map_or(place.clone(), |first| format!("{first}, {place}")));
        } else if let Some(strength) = after("strength").or(is_number.then(|| piece.to_owned())) {
            details.strength = Some(strength);
        } else {
            states.push(after("state").unwrap_or_else(|| piece.to_owned()));
        }
    }
    if !states.is_empty() {
        let state = states.join(", ");
        let (state, moves) = span_of_turns(&state, &[" for "]);
        details.state = Some(if state.eq_ignore_ascii_case("none") { String::new() } else { state.to_owned() });
        details.moves = moves;
    }
    details
}

/// A unit's own name may have an "and" in it.
fn unit_list(known: &KnownNames, list: &str) -> Vec<String> {
    let is_one = |name: &str| known.units.iter().any(|unit| unit.eq_ignore_ascii_case(name.trim()));
    let each = |piece: &str| if is_one(piece) { vec![one_line(piece)] } else { names(piece) };
    if is_one(list) { vec![one_line(list)] } else { list.split(',').flat_map(each).collect() }
}

fn begins_with_a_unit(known: &KnownNames, text: &str) -> bool {
    known.units.iter().any(|unit| plain(text).starts_with(&plain(unit)))
}

/// `send the guns to Ney` is prose.
fn names_a_file(known: &KnownNames, rest: &str) -> bool {
    let name = rest.rsplit_once(" to ").unwrap_or_default().0.trim().trim_matches('"');
    known.files.iter().any(|file| file.eq_ignore_ascii_case(name))
        || name.rsplit_once('.').is_some_and(|(_, ending)| (1..=5).contains(&ending.len()) && !ending.contains(' '))
}

/// "In Lindau" and "on hill 203" are, but not "in square".
fn is_place(text: &str) -> bool {
    let is_named = |(rest, ()): (&str, ())| rest.contains(|c: char| c.is_uppercase() || c.is_ascii_digit());
    any_word(&PLACES)(text).is_ok() || any_word(&["in", "on", "hex", "square"])(text).is_ok_and(is_named)
}

fn whole_line_act(line: &str) -> Parsed<'_, Act> {
    let act = alt((
        value(Act::NextTurn, any_word(&["next turn", "first turn"])),
        value(Act::CloseOrders, word("close orders")),
        value(Act::ShowOwn, word("show own")),
    ));
    terminated(act, (opt((lex::comma, word("please"))), end)).parse(line)
}

/// What may follow `end game`: nothing, `, a draw`, or `, Blue wins`.
fn ending(input: &str) -> Parsed<'_, Option<String>> {
    let result = bare(input).trim_start_matches([',', ' ']);
    match result.strip_suffix(" wins").or(result.strip_suffix(" win")) {
        Some(side) => Ok(("", Some(one_line(side)))),
        None => value(None, (opt(any_word(&["a draw", "draw", "drawn"])), peek(end))).parse(result),
    }
}

fn addressees(text: &str) -> (Vec<String>, u32) {
    let text = one_line(text);
    let (list, delay) = span_of_turns(&text, &[" in ", " after "]);
    (names(list), delay.unwrap_or(0))
}

/// Takes `in 2 turns`, or the like, off the end.
fn span_of_turns<'t>(text: &'t str, leads: &[&str]) -> (&'t str, Option<u32>) {
    let spelt = |input| {
        let found = (1..).zip(NUMBERS).find_map(|(number, name)| Some((word(name)(input).ok()?.0, number)));
        found.map_or_else(|| lex::no_match(input), Ok)
    };
    let count = alt((lex::number, spelt, value(1, word("a"))));
    let mut turns =
        delimited(lex::gap, count, preceded(opt(word("more")), (any_word(&["turns", "turn", "moves", "move"]), end)));
    let mut cuts = leads.iter().filter_map(|lead| text.rsplit_once(lead));
    cuts.find_map(|(before, after)| Some((before, Some(turns.parse(after).ok()?.1)))).unwrap_or((text, None))
}

fn names(list: &str) -> Vec<String> {
    items(list).map(one_line).collect()
}

fn bare(text: &str) -> &str {
    text.trim().trim_end_matches(['.', '!', ',', ';'])
}
