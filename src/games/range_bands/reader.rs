//! The lenient reader of what people write: `grammar/range-bands.ebnf`.
//!
//! Units are named by the scenario, so with no board any word may be one. An order is told from
//! prose by its verb, and by how little follows that is not an order.

use std::collections::HashSet;
use std::sync::LazyLock;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, peek, value};
use nom::sequence::preceded;

use super::clause_reader::{
    ADVANCE, CONTINUE, DISCRETION, FIRE, HOLD, RETREAT, SHIFT, clauses, command, opening, posting, subject, subjects,
    typo, verb, verb_meant_by, zone,
};
use super::ground::Zone;
use super::order::Order;
use crate::notation::lex::{self, any_word, comma, end, word};
use crate::notation::text::{looks_wrapped, unwrapped};
use crate::notation::{Break, Reading};

/// In bytes. Past this no wrapped line is mended, since each attempt reads the whole order.
const LONGEST_ORDER: usize = 4000;
/// With more words than this after it, what began like an order is a sentence.
const STRAY_WORDS: usize = 4;

pub fn read(text: &str) -> Reading<Order> {
    if !is_meant_as_order(text) && !text.contains('\n') {
        return Reading::Prose;
    }
    let text = unwrapped(text);
    if is_meant_as_order(&text) || is_posting(first_line(&text)) { lex::read(&text, clauses) } else { Reading::Prose }
}

/// In a mail, one unit to a line is one order. In a file the next line is the other side's, unless
/// this one is left open.
pub fn continues(order: &str, next: &str, between: Break) -> bool {
    let last = order.rsplit('\n').next().unwrap_or(order);
    let is_wrapped = between == Break::Mail && looks_wrapped(last, next);
    if between == Break::File && !last.ends_with([',', ':']) {
        return false;
    }
    let is_clause = || {
        has_keyword(next)
            && (is_meant_as_order(next) || (opening, subjects, verb).parse(next).is_ok() || is_posting(next))
    };
    let opening_lines = order.match_indices('\n').nth(2).map_or(order, |(at, _)| &order[..at]);
    let is_begun =
        || is_meant_as_order(order) || is_posting(first_line(order)) || is_meant_as_order(&unwrapped(opening_lines));
    let joins_up = || {
        order.len() <= LONGEST_ORDER
            && (has_keyword(order) || has_keyword(next))
            && matches!(read(&format!("{order}\n{next}")), Reading::Order(_))
    };
    // The judge's own example, copied from a paragraph, is broken at no particular width.
    let completes = || {
        let Reading::Malformed(_) = read(order) else { return false };
        match read(&format!("{order}\n{next}")) {
            Reading::Malformed(after) => after.span.start > order.len(),
            reading => !reading.is_prose(),
        }
    };
    (is_clause() && is_begun())
        || (between == Break::Mail && order.len() <= LONGEST_ORDER && completes())
        || ((is_wrapped || last.ends_with(':')) && joins_up())
}

fn first_line(text: &str) -> &str {
    text.split(['\n', '#']).next().unwrap_or(text)
}

fn is_posting(line: &str) -> bool {
    (opening, posting, alt((end, value((), char(','))))).parse(line).is_ok()
}

/// Whether a text's first line is plainly an order, sound or not.
fn is_meant_as_order(text: &str) -> bool {
    let line = first_line(text);
    if !has_keyword(line) {
        return false;
    }
    let line = opening(line).map_or(line, |(rest, ())| rest);
    let is_brief = |rest: &str| rest.split_whitespace().count() <= STRAY_WORDS;
    let goes_on = |rest: &str| rest.split(',').skip(1).any(|later| (comma, subjects, verb).parse(later).is_ok());
    let parses = || matches!(lex::read(line, clauses), Reading::Order(_));

    if let Ok((rest, _)) = (word("deploy"), opt(char(':'))).parse(line) {
        let names_a_unit = subject(rest).is_ok_and(|(rest, _)| is_brief(rest) || posting_follows(rest));
        return names_a_unit || rest.starts_with(',') || goes_on(rest) || parses();
    }
    if let Ok((rest, _)) = (subjects, verb).parse(line) {
        let is_addressed = line[..line.len() - rest.len()].contains(':');
        return is_addressed || is_brief(rest) || goes_on(rest) || parses();
    }
    if let Ok((rest, ())) = alt((value((), verb), preceded(opt(word("all")), any_word(CONTINUE)))).parse(line) {
        let is_aimed = alt((value((), subject), value((), (opt(word("to")), lex::number)))).parse(rest);
        return is_aimed.is_ok_and(|(rest, ())| is_brief(rest)) || goes_on(rest) || parses();
    }
    if let Ok((rest, posting)) = posting(line) {
        // "John left" is prose, and so is "only 3 left".
        let is_plain = line.contains(':') || posting.places.len() > 1 || posting.places[0].1 == Zone::Centre;
        return if end(rest).is_ok() { is_plain } else { parses() };
    }
    // "Buffs dig in, Sikhs hold" must not be passed over for its first half.
    let ends_soundly =
        line.rsplit_once(',').is_some_and(|(_, last)| (comma, peek(subjects), command, end).parse(last).is_ok());
    (ends_soundly && subject(line).is_ok()) || (typo, alt((end, value((), char(',')), word("to")))).parse(line).is_ok()
}

/// Every line of every mail comes this way, and nearly all can be dismissed without parsing.
fn has_keyword(line: &str) -> bool {
    static KEYWORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let others = &["deploy", "move", "left", "centre", "center", "front", "right", "rear"];
        let phrases = [ADVANCE, RETREAT, HOLD, DISCRETION, SHIFT, FIRE, CONTINUE, others].into_iter().flatten();
        phrases.filter_map(|phrase| phrase.split([' ', '-']).find(|word| *word != "at")).collect()
    });
    let is_keyword = |word: &str| word.len() > 3 && (KEYWORDS.contains(word) || verb_meant_by(word).is_some());
    line.to_ascii_lowercase().split(|c: char| !c.is_ascii_alphabetic()).any(is_keyword)
}

fn posting_follows(rest: &str) -> bool {
    (opt(char(':')), opt(lex::number), zone).parse(rest).is_ok()
}
