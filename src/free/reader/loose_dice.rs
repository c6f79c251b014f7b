//! Dice and modifiers in lines that are no roll. One that only tells of dice is harmless; any other is a doubt.

use nom::Offset;

use super::adjustments::{self, Adjustment, Plainness};
use super::dice_words::{self, handful, has_any, is_word_start, last_word, said};
use super::doubt::Doubt;
use super::known_names::KnownNames;
use super::modifiers::{self, Form};
use super::{beside_dice, rolls};
use crate::notation::lex;
use crate::reason::{closest_match, reason};

/// So much of a line is searched.
const LONGEST_LINE: usize = 1_000;
const VERBS: &str = "roll rolls rolling throw throws throwing reroll r dice need needs want give toss";
/// Near the dice, these tell of a roll that is past, or only thought of.
const TELLING: &str = "rolled threw thrown was were had did got came gave went forgot forgotten may might would should if \
    when never always hate hates hated love loves ever usually normally not t";
const OTHER_TIMES: &str = "later tomorrow yesterday earlier ago";
/// What may stand before a roll, and say nothing more.
const ONLY_ASKING: &str = "i ll will now please can could you and then also first next let s us me ok so judge a to \
    re reroll roll rolls rolling throw throws throwing r need want give toss dice";
/// "Roll on summer", "roll up the flank"
const OTHER_ROLLS: &[&str] = &[
    "on", "up", "out", "over", "back", "call", "with", "away", "in", "into", "along", "down", "forward", "through",
    "well", "high", "low", "better", "them", "those", "your", "of", "was", "is", "the", "it",
];

/// A roll in the mail, for the lines round it.
pub struct RollInMail<'t> {
    pub source: &'t str,
    pub modifier: i32,
}

/// For a line of a dice table's note.
pub fn in_a_note<'t>(known: &KnownNames, line: &'t str, is_wrapped: bool) -> Option<Doubt<'t>> {
    let start = unmarked(line);
    let is_doubtful = (!is_wrapped && asks_for_a_roll(known, start)) || has_dice_to_throw(start);
    is_doubtful.then(|| Doubt::new(line, reason!("roll.maybe")).guessing(line, guess(known, line)))
}

/// `Roll for morale`, `re-roll the attack`
fn asks_for_a_roll(known: &KnownNames, line: &str) -> bool {
    let is_telling = |rest| rolls::tells_of_a_roll(rest) || tells(rest, "");
    if let Ok((rest, ())) = said(&["reroll", "re-roll"])(line) {
        return !is_telling(rest);
    }
    let Ok((rest, ())) = said(&["roll"])(line) else { return false };
    let the_dice = said(&["the dice", "the die"])(rest);
    let is_about_dice = the_dice.is_ok_and(|(after, ())| after.trim().is_empty() || said(&["for"])(after).is_ok());
    let is_another_roll = !rest.starts_with(' ') || said(OTHER_ROLLS)(rest).is_ok() || is_telling(rest);
    is_about_dice || table_like(known, rest).is_some() || !is_another_roll
}

fn has_dice_to_throw(line: &str) -> bool {
    let Some((before, dice)) = first_dice(line) else { return false };
    let rest = handful(dice).map_or(dice, |(rest, _)| rest);
    let after = rest.trim_start_matches(|c: char| !c.is_whitespace());
    let sentence = before.rsplit(['.', '!', '?']).next().unwrap_or_default();
    let previous = last_word(sentence);
    let has_a_purpose = said(&["for", "vs", "against", "please"])(after).is_ok();
    let is_short = line.split_whitespace().count() <= 6 && !has_any(line, "is are uses use has have");
    let stands_out = before.trim().is_empty() || before.trim_end().ends_with(|c| ":,;(".contains(c) || lex::is_dash(c));
    let is_notation = dice_words::notation(dice).is_ok();
    let is_modified = rest.len() > after.len() && modifiers::closed_up(rest).is_ok();
    let is_spoken_of =
        has_any(&previous, "that those your his her their my the this these") || said(&["is", "are"])(after).is_ok();
    let looks_like_a_roll = has_a_purpose || is_short || is_modified || (stands_out && is_notation);
    (has_any(&previous, VERBS) || (looks_like_a_roll && !is_spoken_of))
        && !tells(if has_a_purpose { "" } else { after }, sentence)
        && !is_another_time(line)
}

