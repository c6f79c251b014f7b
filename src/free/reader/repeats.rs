//! One line that asks for several rolls: `6#d6`, or `d6 for each of these:` and a list.

use super::dice_words::said;
use super::doubt::Doubt;
use super::draft::Draft;
use super::{purpose, stakes};
use crate::free::act::Roll;
use crate::free::check::MOST_ROLLS;
use crate::notation::lex;
use crate::notation::text::one_line;
use crate::reason::reason;

pub enum Repeats {
    Once,
    Times(u16),
    ForEach(Vec<String>),
}

impl Repeats {
    /// Each says in its purpose which it is. One with no purpose is given none, and so is asked for one.
    pub fn of(&self, roll: &Roll) -> Vec<Roll> {
        let question =
            roll.question.strip_prefix("for ").filter(|_| matches!(self, Self::Times(_))).unwrap_or(&roll.question);
        let questions = match self {
            Self::Once => vec![question.to_owned()],
            Self::Times(times) if question.is_empty() => vec![String::new(); (*times).into()],
            Self::Times(times) => (1..=*times).map(|time| format!("{question} ({time} of {times})")).collect(),
            Self::ForEach(items) if ["", "once"].contains(&question) => items.clone(),
            Self::ForEach(items) => items.iter().map(|item| format!("{question}: {item}")).collect(),
        };
        questions.into_iter().map(|question| Roll { question, kind: roll.kind.clone() }).collect()
    }
}

/// `for each of these:`, at the end of a roll's line. Gives what stands before it.
pub fn before_a_list(line: &str) -> Option<&str> {
    let start = line.to_ascii_lowercase().rfind("for each")?;
    let which = line[start + "for each".len()..].trim_end();
    let points_below = said(&["of these", "of the following"])(which).is_ok_and(|(rest, ())| rest.is_empty());
    (points_below || (which.ends_with(':') && which.split_whitespace().count() <= 4)).then(|| &line[..start])
}

/// `for the following:` may ask for one roll, or for one each.
pub fn unsure_list(line: &str) -> Option<Doubt<'_>> {
    let lead = line[line.to_ascii_lowercase().rfind(" for")? + 1..].trim_end();
    let points_below = lead.eq_ignore_ascii_case("for:") || said(&["for these", "for the following"])(lead).is_ok();
    let doubt = || Doubt::new(lead, reason!("roll.one_or_each")).guessing(lead, Some("for each of these:".to_owned()));
    (points_below && lead.ends_with(':')).then(doubt)
}

/// What stands under `for each of these:`. With no bullet, a sentence or a row may be none of them.
pub fn list<'t>(line: &'t str, below: &'t str) -> Result<Repeats, Doubt<'t>> {
    let mut items = Vec::new();
    for written in below.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let item = lex::bullet(written).map_or(written, |(rest, ())| rest);
        let is_a_sentence = item.ends_with(['.', '!', '?']) || item.split_whitespace().count() > 6;
        let mut draft = Draft::default();
        purpose::read(&mut draft, item);
        let changes_the_dice = draft.doubt.is_some() || draft.modifier != 0 || draft.repeats.is_some();
        let has_no_bullet = item.len() == written.len();
        if (has_no_bullet && (is_a_sentence || stakes::may_be_outcome(item))) || changes_the_dice {
            return Err(Doubt::new(written, reason!("roll.list_item")));
        }
        items.push(one_line(item.trim_end_matches([',', ';', '.'])));
    }
    match items.len() {
        0 => Err(Doubt::new(line, reason!("roll.empty_list"))),
        1..=MOST_ROLLS => Ok(Repeats::ForEach(items)),
        _ => Err(Doubt::new(line, reason!("roll.too_many", most = MOST_ROLLS))),
    }
}
