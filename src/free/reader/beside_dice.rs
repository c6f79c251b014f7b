//! The dice of a roll, and all that stands between them and its purpose: `3#4d6! +1 drop lowest`.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of, satisfy, space0};
use nom::combinator::{opt, peek, value};
use nom::sequence::{preceded, terminated};

use super::adjustments::{self, Adjustment, ends_a_clause};
use super::dice_words::{digits, handful, is_dice, number, said, word_end};
use super::draft::{Draft, FirstModifier, Place};
use super::modifiers::{self, Form, Modifier};
use crate::free::dice_term::Term;
use crate::notation::lex::{self, Parsed};
use crate::reason::reason;

/// More than any sound roll has.
const MOST_PARTS: usize = 60;

/// `6#`, `three rolls of`, `3 x` or `10*`, before the dice or the name of a table.
pub fn repeats(input: &str) -> Parsed<'_, Adjustment> {
    let sure =
        alt((value((), preceded(space0, char('#'))), said(&["rolls of", "separate", "times", "lots of", "sets of"])));
    let cross = (space0, one_of("xX*\u{d7}"), peek(preceded((space0, opt(char('('))), handful)));
    let crossed = |(n, (_, cross, _))| {
        if cross == '*' { Adjustment::Multiply(n) } else { Adjustment::MultiplyOrRepeat(n) }
    };
    let repeats = alt((
        terminated(number, sure).map(Adjustment::Repeat),
        value(Adjustment::Repeat(2), said(&["twice"])),
        (number, cross).map(crossed),
    ));
    terminated(repeats, (opt(said(&["for"])), space0)).parse(input)
}

/// Whether a line begins as dice do.
pub fn begins_with_dice(line: &str) -> bool {
    (space0, opt(repeats), opt(char('(')), handful).parse(line).is_ok()
}

/// Reads dice into `draft`, if `line` begins with some, and gives what is left. `is_literal` is for notation alone.
pub fn read<'t>(draft: &mut Draft<'t>, line: &'t str, is_literal: bool) -> Option<&'t str> {
    let inner = line.trim_start().strip_prefix('(');
    let (rest, term) = handful(inner.unwrap_or(line)).ok()?;
    draft.terms.push(term);
    let mut rest = read_more(draft, rest, is_literal);
    if inner.is_some()
        && let Some(after) = rest.trim_start().strip_prefix(')')
    {
        let factor = preceded((space0, one_of("xX*\u{d7}"), space0), terminated(digits, word_end));
        let (after, factor) = opt(factor).parse(after).ok()?;
        draft.multiply(factor.unwrap_or(1));
        rest = read_more(draft, after, is_literal);
    }
    Some(rest)
}

/// Whatever follows dice, or the name of a table.
pub fn read_more<'t>(draft: &mut Draft<'t>, mut rest: &'t str, is_literal: bool) -> &'t str {
    for _ in 0..MOST_PARTS {
        let part = notation(draft, rest, is_literal).or_else(|| if is_literal { None } else { set_off(draft, rest) });
        match part {
            Some(after) => rest = after,
            None => break,
        }
    }
    rest
}

/// Notation that is not known must not be passed over as the purpose: its writer would expect other dice.
pub fn require_an_end<'t>(draft: &mut Draft<'t>, rest: &'t str) {
    let is_glued = rest.starts_with(|c: char| !c.is_whitespace() && !":;,.?([".contains(c) && !lex::is_dash(c));
    let next = rest.trim_start_matches(' ');
    let is_operator = next.starts_with(['*', '/', '<', '>', '=', '!', '+', '^', '\u{d7}', '\u{2264}', '\u{2265}']);
    let is_decimal = rest.strip_prefix(['.', ',']).is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let is_unread_number = modifiers::closed_up(next).is_ok_and(|(after, _)| !is_ordinal_or_odds(after));
    if is_glued || is_operator || is_decimal || is_unread_number {
        draft.refuse(next.split(' ').next().unwrap_or(next), reason!("roll.malformed"));
    }
}

/// What follows the 3 of `3rd` or `3:1`.
pub fn is_ordinal_or_odds(after: &str) -> bool {
    let is_odds = (char(':'), digits).parse(after).is_ok();
    is_odds || (!after.starts_with(' ') && said(&["st", "nd", "rd", "th"])(after).is_ok())
}

/// `+ d4`, `plus two dice`
pub fn more_dice(input: &str) -> Parsed<'_, Term> {
    let (after_sign, sign) = preceded(space0, alt((modifiers::sign, modifiers::sign_in_words))).parse(input)?;
    let (rest, term) = handful(after_sign)?;
    let word = after_sign.trim_start();
    // "- D4 attacks" is a dash and a hex.
    if after_sign.starts_with(" D") && !is_dice(word) {
        return lex::no_match(input);
    }
    Ok((rest, Term { is_subtracted: sign < 0, ..term }))
}

