//! Lines that begin no act, but may have been meant to.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::terminated;

use super::acts::{ActKind, act_kind};
use super::dice_words::is_dice;
use super::doubt::Doubt;
use super::known_names::KnownNames;
use super::rolls::mentions_a_roll;
use super::{loose_dice, secrecy};
use crate::free::act::Act;
use crate::free::participants::{items, plain};
use crate::notation::lex::{self, any_word, word};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::Seats;

const VERBS: [&str; 6] = ["truth", "unit", "override", "brief", "secret", "table"];
const LEADS: [&str; 5] = ["to", "tell", "brief", "for", "dear"];

fn is_like(word: &str, known: &str) -> bool {
    word.len() < 30 && strsim::osa_distance(&word.to_lowercase(), &known.to_lowercase()) <= 1
}

fn words(text: &str) -> Vec<&str> {
    text.split([' ', ':', ';', ',', '*', '(', ')']).filter(|word| !word.is_empty()).take(8).collect()
}

/// At a table, whatever is no act is a note for the others. An umpire's would go to nobody.
pub fn allow_stray<'t>(
    known: &KnownNames,
    line: &'t str,
    is_courtesy: bool,
    is_wrapped: bool,
) -> Result<(), Doubt<'t>> {
    let is_preface = word("here")(line).is_ok() && line.split_whitespace().count() <= 8;
    let doubt = || doubt(known, line, false, Seats::default());
    let found = match known.participants.umpire() {
        _ if line.trim().is_empty() => None,
        None if known.is_literal || line.starts_with("+ ") => None,
        None => {
            let doubt = secret(known, line, is_wrapped)
                .or_else(|| is_nearly_a_roll(known, line).then(|| maybe_a_roll(known, line)));
            doubt.or_else(|| loose_dice::in_a_note(known, line, is_wrapped))
        }
        Some(_) if line.starts_with('>') => None,
        Some(_) if is_courtesy && line.split_whitespace().count() <= 3 && !line.contains(':') => None,
        Some(_) if !is_courtesy && !is_preface => doubt().or_else(|| Some(Doubt::new(line, reason!("free.stray")))),
        Some(_) => doubt(),
    };
    found.map_or(Ok(()), Err)
}

/// The readers of the ruling that a line begins.
pub fn addressed_by(known: &KnownNames, first: &str) -> Seats {
    let list = any_word(&["to", "tell", "brief"])(first).map_or("", |(rest, ())| rest);
    items(list.split(':').next().unwrap_or_default()).flat_map(|name| known.seats_named(name).iter()).collect()
}

/// `readers` would get the line as things stand, so it may well begin with their own name.
pub fn doubt<'t>(known: &KnownNames, line: &'t str, is_wrapped: bool, readers: Seats) -> Option<Doubt<'t>> {
    if line.starts_with("+ ") {
        return None;
    }
    let bare = lex::bullet(line).map_or(line, |(rest, ())| rest).trim_start_matches([' ', '*', '_']);
    let begins_with_dice = words(bare).first().is_some_and(|it| is_dice(it));
    let begins_a_roll = matches!(act_kind(known, bare), Some(ActKind::Roll | ActKind::Table));
    if ((begins_with_dice || begins_a_roll) && !is_wrapped) || has_a_verb_and_dice(bare) {
        return Some(maybe_a_roll(known, line));
    }
    let slip = umpires_slip(known, bare, is_wrapped, readers).map(|reason| Doubt::new(line, reason));
    slip.or_else(|| secret(known, line, is_wrapped).filter(|_| !known.is_literal))
}

pub fn maybe_a_roll<'t>(known: &KnownNames, line: &'t str) -> Doubt<'t> {
    Doubt::new(line, reason!("roll.maybe")).guessing(line, loose_dice::guess(known, line))
}

fn secret<'t>(known: &KnownNames, line: &'t str, is_wrapped: bool) -> Option<Doubt<'t>> {
    let reason = || reason!("free.not_secret", has_umpire = known.participants.umpire().is_some());
    secrecy::asks_for_secrecy(known, line, is_wrapped).then(|| Doubt::new(line, reason()))
}

/// `*roll weather*`, `rol 2d6`
fn is_nearly_a_roll(known: &KnownNames, line: &str) -> bool {
    let bare = loose_dice::unmarked(line);
    matches!(act_kind(known, bare), Some(ActKind::Roll | ActKind::Table)) || has_a_verb_and_dice(bare)
}

fn has_a_verb_and_dice(line: &str) -> bool {
    let words = words(line);
    let begins =
        |known: &str| words.first().is_some_and(|first| is_like(first, known) && !first.eq_ignore_ascii_case("threw"));
    words.iter().take(3).any(|word| is_dice(word)) && ["roll", "secret", "throw"].into_iter().any(begins)
}

fn umpires_slip(known: &KnownNames, line: &str, is_wrapped: bool, readers: Seats) -> Option<Reason> {
    known.participants.umpire()?;
    let begins = |known: &str| words(line).first().is_some_and(|first| is_like(first, known));
    if line.starts_with(['|', '>']) {
        Some(reason!("free.maybe_quoted"))
    } else if mentions_a_roll(line) || (begins("roll") && line.contains([';', '?'])) {
        Some(reason!("roll.maybe"))
    } else if begins("replace") && line.contains('@') {
        Some(reason!("free.replace_line"))
    } else if is_addressed(known, line, is_wrapped, readers) || is_misspelt(known, line, is_wrapped) {
        Some(reason!("free.doubtful"))
    } else {
        buried_address(known, line).map(|_| reason!("free.run_together"))
    }
}

