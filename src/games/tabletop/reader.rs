//! The lenient reader of what people write, which tells an army's orders from prose: `grammar/tabletop.ebnf`.
//!
//! With no board any word may be a name. A line is an order if it is sound, or if a name and a colon are
//! followed by a verb. What is left is for `english`, which has the names.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of, space0};
use nom::combinator::{not, opt, peek, recognize, value, verify};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::command_reader::{command, is_verb, on_the_line, verb_meant_by};
use super::order::{Clause, Order};
use super::record_spelling::MOST_COMMANDS;
use super::unit_name;
use crate::notation::lex::{self, Parsed, any_word, bullet, comma, end, word};
use crate::notation::text::{looks_wrapped, unwrapped};
use crate::notation::{Break, Reading};
use crate::reason::reason;

/// In bytes. Past this no wrapped line is mended, since each attempt reads the whole order.
const LONGEST_ORDER: usize = 4000;
/// The first verb comes within so many bytes, even after the names of a whole army.
const OPENING: usize = 300;
const CONTINUE: &[&str] = &["continue", "carry on", "no changes", "no change"];
/// As a staff officer writes: "The Buffs will advance".
const WILL: &[&str] = &["will", "shall", "should", "must", "are to", "is to"];
/// After those, these are an order however the line goes on.
const MARTIAL: &[&str] = &["advance", "charge the", "fire at", "form line", "form column", "unlimber"];

pub fn read(text: &str) -> Reading<Order> {
    if !has_verb(text) {
        return Reading::Prose;
    }
    let text = unwrapped(text);
    let line = first_line(&text);
    if is_meant_as_order(line) || is_label(line) {
        return lex::read(&text, clauses);
    }
    if is_unaddressed(line) {
        lex::read(&text, |input| lex::refuse(input, reason!("tabletop.which_unit")))
    } else {
        Reading::Prose
    }
}

/// In a mail, one unit to a line is one order. In a file the next line is the other side's, unless
/// this one is left open.
pub fn continues(order: &str, next: &str, between: Break) -> bool {
    let first = first_line(order);
    let last = order.rsplit('\n').next().unwrap_or(order);
    if (between == Break::File && !last.ends_with([',', ':'])) || !(has_verb(order) || is_label(first)) {
        return false;
    }
    let is_more = |line| has_verb(line) && is_commands(line);
    if order == first && is_label(first) {
        return is_more(next);
    }
    let opening_lines = order.match_indices('\n').nth(2).map_or(order, |(at, _)| &order[..at]);
    let is_begun =
        || is_label(first) || is_meant_as_order(first) || is_meant_as_order(first_line(&unwrapped(opening_lines)));
    let is_clause = || (has_verb(next) && is_meant_as_order(next)) || is_more(next) || is_label(next);
    let joins_up = || {
        let is_broken = looks_wrapped(last, next) || matches!(read(order), Reading::Malformed(_));
        let joined = format!("{order}\n{}", next.trim_end());
        is_broken
            && match read(&joined) {
                Reading::Malformed(error) => error.span.start >= joined.len(),
                reading => !reading.is_prose(),
            }
    };
    is_begun() && (is_clause() || (between == Break::Mail && order.len() <= LONGEST_ORDER && joins_up()))
}

fn first_line(text: &str) -> &str {
    text.split(['\n', '#']).next().unwrap_or(text)
}

/// Nearly every line of a mail can be dismissed without parsing.
fn has_verb(text: &str) -> bool {
    let opening = text[..text.floor_char_boundary(OPENING)].to_ascii_lowercase();
    let is_verb = |word| is_verb(word) || matches!(word, "continue" | "carry" | "change" | "changes");
    let after_colon = opening.split_once(':').and_then(|(_, rest)| rest.split_whitespace().next());
    opening.split(|c: char| !c.is_ascii_alphabetic()).any(is_verb) || after_colon.and_then(verb_meant_by).is_some()
}

/// `Kempstons:`, with its commands on the lines below.
fn is_label(line: &str) -> bool {
    line.trim_end().ends_with(':') && (opt(bullet), units, char(':'), end).parse(line).is_ok()
}

fn is_meant_as_order(line: &str) -> bool {
    let Ok((rest, _)) = (opening, units, space0, char(':')).parse(line) else {
        // "Bold move!" is a compliment.
        let is_compliment = (lex::name, word("move"), end).parse(line).is_ok();
        let is_formal = (opening, units, any_word(WILL), any_word(MARTIAL)).parse(line).is_ok();
        return is_formal || (!is_compliment && matches!(lex::read(line, clauses), Reading::Order(_)));
    };
    // "Bob: hold on a moment" is a remark.
    let is_remark = |rest| any_word(&["on", "me", "you", "it", "my", "your", "that", "a", "is", "was"])(rest).is_ok();
    match command(rest) {
        Ok((rest, _)) => !is_remark(rest),
        Err(nom::Err::Failure(_)) => {
            rest.split_whitespace().skip(1).take(2).all(|word| word == "on" || !is_remark(word))
        }
        Err(_) => typo(rest).is_ok() || any_word(CONTINUE)(rest).is_ok(),
    }
}

/// Commands with no unit before them, up to the end of the line or to the next unit's.
fn is_commands(line: &str) -> bool {
    let first = (opt(bullet), opt(any_word(&["and then", "then", "and"])), command).parse(line);
    match first {
        Ok((rest, _)) => {
            end(rest).is_ok() || preceded(link, alt((command.map(drop), addressed.map(drop)))).parse(rest).is_ok()
        }
        // "form lien" must not be passed over, but "turn 3 was a bad one" must.
        Err(nom::Err::Failure(_)) => {
            line.split_whitespace().count() <= 3 && !line.contains(|c: char| c.is_ascii_digit())
        }
        Err(_) => false,
    }
}

