//! The outcomes of a roll or a table, as people write them.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, i32 as signed, one_of, satisfy, space0};
use nom::combinator::{eof, map_opt, not, opt, value};
use nom::multi::many_m_n;
use nom::sequence::{preceded, terminated};

use super::doubt::Doubt;
use super::{adjustments, modifiers};
use crate::free::dice_expression::DiceExpression;
use crate::free::outcome_table::{OutcomeTable, Span};
use crate::notation::lex::{self, Parsed, any_word, word};
use crate::notation::text::one_line;
use crate::reason::reason;

pub const QUOTES: [char; 3] = ['"', '\u{201c}', '\u{201d}'];
const LONGEST_LIST: usize = 20;

/// Whether a line is a row of a table.
pub fn is_row(line: &str) -> bool {
    spans(line).is_ok()
}

/// A row, and not the odds `3-1` or the hex `1204`.
pub fn may_be_outcome(line: &str) -> bool {
    spans(line).is_ok_and(|(_, spans)| !matches!(spans[..], [Span::Between(from, to)] if from > to || from > 100))
}

/// `-1 woods`, but not `-1: left`, `-1 or less left`, `-2 to 0 left` or the `-1 AE` of a results table.
fn may_be_modifier(row: &str) -> bool {
    if modifiers::modifier(row).is_ok_and(|(rest, it)| it.size < 0 && word("for")(rest).is_ok()) {
        return true;
    }
    let row = lex::bullet(row).map_or(row, |(rest, ())| rest).trim_start();
    let Ok((rest, _)) = modifiers::closed_up(row) else { return false };
    let is_lone = spans(row).is_ok_and(|(_, spans)| matches!(spans[..], [Span::Between(from, to)] if from == to));
    let first = rest.split_whitespace().next().unwrap_or_default();
    let is_code = row.starts_with('-') && first.starts_with(char::is_uppercase) && !first.contains(char::is_lowercase);
    is_lone && !first.starts_with([':', '=']) && (!is_code || word("drm")(rest).is_ok())
}

/// A number in the purpose, such as the odds of an attack, is no row. Rows are known by coming after a
/// question mark or on a line of their own, or by there being several.
pub fn question_and_rows(text: &str, signs_are_rows: bool) -> (&str, &str) {
    let quoted = text.strip_prefix(QUOTES).and_then(|inner| inner.split_once(QUOTES));
    let begins_a_row = |text: &str| is_row(text) && (signs_are_rows || !may_be_modifier(text));
    let is_start = |at: &usize| (*at == 0 || text[..*at].ends_with([' ', '\n'])) && begins_a_row(&text[*at..]);
    let from = quoted.map_or(0, |(_, rest)| text.len() - rest.len());
    let starts: Vec<_> = text.char_indices().map(|(at, _)| at).filter(|at| *at >= from).filter(is_start).collect();
    let above = |at: usize| text[..at].trim_end_matches(' ');
    let is_announced = |at: &usize| above(*at).ends_with(['?', '\n']) || (from > 0 && above(*at).len() <= from + 1);
    let is_several = |at: &usize| {
        !spans(&text[*at..]).is_ok_and(|(_, spans)| matches!(spans[..], [Span::Between(from, to)] if from >= to))
    };
    // A comma begins a row only after a range and its outcome.
    let first_range = starts.iter().copied().find(is_several);
    let first_outcome = first_range.and_then(|start| Some(start + text[start..].find(char::is_alphabetic)?));
    let is_listed = |at: &usize| above(*at).ends_with(',') && first_outcome.is_some_and(|outcome| outcome < *at);
    let later = starts.iter().copied().find(|at| above(*at).ends_with([';', '\n']) || is_listed(at));
    let earlier = || starts.iter().copied().filter(|at| later.is_some_and(|later| *at < later));
    let is_asked = |at: &usize| above(*at).ends_with('?') && later.is_none_or(|later| *at < later);
    let first = starts.iter().copied().find(is_asked).or_else(|| match later {
        Some(later) if above(later).ends_with('\n') => Some(later),
        _ => {
            let marked = earlier().find(|at| above(*at).ends_with([':', '.'])).or(earlier().find(is_several));
            marked.or(earlier().find(|at| *at == 0)).or(earlier().next_back())
        }
    });
    text.split_at(first.or(starts.iter().copied().find(is_announced)).unwrap_or(text.len()))
}

/// The stakes of one roll. `whole` is pointed at if no one row is at fault.
pub fn stakes<'t>(dice: DiceExpression, text: &'t str, whole: &'t str) -> Result<OutcomeTable, Doubt<'t>> {
    let pieces = pieces(text);
    // Only rows that cover every total by name show that a signed number is one of them.
    let has_else = pieces.iter().any(|piece| spans(piece).is_ok_and(|(_, spans)| spans == [Span::Otherwise]));
    let signs_are_rows = dice.bounds().0 < 0 && !has_else;
    let signed = pieces.iter().copied().find(|piece| !signs_are_rows && may_be_modifier(piece));
    let below = || text.lines().skip(1).find(|line| !is_row(line) && adjustments::begins_a_line(line));
    match signed.or_else(below) {
        Some(at) => Err(Doubt::new(at, reason!("roll.among_outcomes"))),
        None => outcome_table(dice, text, whole, false),
    }
}

