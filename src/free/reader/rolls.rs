//! `roll` and `table`, as people write them.

use nom::bytes::complete::take_while;
use nom::character::complete::{char, satisfy};
use nom::combinator::{not, opt, peek};
use nom::sequence::preceded;
use nom::{Offset, Parser};

use super::adjustments::Plainness;
use super::beside_dice::{self, taken};
use super::dice_words::{self, is_dice};
use super::doubt::Doubt;
use super::draft::{Draft, Place};
use super::known_names::KnownNames;
use super::repeats::{self, Repeats};
use super::stakes::{self, QUOTES};
use super::{adjustments, modifiers, purpose};
use crate::free::act::{Act, Roll, RollKind};
use crate::free::check::MOST_ROLLS;
use crate::free::dice_expression::{DiceExpression, LARGEST_MODIFIER, too_long};
use crate::free::dice_term::Faces;
use crate::notation::lex::{self, Parsed, any_word, word};
use crate::reason::reason;

const LONGEST_NAME: usize = 30;

/// Whether a line is a roll, in any game.
pub fn is_roll(line: &str) -> bool {
    word("roll")(line).is_ok_and(|(rest, ())| dice_words::notation(rest).is_ok())
}

/// Whether a line speaks of rolling some dice.
pub fn mentions_a_roll(line: &str) -> bool {
    let words: Vec<_> = line.split([' ', ',', ';']).filter(|word| !["", "a"].contains(word)).collect();
    words.windows(2).any(|pair| pair[0].eq_ignore_ascii_case("roll") && is_dice(pair[1]))
}

/// Whether a line goes on as a roll does: with dice, or something like them, or a table.
pub fn is_dice_or_table(after_the_word: &str, known: &KnownNames) -> bool {
    if !known.is_literal && beside_dice::begins_with_dice(after_the_word.trim_start_matches([' ', ':'])) {
        return true;
    }
    if tells_of_a_roll(after_the_word) {
        return false;
    }
    let mut words = after_the_word.split([' ', ':', ',']).filter(|word| !word.is_empty()).map(str::to_lowercase);
    let is_table = |word: &str| table_name(word).is_ok_and(|(_, name)| known.tables.contains(&name));
    match (words.next(), words.next()) {
        (None, _) => true,
        (Some(first), Some(second)) if first == "a" => is_dice(&second),
        (Some(first), Some(second)) if first == "on" => is_table(&second) || second == "the" || second == "table",
        (Some(first), _) => first.contains(|c: char| c.is_ascii_digit() || c == '%') || is_table(&first),
    }
}

/// "Roll 3 was a disaster", "Roll no. 12 gave me a retreat"
pub fn tells_of_a_roll(after_the_word: &str) -> bool {
    let number =
        (opt(word("number")), opt(word("no")), take_while(|c| " .#".contains(c)), dice_words::digits, char(' '));
    let verb =
        any_word(&["was", "is", "gave", "gives", "means", "meant", "came", "went", "made", "has", "had", "should"]);
    (number, verb).parse(after_the_word).is_ok()
}

/// `text` is all that follows the word, with the lines below that belong to it.
pub fn roll<'t>(known: &KnownNames, text: &'t str) -> Result<(Roll, Repeats), Doubt<'t>> {
    let is_literal = known.is_literal;
    let text = text.trim_start_matches([' ', ':']);
    let line = text.split('\n').next().unwrap_or(text);
    let listed = repeats::before_a_list(line).filter(|_| !is_literal);
    let mut draft = Draft::default();
    let (table, rest) = read_start(known, &mut draft, listed.unwrap_or(line))?;
    let rest = if listed.is_some() { rest } else { &text[text.offset(rest)..] };
    let (question, rows) = if table.is_some() { (rest, &rest[rest.len()..]) } else { split(&draft, rest) };
    if let Some(line) = purpose::unled_line(question).filter(|_| !is_literal) {
        return Err(modifier_below(line, draft.modifier));
    }
    if let Some(doubt) = repeats::unsure_list(line).filter(|_| !is_literal && listed.is_none() && rows.is_empty()) {
        return Err(doubt);
    }
    let purpose = if is_literal { purpose::tidy(question) } else { purpose::read(&mut draft, question) };

    let dice = DiceExpression::new(draft.terms.clone(), draft.modifier);
    if let Some((at, reason)) = draft.doubt.take().filter(|_| !is_literal) {
        let named = table.map(|name| if draft.modifier == 0 { name } else { format!("{name} {:+}", draft.modifier) });
        let thrown = named.or(dice.ok().map(|dice| dice.to_string())).filter(|_| listed.is_none());
        let written = text[..text.offset(question) + question.len()].trim_end();
        return Err(
            Doubt::new(at, reason).guessing(written, thrown.and_then(|thrown| guess(&draft, &thrown, &purpose)))
        );
    }
    let kind = match table {
        Some(_) if draft.modifier.unsigned_abs() > LARGEST_MODIFIER => return Err(Doubt::new(line, too_long())),
        Some(name) => RollKind::Named { name, modifier: draft.modifier },
        None => RollKind::Written(stakes::stakes(dice.map_err(|reason| Doubt::new(line, reason))?, rows, line)?),
    };
    let repeats = match (listed, draft.repeats) {
        (Some(_), None) => repeats::list(line, &text[line.len()..])?,
        (None, None | Some(1)) => Repeats::Once,
        (None, Some(times)) if (2..=MOST_ROLLS).contains(&times.into()) => Repeats::Times(times),
        _ => return Err(Doubt::new(line, reason!("roll.too_many", most = MOST_ROLLS))),
    };
    Ok((Roll { kind, question: purpose }, repeats))
}