/// The line as a roll, if it nearly is one.
pub fn guess(known: &KnownNames, line: &str) -> Option<String> {
    let start = unmarked(line);
    if let Some(meant) = said(&["roll"])(start).ok().and_then(|(rest, ())| table_like(known, rest)) {
        return Some(format!("roll {meant}"));
    }
    let (before, dice) = first_dice(start)?;
    let dice = dice.trim_end();
    let is_like = |word: &str, known: &str| strsim::osa_distance(&word.to_lowercase(), known) <= 1;
    let mut words = before.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let wants_secrecy =
        has_any(start, "secretly hidden private privately") || words.clone().any(|it| is_like(it, "secret"));
    let only_asks = words.all(|word| has_any(word, ONLY_ASKING) || word.parse::<u8>().is_ok() || is_like(word, "roll"));
    match known.participants.umpire() {
        Some(_) if wants_secrecy => (before.split_whitespace().count() <= 2).then(|| format!("secret roll {dice}")),
        _ if wants_secrecy => None,
        _ if only_asks => Some(format!("roll {dice}")),
        Some(_) => None,
        // What stands before the dice becomes their label.
        None => {
            let verb = if has_any(&last_word(before), VERBS) { last_word(before).len() } else { 0 };
            let label = before.trim_end().get(..before.trim_end().len().checked_sub(verb)?)?;
            let label = label.trim_end_matches(|c| " :,;(".contains(c) || lex::is_dash(c));
            Some(format!(
                "{label}:\nroll {}",
                if before.ends_with('(') { dice.replacen(')', "", 1) } else { dice.to_owned() }
            ))
        }
    }
}

/// The first of `lines` that gives a modifier to no roll. `lines` and `rolls` are slices of `whole`, in order.
pub fn unclaimed_modifier<'t>(whole: &str, lines: &[&'t str], rolls: &[RollInMail]) -> Option<Doubt<'t>> {
    let next_roll = |line: &str| rolls.iter().position(|roll| whole.offset(roll.source) > whole.offset(line));
    let touches = |above: &str, below: &str| {
        let between = whole.get(whole.offset(above) + above.len()..whole.offset(below));
        between.is_some_and(|between| between.match_indices('\n').nth(1).is_none())
    };
    let is_by_a_roll = |line: &str| rolls.iter().any(|roll| touches(line, roll.source) || touches(roll.source, line));
    // With no roll in the mail, "+1" may be only applause.
    let is_suspect =
        |line: &str| !rolls.is_empty() || (adjustments::begins_a_line(line) && has_a_marked_modifier(line));
    let lines =
        lines.iter().copied().filter(|line| !line.trim().is_empty() && !line.starts_with("+ ") && is_suspect(line));
    let suspects: Vec<_> = lines.filter(|line| gives_a_modifier(line, is_by_a_roll(line))).collect();
    // Above a roll, they may only explain its modifier.
    let is_explained = |group: &&[&str]| {
        let sizes: Vec<_> = group.iter().flat_map(|line| modifiers_in(line)).map(|(_, size, _)| size).collect();
        let has_only_sizes = group.iter().all(|line| !modifiers_in(line).is_empty());
        let explains =
            |modifier| modifier != 0 && (sizes.iter().sum::<i32>() == modifier || sizes.last() == Some(&modifier));
        has_only_sizes && next_roll(group[0]).is_some_and(|next| explains(rolls[next].modifier))
    };
    let unexplained =
        suspects.chunk_by(|one, other| next_roll(one) == next_roll(other)).find(|group| !is_explained(group));
    unexplained.map(|group| Doubt::new(group[0], reason!("roll.modifier_apart")))
}