/// For an act that reads, but perhaps not as it was meant.
pub fn doubt_of(known: &KnownNames, act: &Act) -> Option<Reason> {
    match act {
        // "To the north: dust", where North is a side.
        Act::Tell { to, .. } => {
            let is_common =
                |name: &&String| name.strip_prefix("the ").is_some_and(|it| it.starts_with(char::is_lowercase));
            to.iter().find(is_common).filter(|name| known.is_name(name)).map(|at| reason!("free.maybe_a_place", at))
        }
        Act::Rolls { is_secret, rolls } => {
            let question = &rolls.first()?.question;
            let asks = |clause: &str| {
                let secretly =
                    any_word(&["secret", "secretly", "in secret", "hidden", "private", "privately", "whisper"]);
                terminated(secretly, (opt(any_word(&["roll", "please"])), lex::end)).parse(clause).is_ok()
            };
            let begins_so = words(question).first().is_some_and(|it| ["secret", "secretly", "hidden"].contains(it));
            let wants_secrecy = begins_so || question.split([',', ';', ':', '(', ')', '[', ']']).any(asks);
            (wants_secrecy && !is_secret).then(|| reason!("roll.secret_first"))
        }
        _ => None,
    }
}

/// `To Red:` or `Truth:` in the middle of a line, as when a mail program has run two together.
pub fn buried_address<'t>(known: &KnownNames, line: &'t str) -> Option<&'t str> {
    known.participants.umpire()?;
    let is_address = |rest: &&str| {
        let head = any_word(&["to", "tell", "brief"])(rest).ok().and_then(|(it, ())| it.split_once(':'));
        let is_list = |head: &str| head.len() < 60 && items(head).next().is_some_and(|it| known.begins_with_a_name(it));
        rest.starts_with("Truth:")
            || head.is_some_and(|(head, _)| is_list(head) && !head.contains(['.', '?']) && !head.ends_with(" as"))
    };
    let starts = line.match_indices([' ', '.']).map(|(at, _)| &line[at + 1..]);
    starts.filter(|rest| !rest.starts_with(' ')).find(is_address)
}

/// `Red: ...`, `For Red`, `@Red`, `Morell - ...`, `Dear Morel,`
fn is_addressed(known: &KnownNames, line: &str, is_wrapped: bool, readers: Seats) -> bool {
    let is_anothers = |name: &str| {
        let glued = name.strip_prefix("To").or(name.strip_prefix('@')).filter(|rest| known.is_name(rest));
        let name = glued.unwrap_or(name).trim_end_matches(['.', '!']);
        if known.is_name(name) {
            known.seats_named(name) != readers || readers == Seats::default()
        } else {
            name.len() > 3
                && name.starts_with(char::is_uppercase)
                && known.participants.names().any(|it| is_like(name, it))
        }
    };
    // Such words begin many a sentence.
    let is_marked =
        |name: &&str| line.contains(':') || !["all", "both", "everybody", "everyone"].contains(&&*plain(name));
    let names_another =
        |head: &str| is_anothers(head.trim()) || words(head).into_iter().filter(is_marked).any(is_anothers);
    let head = |marks: &[&str], most: usize| {
        let head = &line[..marks.iter().filter_map(|mark| line.find(mark)).min()?];
        (head.split_whitespace().count() <= most).then_some(head)
    };
    let dashed = head(&[" - ", " \u{2013} ", "\u{2014}", ";"], 3).filter(|_| !is_wrapped);
    let is_led = any_word(&LEADS)(line)
        .is_ok_and(|(rest, ())| dashed.is_some() || words(rest).into_iter().take(1).filter(is_marked).any(is_anothers));
    head(&[":"], 6).is_some_and(names_another)
        || line.starts_with('@')
        || !is_wrapped
            && (is_led
                || dashed.or(head(&[","], 1)).is_some_and(names_another)
                || (words(line).len() <= 2 && !line.ends_with('.') && names_another(line)))
}

/// `Truth - ...`, `Unit Jaeger at the bridge`, `Next turn please`
fn is_misspelt(known: &KnownNames, line: &str, is_wrapped: bool) -> bool {
    let words = words(line);
    let head = line.split([':', '-', '\u{2013}']).next().filter(|head| head.len() < line.len());
    let head = head.filter(|head| head.split_whitespace().count() <= 4);
    let is_verb = |word: &str| VERBS.iter().any(|verb| is_like(word, verb));
    let is_unit = |name: &str| known.units.iter().any(|unit| plain(unit) == plain(name));
    let is_table = |word: &&str| closest_match(word, known.tables.iter().map(String::as_str)).is_some();
    let is_short = words.len() <= 4 && !is_wrapped;
    act_kind(known, line).is_some()
        || head.is_some_and(|head| plain(head).split(' ').take(1).any(is_verb) || is_unit(head))
        || any_word(&["secret roll", "secret table", "note to self"])(line).is_ok()
        || (!is_wrapped && word("unit")(line).is_ok())
        || (is_short && any_word(&["next turn", "close orders", "end game"])(line).is_ok())
        || (words.first().is_some_and(|it| is_like(it, "roll")) && words.iter().skip(1).take(2).any(is_table))
}
