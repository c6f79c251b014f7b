//! Finds in a roll's purpose whatever is about its dice, so that none of it is passed over.

use nom::Offset;

use super::adjustments::{self, ends_a_clause};
use super::beside_dice::{is_ordinal_or_odds, more_dice, taken};
use super::dice_words::{begins_with_dice, has_any, is_word_start, last_word, said};
use super::draft::{Draft, FirstModifier, Place};
use super::modifiers::{self, Form, Modifier, OTHER_MEASURES};
use super::stakes::QUOTES;
use crate::free::dice_expression::too_long;
use crate::free::dice_term::{DieKind, Term};
use crate::notation::lex;
use crate::notation::text::one_line;
use crate::reason::reason;

const MOST_MODIFIERS: usize = 40;
/// After these, a modifier may be in the dice already, or be the other side's.
const NOT_TO_BE_ADDED: &str =
    "includes including incl inc included already not no without ignore ignoring was vs versus";
const BEGIN_A_NOUN: &str =
    "the an a his her their my your of is are was were not defender defenders defence defense strength";

const DENIALS: [&str; 7] = ["no", "not", "never", "cannot", "without", "don't", "don\u{2019}t"];

/// A modifier in a purpose, with the text from the one before, and all that follows.
struct Found<'t> {
    before: &'t str,
    at: &'t str,
    after: &'t str,
    modifier: Modifier,
    is_in_brackets: bool,
}

struct Scan<'d, 't> {
    draft: &'d mut Draft<'t>,
    text: &'t str,
    found: Vec<Found<'t>>,
    /// Where the last modifier ended.
    since: usize,
    is_in_brackets: bool,
    /// Whether a line below the roll has begun with "with".
    is_led: bool,
}

/// Reads `text` into the draft, and gives the purpose as it is to be recorded. Its modifiers stay in it, beside
/// their reasons, and add up to the roll's.
pub fn read<'t>(draft: &mut Draft<'t>, text: &'t str) -> String {
    let beside_the_dice = draft.modifier;
    let mut scan = Scan { draft, text, found: Vec::new(), since: 0, is_in_brackets: false, is_led: false };
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        rest = scan.read_at(rest).unwrap_or(&rest[first.len_utf8()..]);
    }
    if scan.add_modifiers() && beside_the_dice != 0 {
        format!("{beside_the_dice:+} {}", tidy(text))
    } else {
        tidy(text)
    }
}

/// Less the marks that lead up to it, or stand round it.
pub fn tidy(text: &str) -> String {
    let mut text = text.trim_start_matches([' ', ':', ',', ';', '.']);
    if !modifiers::modifier(text).is_ok_and(|(_, modifier)| modifier.form != Form::Spaced) {
        text = text.trim_start_matches(|c| lex::is_dash(c) || " :,;.".contains(c));
    }
    let text = one_line(text.trim_end_matches(|c| lex::is_dash(c) || " :,;\n".contains(c)));
    let inner = text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
    inner.filter(|inner| !inner.contains(QUOTES)).map_or_else(|| text.clone(), str::to_owned)
}

/// The first line below a roll that says more of it, and does not say so with "with".
pub fn unled_line(text: &str) -> Option<&str> {
    text.lines().skip(1).find(|line| adjustments::begins_a_line(line)).filter(|line| said(&["with"])(line).is_err())
}