fn gives_a_modifier(line: &str, is_by_a_roll: bool) -> bool {
    let is_a_label = line.trim_end().ends_with(':');
    let is_brief = line.split_whitespace().count() <= 4 || is_a_label;
    let is_applied = has_any(line, "get gets give gives add apply applies subtract take takes bonus penalty because");
    let is_signed = || {
        modifiers_in(line)
            .iter()
            .any(|(form, size, _)| *form == Form::ClosedUp && (*size > 0 || is_brief || is_applied))
    };
    let adjusts = |(_, rest)| match adjustments::in_words(rest) {
        Ok((_, (Adjustment::CountIfMany(_), _))) | Err(_) => false,
        Ok((_, (_, Plainness::Likely | Plainness::Unsure))) => is_a_label,
        Ok((_, (_, plainness))) => plainness == Plainness::Sure,
    };
    let begins_with_a_dash = modifiers::modifier(line).is_ok_and(|(_, it)| it.form == Form::Spaced && it.size < 0);
    let is_anywhere = (adjustments::begins_a_line(line) && !begins_with_a_dash) || has_a_marked_modifier(line);
    let gives = is_anywhere || (is_by_a_roll && (is_signed() || word_starts(line).any(adjusts)));
    gives && !has_any(line, "rolled threw was were had did got gave forgot last") && !is_another_time(line)
}

/// `DRM -1`, `+1 for the leader`
fn has_a_marked_modifier(line: &str) -> bool {
    modifiers_in(line).iter().any(|(form, _, after)| *form == Form::Tagged || said(&["for"])(after).is_ok())
}

/// Each with its size, and what follows it.
fn modifiers_in(line: &str) -> Vec<(Form, i32, &str)> {
    let mut found: Vec<(Form, i32, &str)> = Vec::new();
    for (_, rest) in word_starts(line).filter(|(_, rest)| !modifiers::is_telephone_number(rest)) {
        let is_in_the_last = found.last().is_some_and(|(.., after)| after.len() < rest.len());
        if let (false, Ok((after, modifier))) = (is_in_the_last, modifiers::modifier(rest))
            && (modifier.form != Form::Spaced || modifier.size > 0)
            && modifier.size.abs() < 100
        {
            found.push((modifier.form, modifier.size, after));
        }
    }
    found
}

fn word_starts(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let splits = line.char_indices().take(LONGEST_LINE).map(|(at, _)| line.split_at(at));
    let is_start = |before: &str| is_word_start(before) || before.eq_ignore_ascii_case("roll");
    splits.filter(move |(before, rest)| is_start(before) && !rest.starts_with(' '))
}

/// What stands before the first dice in a line, and the rest of it.
fn first_dice(line: &str) -> Option<(&str, &str)> {
    // Most lines have no dice, and so need not be tried word by word.
    let lower = line.to_ascii_lowercase();
    let has_sides = lower.match_indices('d').any(|(at, _)| dice_words::notation(&lower[at..]).is_ok());
    if !has_sides && !["dice", "die", "percentile"].iter().any(|word| lower.contains(word)) {
        return None;
    }
    word_starts(line).find(|(before, rest)| {
        let is_after_a_verb = has_any(&last_word(before), VERBS) && handful(rest).is_ok() && !rest.starts_with('D');
        let is_repeated = beside_dice::repeats(rest).is_ok() && beside_dice::begins_with_dice(rest);
        let is_one_die = said(&["one die for", "a die for", "1 die for"])(rest).is_ok();
        dice_words::begins_with_dice(before, rest) || is_after_a_verb || is_repeated || is_one_die
    })
}

/// `for weather +1` or `wether +1`, as `weather +1`.
fn table_like(known: &KnownNames, after_the_word: &str) -> Option<String> {
    let named = said(&["for the", "for", "the"])(after_the_word).map_or(after_the_word, |(rest, ())| rest);
    let (rest, name) = rolls::table_name(named).ok()?;
    let table = closest_match(&name, known.tables.iter().map(String::as_str))?;
    (strsim::osa_distance(&name, table) <= 2 && name.len() > 2).then(|| format!("{table}{}", rest.trim_end()))
}

/// Whether the words before some dice, or the first few after them, only tell of them.
fn tells(after: &str, before: &str) -> bool {
    let is_asking = has_any(before, "would") && has_any(before, "you like");
    (has_any(before, TELLING) && !is_asking) || after.split_whitespace().take(2).any(|word| has_any(word, TELLING))
}

fn is_another_time(line: &str) -> bool {
    let line = line.to_lowercase();
    let will = has_any(&line, "will ll shall") && has_any(&line, "next when once after");
    will || has_any(&line, OTHER_TIMES)
}

/// Less its bullet, its number, and the marks of emphasis or of a chat program's command.
pub fn unmarked(line: &str) -> &str {
    let line = lex::bullet(line).map_or(line, |(rest, ())| rest);
    line.trim_start_matches([' ', '*', '_', '/', '!', '`', '[', '('])
}