pub fn outcome_table<'t>(
    dice: DiceExpression,
    text: &'t str,
    whole: &'t str,
    is_table: bool,
) -> Result<OutcomeTable, Doubt<'t>> {
    let mut rows = Vec::new();
    let mut sources = Vec::new();
    for piece in pieces(text) {
        let (outcome, spans) = spans(piece).map_err(|_| Doubt::new(piece, reason!("roll.row")))?;
        for span in spans {
            rows.push((span, one_line(outcome.trim_end_matches([';', ',', '.', ' ', '\n']))));
            sources.push(piece);
        }
    }
    OutcomeTable::new(dice, rows, is_table)
        .map_err(|(index, reason)| Doubt::new(index.map_or(whole, |index| sources[index]), reason))
}

/// The text of each row.
fn pieces(text: &str) -> Vec<&str> {
    let has_semicolons = text.contains([';', '\n']);
    let is_break = |(at, c): &(usize, char)| {
        let is_mark =
            matches!(c, ';' | '\n') || (*c == ',' && !has_semicolons && !text[..*at].ends_with(char::is_numeric));
        is_mark && is_row(&text[at + 1..])
    };
    let breaks: Vec<_> = text.char_indices().filter(is_break).map(|(at, _)| at).collect();
    let starts = [0].into_iter().chain(breaks.iter().map(|at| at + 1));
    let pieces =
        starts.zip(breaks.iter().copied().chain([text.len()])).map(|(start, end)| text[start..end].trim_start());
    pieces.filter(|piece| !piece.trim_matches([';', ' ', '\n']).is_empty()).collect()
}

/// A row's totals, and the mark after them: `1-4`, or a list such as `1, 3 or 5-6`.
fn spans(input: &str) -> Parsed<'_, Vec<Span>> {
    let joint = || any_word(&["or", "and"]);
    let between = alt((value((), (one_of(",&/"), opt(joint()))), joint()));
    let list = (span, many_m_n(1, LONGEST_LIST, preceded((space0, between), span)));
    let list = map_opt(list, |(first, more)| joined(first, more));
    let spans = alt((list, span.map(|span| vec![span])));
    let mark = preceded(space0, alt((value((), one_of(":=).,")), value((), (satisfy(lex::is_dash), char(' '))))));
    let end = (opt(mark), alt((value((), one_of(" ;\n")), value((), eof))));
    let tight = value((), (one_of(":="), not(one_of("0123456789"))));
    preceded((space0, opt((one_of("*\u{2022}"), char(' ')))), terminated(spans, alt((value((), end), tight))))
        .parse(input.strip_prefix("- ").unwrap_or(input))
}

/// With neighbours run together. Totals that do not rise are no list: `4-6, 2 hits`.
fn joined(first: Span, more: Vec<Span>) -> Option<Vec<Span>> {
    let mut spans = vec![first];
    for span in more {
        let (Span::Between(_, top) | Span::AtMost(top)) = *spans.last()? else { return None };
        let (Span::Between(bottom, _) | Span::AtLeast(bottom)) = span else { return None };
        match (spans.last_mut()?, span) {
            _ if bottom <= top => return None,
            (Span::Between(_, end), Span::Between(_, to)) if bottom - 1 == top && bottom <= to => *end = to,
            _ => spans.push(span),
        }
    }
    Some(spans)
}

fn span(input: &str) -> Parsed<'_, Span> {
    let or = |words| preceded(any_word(&["or", "and"]), any_word(words));
    let upward = alt((value((), char('+')), or(&["more", "higher", "over", "above", "up"])));
    let dash = preceded(space0, alt((value((), satisfy(lex::is_dash)), word("to"))));
    alt((
        preceded(tag("<="), total).map(Span::AtMost),
        preceded(tag(">="), total).map(Span::AtLeast),
        preceded(char('<'), total).map(|total| Span::AtMost(total.saturating_sub(1))),
        value(Span::Otherwise, any_word(&["else", "otherwise"])),
        terminated(total, upward).map(Span::AtLeast),
        terminated(total, or(&["less", "lower", "under", "below"])).map(Span::AtMost),
        (total, dash, total).map(|(from, (), to)| Span::Between(from, to)),
        total.map(|only| Span::Between(only, only)),
    ))
    .parse(input)
}

/// Percentile dice show a hundred as two noughts.
fn total(input: &str) -> Parsed<'_, i32> {
    preceded(space0, alt((value(100, terminated(tag("00"), not(one_of("0123456789")))), signed))).parse(input)
}
