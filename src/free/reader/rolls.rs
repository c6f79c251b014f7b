//! `roll` and `table`, as people write them.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, i32 as signed, one_of, satisfy, space0};
use nom::combinator::{eof, map_opt, not, opt, peek, value};
use nom::multi::separated_list1;
use nom::sequence::{preceded, terminated};

use crate::free::act::{Act, Roll, RollKind};
use crate::free::dice_expression::{DiceExpression, LARGEST_MODIFIER, modifier};
use crate::free::outcome_table::{OutcomeTable, Span};
use crate::notation::lex::{self, Parsed, any_word, expect, word};
use crate::notation::text::one_line;
use crate::reason::reason;

const LONGEST_NAME: usize = 30;
const QUOTES: [char; 3] = ['"', '\u{201c}', '\u{201d}'];

/// Whether a line is a roll, in any game.
pub fn is_roll(line: &str) -> bool {
    word("roll")(line).is_ok_and(|(rest, ())| DiceExpression::parse(rest).is_ok())
}

/// Whether a line speaks of rolling some dice.
pub fn mentions_a_roll(line: &str) -> bool {
    let words: Vec<_> = line.split([' ', ',', ';']).filter(|word| !["", "a"].contains(word)).collect();
    words.windows(2).any(|pair| pair[0].eq_ignore_ascii_case("roll") && is_dice(pair[1]))
}

/// `2d6`, but not the hex `D4`.
pub fn is_dice(word: &str) -> bool {
    let is_hex = word.starts_with('D') && !["D6", "D10", "D20", "D100"].contains(&word);
    !is_hex && !matches!(DiceExpression::parse(word), Err(nom::Err::Error(_)))
}

/// Whether a line goes on as a roll does: with dice, or something like them, or a table.
pub fn is_dice_or_table(after_the_word: &str, tables: &[String]) -> bool {
    let mut words = after_the_word.split([' ', ':', ',']).filter(|word| !word.is_empty()).map(str::to_lowercase);
    let is_table = |word: &str| table_name(word).is_ok_and(|(_, name)| tables.contains(&name));
    match (words.next(), words.next()) {
        (None, _) => true,
        (Some(first), Some(second)) if first == "a" => is_dice(&second),
        (Some(first), Some(second)) if first == "on" => is_table(&second) || second == "the" || second == "table",
        (Some(first), _) => first.contains(|c: char| c.is_ascii_digit() || c == '%') || is_table(&first),
    }
}

/// All that follows the word.
pub fn roll(input: &str) -> Parsed<'_, Roll> {
    let (input, _) = opt(word("a")).parse(input.trim_start_matches([' ', ':']))?;
    if let (rest, Some(dice)) = opt(DiceExpression::parse).parse(input)? {
        let (question, rows) = question_and_rows(rest.trim_start_matches([' ', ':', ',', ';', '.']));
        let (rest, outcome_table) = outcome_table(dice, rows, input, false)?;
        return Ok((rest, Roll { kind: RollKind::Written(outcome_table), question: purpose(question) }));
    }
    let named = preceded((opt(word("on")), opt(word("the")), opt(word("table"))), table_name);
    let is_worded = peek(preceded(space0, (satisfy(char::is_alphabetic), not(one_of("0123456789%")))));
    let (rest, name) = expect(preceded(is_worded, named), || reason!("roll.what"))(input)?;
    let (rest, (_, modifier)) = (opt(word("table")), opt(modifier)).parse(rest)?;
    let modifier = modifier.unwrap_or(0);
    if modifier.unsigned_abs() > LARGEST_MODIFIER {
        return lex::refuse(input, reason!("roll.malformed"));
    }
    Ok((&rest[rest.len()..], Roll { kind: RollKind::Named { name, modifier }, question: purpose(rest) }))
}

/// `weather 2d6: 2-6 rain; 7-12 fair`
pub fn table(input: &str, is_secret: bool) -> Parsed<'_, Act> {
    let (rest, name) = expect(table_name, || reason!("roll.table_line"))(input)?;
    let dice = preceded((opt(char(':')), opt(word("on"))), DiceExpression::parse);
    let (rest, dice) = expect(dice, || reason!("roll.table_line"))(rest)?;
    let (rest, outcome_table) = outcome_table(dice, rest.trim_start_matches([' ', ':', ',', '\n']), input, true)?;
    Ok((rest, Act::Table { is_secret, name, outcome_table }))
}

/// One word of ASCII that begins with a letter.
fn table_name(input: &str) -> Parsed<'_, String> {
    let input = input.trim_start();
    let is_inside = |(at, c): &(usize, char)| {
        c.is_ascii_alphanumeric() || (*c == '-' && input[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic()))
    };
    let (name, rest) = input.split_at(input.char_indices().take_while(is_inside).count());
    let name = name.to_lowercase();
    let is_fit =
        name.starts_with(char::is_alphabetic) && name.len() <= LONGEST_NAME && !["and", "on"].contains(&&*name);
    if is_fit && !rest.starts_with(char::is_alphanumeric) { Ok((rest, name)) } else { lex::no_match(input) }
}