/// As far as the purpose. Gives the name of the table, if the roll is on one, and what is left.
fn read_start<'t>(
    known: &KnownNames,
    draft: &mut Draft<'t>,
    line: &'t str,
) -> Result<(Option<String>, &'t str), Doubt<'t>> {
    let is_literal = known.is_literal;
    // A table may be called "percentile".
    let names_a_table = |text| {
        let is_notation = preceded(opt(word("a")), dice_words::notation).parse(text).is_ok();
        !is_notation && table_name(text).is_ok_and(|(_, name)| known.tables.contains(&name))
    };
    let (start, lead) =
        opt(beside_dice::repeats).parse(line).ok().filter(|_| !names_a_table(line)).unwrap_or((line, None));
    let dice = if names_a_table(start) { None } else { beside_dice::read(draft, start, is_literal) };
    if let Some(lead) = lead {
        let place = Place { is_beside_dice: true, opens_a_clause: true, ends_a_clause: true, is_in_a_sentence: false };
        draft.weigh(taken(line, start), lead, Plainness::Sure, place);
    }
    if let Some(rest) = dice {
        beside_dice::require_an_end(draft, rest);
        return Ok((None, rest));
    }
    let is_worded = peek((satisfy(char::is_alphabetic), not(satisfy(|c| c.is_ascii_digit() || c == '%'))));
    let leads = (is_worded, opt(word("on")), opt(word("the")), opt(word("table")));
    let Ok((rest, (name, _))) = (preceded(leads, table_name), opt(word("table"))).parse(start) else {
        // Some games write "2D" for two six-sided dice.
        let bare = start.split(' ').next().unwrap_or(start);
        let sides_at = bare.find(['d', 'D']).map(|at| at + 1).filter(|at| bare[..at - 1].parse::<u16>().is_ok());
        let meant = sides_at.map(|at| format!("{}6{}", &bare[..at], &bare[at..]));
        return Err(Doubt::new(bare, reason!("roll.what")).guessing(bare, meant));
    };
    Ok((Some(name), beside_dice::read_more(draft, rest, is_literal)))
}

/// The purpose, and the outcomes. A signed number is an outcome only where the dice can go below nought.
fn split<'t>(draft: &Draft, rest: &'t str) -> (&'t str, &'t str) {
    let rest = rest.trim_start_matches([' ', ':', ',', ';', '.']);
    let with_signs = stakes::question_and_rows(rest, true);
    let dice = DiceExpression::new(draft.terms.clone(), draft.modifier).ok().filter(|dice| dice.bounds().0 < 0);
    let is_sound = dice.is_some_and(|dice| stakes::outcome_table(dice, with_signs.1, rest, false).is_ok());
    if is_sound { with_signs } else { stakes::question_and_rows(rest, false) }
}

/// `+1 for the leader`, under a roll. If the roll has that very modifier, the line may only explain it.
fn modifier_below(line: &str, in_the_roll: i32) -> Doubt<'_> {
    let bare = line.trim();
    let unmarked = lex::bullet(bare).ok().filter(|(rest, ())| adjustments::begins_a_line(rest));
    let bare = unmarked.map_or(bare, |(rest, ())| rest);
    let explains = modifiers::modifier(bare).is_ok_and(|(_, modifier)| modifier.size == in_the_roll);
    Doubt::new(line, reason!("roll.modifier_below")).guessing(line, (!explains).then(|| format!("with {bare}")))
}

/// The line as it was probably meant. In quotation marks, the purpose can raise no more doubts.
fn guess(draft: &Draft, thrown: &str, purpose: &str) -> Option<String> {
    let times = draft.repeats.map(|times| format!("{times}#")).unwrap_or_default();
    let purpose = if purpose.is_empty() { String::new() } else { format!(" \"{}\"", purpose.replace(QUOTES, "'")) };
    let stakes = match draft.target {
        None => String::new(),
        Some(Faces::AtLeast(least)) => format!(" {least}+ success; else failure"),
        Some(Faces::AtMost(most)) => format!(" {most} or less success; else failure"),
        Some(Faces::Exactly(_)) => return None,
    };
    (!draft.has_no_guess).then(|| format!("{times}{thrown}{purpose}{stakes}"))
}

/// `weather 2d6: 2-6 rain; 7-12 fair`
pub fn table(text: &str, is_secret: bool) -> Result<Act, Doubt<'_>> {
    let unreadable = || Doubt::new(text, reason!("roll.table_line"));
    let (rest, (name, ..)) = (table_name, opt(char(':')), opt(word("on"))).parse(text).map_err(|_| unreadable())?;
    let line = rest.split('\n').next().unwrap_or(rest);
    let mut draft = Draft::default();
    let after = beside_dice::read(&mut draft, line, false).ok_or_else(unreadable)?;
    beside_dice::require_an_end(&mut draft, after);
    if let Some((at, reason)) = draft.doubt {
        return Err(Doubt::new(at, reason));
    } else if draft.repeats.is_some() {
        return Err(unreadable());
    }
    let dice = DiceExpression::new(draft.terms, draft.modifier).map_err(|reason| Doubt::new(line, reason))?;
    let rows = rest[rest.offset(after)..].trim_start_matches([' ', ':', ',', '\n']);
    Ok(Act::Table { is_secret, name, outcome_table: stakes::outcome_table(dice, rows, text, true)? })
}

/// One word of ASCII that begins with a letter.
pub fn table_name(input: &str) -> Parsed<'_, String> {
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