/// A suffix, more dice or a modifier.
fn notation<'t>(draft: &mut Draft<'t>, rest: &'t str, is_literal: bool) -> Option<&'t str> {
    if let Ok((after, adjustment)) = adjustments::suffix(rest) {
        let at = taken(rest, after);
        if draft.first_modifier.is_some() && !matches!(adjustment, Adjustment::Count(_) | Adjustment::Multiply(_)) {
            draft.doubt(at, reason!("roll.about_the_dice", at));
        }
        draft.adjust(at, adjustment);
        return Some(after);
    }
    if let Ok((after, term)) = more_dice(rest) {
        if draft.terms.is_empty() {
            draft.refuse(taken(rest, after), reason!("roll.table_has_its_dice"));
        }
        draft.terms.push(term);
        return Some(after);
    }
    let (after, modifier) = modifiers::modifier(rest).ok()?;
    if is_literal && !matches!(modifier.form, Form::ClosedUp | Form::Spaced) {
        return None;
    }
    add_modifier(draft, taken(rest, after), after, modifier, !rest.starts_with(' '))
}

fn add_modifier<'t>(
    draft: &mut Draft<'t>,
    at: &'t str,
    after: &'t str,
    modifier: Modifier,
    is_glued: bool,
) -> Option<&'t str> {
    let Modifier { size, form } = modifier;
    let may_be_a_dash = size < 0 && !is_glued;
    let range = (satisfy(lex::is_dash), digits, word_end).parse(after).ok();
    match (form, range) {
        // "- 3-1 attack", "- 1-4 they run"
        (Form::Spaced, Some(_)) if may_be_a_dash => return None,
        (Form::ClosedUp, Some((words, _))) if may_be_a_dash && said(&["attack", "odds", "assault"])(words).is_ok() => {
            draft.refuse(at, reason!("roll.dash_or_minus", size = -size));
        }
        (Form::Spaced, None) if may_be_a_dash && after.trim_start().starts_with(char::is_alphabetic) => {
            draft.doubt(at, reason!("roll.dash_or_minus", size = -size));
        }
        (Form::Unsigned, _) => draft.doubt(at, reason!("roll.which_sign", at)),
        _ if !is_glued && draft.counts_successes() => draft.refuse(at, reason!("roll.modifier_of_a_count")),
        _ if !is_glued && modifiers::is_qualified(after) => draft.refuse(at, reason!("roll.loose_modifier", at)),
        _ => {}
    }
    let may_be_net = is_glued || form == Form::Tagged;
    draft.first_modifier.get_or_insert(if may_be_net { FirstModifier::MayBeNet } else { FirstModifier::OneOfAList });
    draft.add_modifier(size);
    Some(after)
}

/// Words about the dice, or a modifier, perhaps after a comma or "with", or alone in brackets.
fn set_off<'t>(draft: &mut Draft<'t>, rest: &'t str) -> Option<&'t str> {
    let text = rest.trim_start_matches([' ', ',']);
    let led = said(&["with a", "with", "and", "then"])(text).map_or(text, |(after, ())| after.trim_start());
    for start in [text, led] {
        let inner = start.strip_prefix(['(', '[']).map(str::trim_start);
        let past_bracket = |after: &'t str| match inner {
            Some(_) => after.trim_start().strip_prefix([')', ']']),
            None => Some(after),
        };
        let start = inner.unwrap_or(start);
        if let Ok((after, (adjustment, plainness))) = adjustments::in_words(start) {
            let end = past_bracket(after)?;
            let ends_a_clause = ends_a_clause(after) || adjustments::in_words(after.trim_start()).is_ok();
            let place = Place { is_beside_dice: true, opens_a_clause: true, ends_a_clause, is_in_a_sentence: false };
            return draft.weigh(taken(start, after), adjustment, plainness, place).then_some(end);
        }
        // After a comma, a signed number may begin the outcomes.
        if let Ok((after, modifier)) = modifiers::modifier(start)
            && (inner.is_some() || led.len() < text.len() || modifier.form == Form::Tagged)
        {
            let end = past_bracket(after)?;
            return add_modifier(draft, taken(start, after), after, modifier, false).map(|_| end);
        }
    }
    None
}

/// The text that a parser took.
pub fn taken<'t>(input: &'t str, rest: &str) -> &'t str {
    input[..input.len() - rest.len()].trim()
}