/// Whether a line is a row of a table.
pub fn is_row(line: &str) -> bool {
    span(line).is_ok()
}

/// Less the marks that lead up to it, or stand round it.
fn purpose(text: &str) -> String {
    let text = text.trim_start_matches(|c| lex::is_dash(c) || " :,;.".contains(c));
    let text = one_line(text.trim_end_matches(|c| lex::is_dash(c) || " :,;\n".contains(c)));
    let inner = text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
    inner.filter(|inner| !inner.contains(QUOTES)).map_or_else(|| text.clone(), str::to_owned)
}

/// A number in the purpose, such as the odds of an attack, is no row. Rows are known by coming after a
/// question mark or on a line of their own, or by there being several.
fn question_and_rows(text: &str) -> (&str, &str) {
    let quoted = text.strip_prefix(QUOTES).and_then(|inner| inner.split_once(QUOTES));
    let is_start = |at: &usize| (*at == 0 || text[..*at].ends_with([' ', '\n'])) && is_row(&text[*at..]);
    let from = quoted.map_or(0, |(_, rest)| text.len() - rest.len());
    let starts: Vec<_> = text.char_indices().map(|(at, _)| at).filter(|at| *at >= from).filter(is_start).collect();
    let above = |at: usize| text[..at].trim_end_matches(' ');
    let is_announced = |at: &usize| above(*at).ends_with(['?', '\n']) || (from > 0 && above(*at).len() <= from + 1);
    let is_several = |at: &usize| !matches!(span(&text[*at..]), Ok((_, Span::Between(from, to))) if from >= to);
    let is_listed = |at: &usize| {
        let mut before = starts.iter().take_while(|earlier| *earlier < at);
        above(*at).ends_with(',') && before.any(|earlier| is_several(earlier) && !is_in_a_list(&text[*earlier..*at]))
    };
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

/// `whole` is pointed at if no one row is at fault.
fn outcome_table<'a>(dice: DiceExpression, text: &'a str, whole: &'a str, is_table: bool) -> Parsed<'a, OutcomeTable> {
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
    let pieces: Vec<_> = pieces.filter(|piece| !piece.trim_matches([';', ' ', '\n']).is_empty()).collect();
    let mut rows = Vec::new();
    for piece in &pieces {
        let (outcome, span) = expect(span, || reason!("roll.row"))(piece)?;
        rows.push((span, one_line(outcome.trim_end_matches([';', ',', '.', ' ', '\n']))));
    }
    match OutcomeTable::new(dice, rows, is_table) {
        Ok(outcome_table) => Ok((&text[text.len()..], outcome_table)),
        Err((index, reason)) => lex::refuse(index.map_or(whole, |index| pieces[index]), reason),
    }
}

/// `1, 2,`
fn is_in_a_list(text: &str) -> bool {
    !text.contains(char::is_alphabetic)
}

/// A row's totals, and the mark after them.
fn span(input: &str) -> Parsed<'_, Span> {
    // Percentile dice show a hundred as two noughts.
    let total = || preceded(space0, alt((value(100, terminated(tag("00"), not(one_of("0123456789")))), signed)));
    let or = |words| preceded(any_word(&["or", "and"]), any_word(words));
    let upward = alt((value((), char('+')), or(&["more", "higher", "over", "above", "up"])));
    let dash = preceded(space0, alt((value((), satisfy(lex::is_dash)), word("to"))));
    let run = separated_list1(preceded(space0, alt((value((), char(',')), word("or")))), total());
    let run = map_opt(run, |totals: Vec<i32>| {
        let is_unbroken = totals.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        is_unbroken.then(|| Span::Between(totals[0], totals[totals.len() - 1]))
    });
    let span = alt((
        preceded(tag("<="), total()).map(Span::AtMost),
        preceded(tag(">="), total()).map(Span::AtLeast),
        preceded(char('<'), total()).map(|total| Span::AtMost(total.saturating_sub(1))),
        value(Span::Otherwise, any_word(&["else", "otherwise"])),
        terminated(total(), upward).map(Span::AtLeast),
        terminated(total(), or(&["less", "lower", "under", "below"])).map(Span::AtMost),
        (total(), dash, total()).map(|(from, (), to)| Span::Between(from, to)),
        run,
        total().map(|only| Span::Between(only, only)),
    ));
    let mark = preceded(space0, alt((value((), one_of(":=).,")), value((), (satisfy(lex::is_dash), char(' '))))));
    let end = (opt(mark), alt((value((), one_of(" ;\n")), value((), eof))));
    let tight = value((), (one_of(":="), not(one_of("0123456789"))));
    preceded((space0, opt((one_of("*\u{2022}"), char(' ')))), terminated(span, alt((value((), end), tight))))
        .parse(input.strip_prefix("- ").unwrap_or(input))
}
