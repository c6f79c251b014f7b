//! Where an act begins, and which lines below belong to it.

use nom::branch::alt;
use nom::character::complete::{char, digit1, one_of, satisfy, space0};
use nom::combinator::{opt, value};
use nom::{Offset, Parser};

use super::acts::{ActKind, act_kind};
use super::doubt::Doubt;
use super::greetings::{is_courtesy, is_sign_off};
use super::known_names::KnownNames;
use super::{adjustments, dice_words, near_misses, repeats, rolls, stakes};
use crate::notation::Cursor;
use crate::notation::lex::{self, Parsed, word};
use crate::notation::text::looks_wrapped;
use crate::reason::reason;

/// The act that a line begins, if it does. At a table, rolls may be in a list.
pub fn beginning<'t>(known: &KnownNames, line: &'t str) -> Option<(&'t str, ActKind)> {
    let mut lead = (opt(alt((lex::bullet, numbering))), opt(word("please")));
    let start = if known.participants.umpire().is_none() { lead.parse(line).ok()?.0 } else { line }.trim_start();
    act_kind(known, start).filter(|_| !start.starts_with('#')).map(|act_kind| (start, act_kind))
}

/// `(2)`, `b)`, `2:`, `2 -`, `2.`
fn numbering(input: &str) -> Parsed<'_, ()> {
    let number = alt((value((), digit1), value((), satisfy(|c| c.is_ascii_alphabetic()))));
    let mark = alt((value((), one_of(".):")), value((), (char(' '), satisfy(lex::is_dash)))));
    value((), (space0, opt(char('(')), number, mark)).parse(input)
}

/// Takes the lines that belong to the act which `first` begins. `lines` has the next last.
pub fn gather<'t>(
    known: &KnownNames,
    whole: &'t str,
    first: &'t str,
    act_kind: ActKind,
    lines: &mut Vec<&'t str>,
    writer: &str,
) -> Result<&'t str, Doubt<'t>> {
    let has_a_list = act_kind == ActKind::Roll && !known.is_literal && repeats::before_a_list(first).is_some();
    let is_numbered = whole[..whole.offset(first)].rsplit('\n').next().is_some_and(|lead| numbering(lead).is_ok());
    let may_have_rows = matches!(act_kind, ActKind::Roll | ActKind::Table) && !is_numbered;
    let mut source = first.trim_end();
    let mut above = first;
    while let Some(ahead) = lines.iter().rev().position(|line| !line.trim().is_empty()) {
        let line = lines[lines.len() - 1 - ahead];
        let is_wrapped = ahead == 0 && looks_wrapped(above, line);
        let refuse = |reason| Err(Doubt::new(line, reason));
        // A comment in a file ends an act.
        let is_cut_off = whole[whole.offset(above) + above.len()..whole.offset(line)].contains('#');
        // "6: roll d6 more" is an outcome, and "2. roll d6" the next of a list.
        let is_an_outcome = may_have_rows && stakes::is_row(line) && lex::bullet(line).is_err();
        if let Some((start, next)) = beginning(known, line).filter(|_| !is_an_outcome) {
            // As in: His note reads: / To Keller: turn back.
            let is_cited = next == ActKind::Words && above.trim_end().ends_with(':') && source.matches(':').count() > 1;
            // As in: To Ney: ... / Roll a die to see whether they stand.
            let is_in_words = word("roll")(start).is_ok_and(|(rest, ())| dice_words::in_words(rest).is_ok());
            return match act_kind {
                ActKind::Words if ahead == 0 && ends_a_sentence(above, line) => refuse(reason!("free.maybe_wrapped")),
                ActKind::Words if is_cited => refuse(reason!("free.maybe_cited")),
                ActKind::Words if ahead == 0 && is_in_words && !rolls::mentions_a_roll(start) => {
                    refuse(reason!("roll.maybe"))
                }
                _ => Ok(source),
            };
        }
        let belongs = match act_kind {
            ActKind::Words => true,
            ActKind::Roll if has_a_list => {
                (ahead == 0 || above == first) && !is_sign_off(line, writer) && !is_courtesy(line, writer)
            }
            ActKind::Roll if ahead == 0 && !known.is_literal && adjustments::begins_a_line(line) => true,
            ActKind::Roll | ActKind::Table => is_wrapped || stakes::is_row(line),
            ActKind::Line => is_wrapped,
        };
        if !belongs || is_cut_off {
            break;
        }
        if let Some(doubt) = near_misses::doubt(known, line, is_wrapped, near_misses::addressed_by(known, first)) {
            return Err(doubt);
        }
        lines.truncate(lines.len() - 1 - ahead);
        source = Cursor::new(whole).through(source, line.trim_end());
        above = line;
    }
    Ok(source)
}

/// Whether `line` may be only the wrapped end of "... my chances in the" / "end game."
pub fn ends_a_sentence(above: &str, line: &str) -> bool {
    let is_unfinished = above.trim_end().ends_with(|c: char| c.is_alphabetic() || c == ',');
    is_unfinished && line.starts_with(char::is_lowercase) && looks_wrapped(above, line)
}