/// A lone verb is as likely a battle cry or the end of a sentence, and "move 12" the number of a move.
fn is_unaddressed(line: &str) -> bool {
    let is_plain = any_word(&["advance", "retire", "charge", "form", "wheel", "fire at", "flank"])(line).is_ok();
    let parses = || (command, many0(preceded(link, command)), end).parse(line).is_ok();
    is_plain && line.split_whitespace().count() > 1 && parses()
}

fn clauses(input: &str) -> Parsed<'_, Order> {
    let (mut input, ()) = opening(input)?;
    let mut order = Order::default();
    let mut count = 0;
    // Where the clauses of the units last named begin, and whether they are still owed a command.
    let mut first = 0;
    let mut needs_command = false;
    loop {
        if let Ok((rest, ())) = any_word(CONTINUE)(input) {
            // "Gun: continue" leaves the gun as it was.
            input = rest;
            first = order.0.len();
            needs_command = false;
        } else if first < order.0.len()
            && let (rest, Some(commands)) = opt(command).parse(input)?
        {
            for clause in &mut order.0[first..] {
                clause.commands.extend(commands.iter().cloned());
            }
            input = rest;
            needs_command = false;
            count += (order.0.len() - first) * commands.len();
        } else if !needs_command && let Ok((rest, named)) = addressed(input) {
            first = order.0.len();
            order.0.extend(named.into_iter().map(|unit| Clause { unit, commands: Vec::new() }));
            input = rest;
            needs_command = true;
        } else {
            let typo = typo(input).or_else(|_| preceded(units, typo).parse(input));
            let reason =
                typo.map_or(reason!("tabletop.not_a_command"), |(_, likely)| reason!("tabletop.misspelt", likely));
            return lex::refuse(input, reason);
        }
        if count > MOST_COMMANDS {
            return lex::refuse(input, reason!("tabletop.long_order", most = MOST_COMMANDS));
        }
        if !needs_command && end(input).is_ok() {
            // A unit that is to continue need be named only to keep it out of "all".
            let has_all = order.0.iter().any(|clause| clause.unit.is_none() && !clause.commands.is_empty());
            order.0.retain(|clause| !clause.commands.is_empty() || (has_all && clause.unit.is_some()));
            return Ok((input, order));
        }
        (input, ()) = link(input)?;
    }
}

fn opening(input: &str) -> Parsed<'_, ()> {
    value((), (opt(bullet), opt((word("orders"), char(':'))))).parse(input)
}

/// Whatever stands between two commands.
fn link(input: &str) -> Parsed<'_, ()> {
    let (rest, between) = recognize((opt(one_of(".!")), comma)).parse(input)?;
    let rest = if between.contains('\n') { opt(bullet).parse(rest)?.0 } else { rest };
    value((), opt(word("then"))).parse(rest)
}

/// The units with which a clause begins. With no colon, a command must follow on their line.
fn addressed(input: &str) -> Parsed<'_, Vec<Option<String>>> {
    let (rest, named) = units(input)?;
    if let Ok((rest, _)) = (space0::<_, lex::ParseFailure>, char(':')).parse(rest) {
        return Ok((rest, named));
    }
    let (rest, _) = opt(on_the_line(alt((lex::dash, value((), char(',')), any_word(WILL))))).parse(rest)?;
    match on_the_line(alt((command.map(drop), any_word(CONTINUE)))).parse(rest) {
        Err(nom::Err::Error(_)) => lex::no_match(input),
        _ => Ok((rest, named)),
    }
}

fn units(input: &str) -> Parsed<'_, Vec<Option<String>>> {
    let unit = || {
        let all = (any_word(&["all", "everyone", "everybody"]), opt(any_word(&["units", "others", "else"])));
        let is_whole = |name: &str, rest: &str| is_before_a_colon(rest) || unit_name::is_capitalised(name);
        let name = move |input| unit_name::in_order(input, is_whole);
        let titled = (any_word(&["general", "brigadier"]), on_the_line(name), peek((space0, char(':'))));
        alt((
            value(None, all),
            titled.map(|(_, name, _)| Some(name)),
            preceded(opt(word("the")), verify(name, |word: &String| !unit_name::is_header(word))).map(Some),
        ))
    };
    let between = on_the_line(alt((value((), (lex::gap, one_of(",&"), opt(word("and")))), word("and"))));
    // "Scots, follow Gun" names one unit, though a unit may be called Follow.
    let no_command = |input| if command(input).is_ok() { lex::no_match(input) } else { Ok((input, ())) };
    let more = many0(preceded((between, no_command), on_the_line(unit())));
    (unit(), more).map(|(one, more)| [vec![one], more].concat()).parse(input)
}

/// At once, or at the end of a list of names.
fn is_before_a_colon(rest: &str) -> bool {
    let rest = first_line(rest).trim_start_matches(' ');
    rest.starts_with(':') || ((rest.starts_with([',', '&']) || word("and")(rest).is_ok()) && rest.contains(':'))
}

fn typo(input: &str) -> Parsed<'_, &'static str> {
    let (rest, written) = terminated(lex::name, not(char(':'))).parse(input)?;
    match verb_meant_by(written) {
        Some(verb) => Ok((rest, verb)),
        None => lex::no_match(input),
    }
}