impl<'t> Scan<'_, 't> {
    /// What is left, if something begins here.
    fn read_at(&mut self, rest: &'t str) -> Option<&'t str> {
        let before = &self.text[..self.text.offset(rest)];
        if rest.starts_with(['(', '[', ')', ']']) {
            self.is_in_brackets = rest.starts_with(['(', '[']);
        }
        if rest.starts_with(char::is_whitespace) {
            return None;
        } else if rest.starts_with('\u{b1}') {
            self.draft.refuse(rest, reason!("roll.malformed"));
            return None;
        } else if !is_word_start(before) {
            return self.read_inside_a_word(before, rest);
        } else if let Some(quoted) = rest.strip_prefix(QUOTES) {
            return quoted.split_once(QUOTES).map(|(_, after)| after);
        }
        self.is_led |= before.trim_end_matches(' ').ends_with('\n') && said(&["with"])(rest).is_ok();
        self.read_dice(before, rest)
            .or_else(|| self.read_words(before, rest))
            .or_else(|| self.read_modifier(before, rest))
    }

    /// `leader+1` and `guns+d4`, but not `T-34`, `4+1` or `D+1`.
    fn read_inside_a_word(&mut self, before: &'t str, rest: &'t str) -> Option<&'t str> {
        let (_, sign) = modifiers::sign(rest).ok()?;
        let word = last_word(before);
        let is_a_word = word.chars().count() > 2 && word.chars().all(char::is_alphabetic);
        if before.ends_with([')', ']']) {
            return self.read_dice(before, rest).or_else(|| self.read_modifier(before, rest));
        } else if sign > 0 && more_dice(rest).is_ok() {
            return self.read_dice(before, rest);
        }
        let (after, modifier) = modifiers::modifier(rest).ok().filter(|(_, it)| it.form != Form::Spaced)?;
        let is_small_word = before.ends_with(&word) && modifier.size > -10;
        if is_a_word && (sign > 0 || is_small_word) {
            let at = taken(rest, after);
            self.draft.doubt(at, reason!("roll.loose_modifier", at));
            return self.read_modifier(before, rest);
        }
        None
    }

    fn read_dice(&mut self, before: &'t str, rest: &'t str) -> Option<&'t str> {
        if let Ok((mut after, term)) = more_dice(rest) {
            let at = taken(rest, after);
            if self.draft.terms.is_empty() {
                self.draft.refuse(at, reason!("roll.table_has_its_dice"));
            } else if term.is_subtracted || modifiers::is_qualified(after) || self.draft.counts_successes() {
                self.draft.doubt(at, reason!("roll.loose_dice", at));
            }
            self.draft.terms.push(term);
            while let Ok((more, adjustment)) = adjustments::suffix(after) {
                self.draft.adjust(taken(after, more), adjustment);
                after = more;
            }
            // Its own modifier, as in "+ d4+1", follows.
            return Some(self.read_modifier(before, after).unwrap_or(after));
        }
        let is_percentile =
            self.draft.terms == [Term::new(1, DieKind::Sided(100))] && said(&["percentile"])(rest).is_ok();
        // Straight after the dice, even "D8" is no hex.
        let is_next = before.trim_matches([' ', ',', ';']).is_empty() && said(&["d4", "d8", "d12"])(rest).is_ok();
        if (begins_with_dice(before, rest) || is_next) && !is_percentile {
            let at = rest.split([' ', '\n']).next().unwrap_or(rest);
            let is_a_roll = last_word(before) == "roll";
            self.draft
                .refuse(at, if is_a_roll { reason!("roll.two_in_a_line") } else { reason!("roll.loose_dice", at) });
            return Some(&rest[at.len()..]);
        }
        None
    }

    fn read_words(&mut self, before: &'t str, rest: &'t str) -> Option<&'t str> {
        let (after, (adjustment, plainness)) = adjustments::in_words(rest).ok()?;
        let previous = last_word(before);
        // "3d6, one for each gun" says what the dice are.
        if ["one", "die"].contains(&&*previous)
            && said(&["for"])(rest).is_ok()
            && self.draft.terms.iter().any(|term| term.count > 1)
        {
            return None;
        }
        let last_words = before.split_whitespace().rev().take(2).take_while(|word| !word.ends_with([',', ';', ')']));
        if last_words.map(str::to_lowercase).any(|word| DENIALS.contains(&word.trim_start_matches('('))) {
            return Some(after);
        }
        let place = Place {
            is_beside_dice: false,
            opens_a_clause: opens_a_clause(before) || previous == "and",
            ends_a_clause: ends_a_clause(after),
            is_in_a_sentence: after.starts_with('?') || (!previous.is_empty() && has_any(&previous, BEGIN_A_NOUN)),
        };
        self.draft.weigh(taken(rest, after), adjustment, plainness, place).then_some(after)
    }

    fn read_modifier(&mut self, before: &'t str, rest: &'t str) -> Option<&'t str> {
        let Ok((after, modifier)) = modifiers::modifier(rest) else {
            // "+1.5", "-10%", "+2ish"
            let (after, _) = modifiers::closed_up(rest).ok().filter(|(after, _)| !is_ordinal_or_odds(after))?;
            let at = taken(rest, after);
            self.draft.refuse(at, reason!("roll.loose_modifier", at));
            return Some(after);
        };
        let since = self.text.get(self.since..before.len()).unwrap_or_default();
        let at = taken(rest, after);
        let found = Found { before: since, at, after, modifier, is_in_brackets: self.is_in_brackets };
        if self.is_prose(&found) {
            return None;
        } else if self.found.len() == MOST_MODIFIERS {
            self.draft.refuse(at, too_long());
            return Some(&after[after.len()..]);
        }
        if !self.is_led && !self.is_plain(&found) {
            self.draft.doubt(at, reason!("roll.loose_modifier", at));
        }
        self.since = self.text.offset(after);
        self.found.push(found);
        Some(after)
    }

    fn follows_a_modifier(&self) -> bool {
        self.draft.first_modifier.is_some() || !self.found.is_empty()
    }

    /// `3 infantry + 2 guns`, `hexes 1204 + 1305`, `attack - 2 brigades`, `- 3-1 attack`, `at 3 - 1`
    fn is_prose(&self, found: &Found) -> bool {
        let Modifier { size, form } = found.modifier;
        let is_dash = form == Form::Spaced && size < 0;
        let joins_numbers = found.before.chars().rev().take(40).any(|c| c.is_ascii_digit());
        let is_in_odds = modifiers::closed_up(found.after).is_ok()
            || found.before.trim_end().ends_with(|c: char| c.is_ascii_digit());
        let is_alone = !self.follows_a_modifier() && !self.is_led && !ends_a_clause(found.after);
        matches!(form, Form::Spaced | Form::Worded)
            && (size.abs() >= 100 || (is_dash && is_in_odds) || (is_alone && (is_dash || joins_numbers)))
    }

    /// Whether it can only be meant for the dice. A lone `at +2` may be the column of a table.
    fn is_plain(&self, found: &Found) -> bool {
        let clause = found.after.split([',', ';', ')', ']', '\n', ':']).next().unwrap_or_default();
        let reason = clause.split_whitespace().take_while(|word| modifiers::closed_up(word).is_err());
        let has_a_reason = (1..=2).contains(&reason.take(3).count()) && opens_a_clause(found.before);
        let has_a_fellow = found.after.split([' ', '(', '[']).take(8).any(|word| modifiers::closed_up(word).is_ok());
        let is_marked = said(&["for"])(found.after).is_ok() || last_word(found.before) == "with";
        let is_in_a_list = self.follows_a_modifier() || has_a_fellow;
        let is_for_something_else = said(&["to"])(found.after).is_ok() && said(&["to hit"])(found.after).is_err();
        match found.modifier.form {
            Form::Tagged | Form::Unsigned => true,
            _ if is_for_something_else || last_word(found.before) == "at" => false,
            Form::ClosedUp => is_in_a_list || is_marked || has_a_reason,
            Form::Spaced if found.modifier.size < 0 => false,
            Form::Spaced | Form::Worded => {
                is_marked || (self.follows_a_modifier() && !found.before.contains(|c: char| c.is_ascii_digit()))
            }
        }
    }

    /// Says whether any was added. They are not if they only explain the one beside the dice.
    fn add_modifiers(mut self) -> bool {
        let sum = |found: &[Found]| found.iter().map(|it| it.modifier.size).sum::<i32>();
        let is_a_total = |it: &mut Found| {
            it.before.trim_end().ends_with('=')
                || has_any(&last_word(it.before), "net total")
                || has_any(it.at, "net total")
        };
        let has_parts = self.found.len() > 1 || self.draft.first_modifier.is_some();
        let total = if has_parts { self.found.pop_if(is_a_total) } else { None };
        let Self { draft, found, is_led, .. } = self;
        for Found { before, at, after, modifier, .. } in &found {
            if modifier.form == Form::Unsigned {
                draft.doubt(at, reason!("roll.which_sign", at));
            } else if draft.counts_successes() {
                draft.refuse(at, reason!("roll.modifier_of_a_count"));
            } else if modifiers::is_qualified(after) || is_qualified_before(before) {
                draft.refuse(at, reason!("roll.loose_modifier", at));
            }
        }
        let mut is_added = !found.is_empty();
        if let (Some(first), Some(Found { at, .. }), false) = (draft.first_modifier, found.first(), is_led) {
            let may_be_net = first == FirstModifier::MayBeNet;
            let is_bracketed = found.iter().all(|it| it.is_in_brackets);
            is_added = sum(&found) != draft.modifier || !(may_be_net || is_bracketed);
            let is_plain =
                if is_added { !(may_be_net && is_bracketed) } else { is_bracketed && (may_be_net || found.len() > 1) };
            if !is_plain {
                draft.doubt(at, reason!("roll.counted_already", at));
            }
        }
        if is_added {
            draft.add_modifier(sum(&found));
        }
        if let Some(Found { at, .. }) = total.filter(|total| total.modifier.size != draft.modifier) {
            draft.refuse(at, reason!("roll.wrong_total", at, sum = draft.modifier));
        }
        is_added
    }
}

fn is_qualified_before(before: &str) -> bool {
    let clause = before.rsplit([',', ';', '\n']).next().unwrap_or_default();
    let mut last_words = clause.split_whitespace().rev().take(2);
    let is_a_condition = has_any(clause, "if unless") && !has_any(clause, "see check determine decide");
    is_a_condition
        || has_any(&last_word(clause), OTHER_MEASURES)
        || last_words.any(|word| has_any(word, NOT_TO_BE_ADDED))
}

fn opens_a_clause(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '-', '*']);
    before.is_empty() || before.ends_with(['(', '[', ',', ';', ':', '\n']) || last_word(before) == "with"
}
