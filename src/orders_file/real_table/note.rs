//! What somebody wrote down about a throw: `4 2 1`, `Archers total 21`, `2 saved`, `Buffs lose 2`, `kills`.

use crate::engine::GameState;
use crate::notation::Reading;
use crate::rules::english::numbers;

#[derive(Clone, Debug, PartialEq)]
pub struct Note<'a> {
    /// As it was written.
    pub source: &'a str,
    /// A piece, a unit or a side.
    pub name: Option<String>,
    pub said: Said,
    /// As in `21 on six dice`.
    pub dice: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Said {
    Faces(Vec<u16>),
    Total(u16),
    Hits(u16),
    Saved(u16),
    Unsaved(u16),
    /// Of one die.
    Passed(bool),
    /// Without a name, it is said of the side that gave the order.
    Loses(u16),
    /// A piece, a ship, or a unit to its last man.
    Dies,
    /// With no number, at least one.
    Kills(Option<u16>),
    NoLoss,
    Wins,
}

impl Said {
    /// Whether it tells what the dice did, and nothing of how they fell.
    pub fn is_outcome(&self) -> bool {
        matches!(self, Self::Loses(_) | Self::Dies | Self::Kills(_) | Self::NoLoss | Self::Wins)
    }
}

/// Notes with commas between, in any number of brackets or none. An error is the part that could not be read.
pub fn read_notes(text: &str) -> Result<Vec<Note<'_>>, &str> {
    let mut notes: Vec<Note> = Vec::new();
    for brackets in text.split(['[', ']']) {
        let first = notes.len();
        for source in brackets.split([',', ';']).map(|item| item.trim_matches([' ', '.', '!', '\n'])) {
            if source.is_empty() {
                continue;
            }
            let note = read_note(source).ok_or(source)?;
            match (notes[first..].last_mut(), &note) {
                (Some(Note { said: Said::Faces(faces), .. }), Note { name: None, said: Said::Faces(more), .. }) => {
                    faces.extend(more)
                }
                _ => notes.push(note),
            }
        }
    }
    Ok(notes)
}

/// Whether a line of a file is about the dice of the order above. With no brackets it must be like no order.
pub fn is_a_line_of_notes(line: &str, state: &GameState) -> bool {
    if line.starts_with('[') {
        return true;
    }
    // Most orders are turned away here.
    if line.contains(':') || (!line.contains(' ') && line.contains(|c: char| c.is_ascii_digit())) {
        return false;
    }
    let is_plain = |note: &Note| match (&note.name, &note.said) {
        (None, said) => said.is_outcome(),
        (Some(_), Said::Faces(_)) => false,
        (Some(name), Said::Passed(_)) => state.seat_named(name).is_none(),
        (Some(_), _) => true,
    };
    // `c3xc5 kills` is an order, and then its outcome.
    let is_an_order = |name: &str| {
        let mut ends = name.match_indices(' ').map(|(at, _)| at).chain([name.len()]);
        ends.any(|end| matches!((state.rules().read)(&name[..end]), Reading::Order(_)))
    };
    let first = read_notes(line).ok().and_then(|notes| notes.into_iter().next());
    first.is_some_and(|note| is_plain(&note) && !note.name.as_deref().is_some_and(is_an_order))
}

/// Whether a line that is neither notes nor an order begins as a note does, with somebody on the field.
pub fn is_an_unread_note(line: &str, state: &GameState) -> bool {
    let (Some(game), Some((name, _))) = (state.judged(), line.split_once(' ')) else { return false };
    !line.contains([':', '['])
        && game.roll_call().iter().any(|entry| entry.at.eq_ignore_ascii_case(name))
        && !matches!((state.rules().read)(line), Reading::Order(_))
        && split_off_outcome(line).next().is_none()
}

/// Each way in which `c3xc5 kills` could be an order and notes on its dice, the longest order first.
pub fn split_off_outcome(text: &str) -> impl Iterator<Item = (&str, Vec<Note<'_>>)> {
    const MOST_WORDS: usize = 12;
    text.rmatch_indices([' ', ',']).take(MOST_WORDS).filter_map(|(at, _)| {
        // A bare number, or `pass`, could be the end of an order.
        let is_plain = |note: &Note| !matches!(note.said, Said::Faces(_) | Said::Passed(_));
        let notes = read_notes(&text[at..]).ok().filter(|notes| notes.first().is_some_and(is_plain))?;
        Some((text[..at].trim_end_matches([' ', ',']), notes))
    })
}

fn read_note(source: &str) -> Option<Note<'_>> {
    let lower = source.to_ascii_lowercase();
    let mut words: Vec<_> = lower.split([' ', ':', '\n']).filter(|word| !["", "the", "and"].contains(word)).collect();
    let mut dice = None;
    if let [.., "on", count, "dice"] = words[..] {
        dice = Some(usize::from(number(count)?));
        words.truncate(words.len() - 3);
    }
    let longest_name = words.iter().take_while(|word| word.parse::<u16>().is_err()).count().min(3);
    (0..=longest_name).find_map(|length| {
        let (name, said) = words.split_at(length);
        Some(Note { source, said: read_said(said)?, name: (length > 0).then(|| name.join(" ")), dice })
    })
}

fn number(word: &str) -> Option<u16> {
    if matches!(word, "no" | "none") { Some(0) } else { word.parse().ok().or_else(|| numbers::below_twenty(word)) }
}

fn read_said(words: &[&str]) -> Option<Said> {
    let faces = |words: &[&str]| words.iter().map(|word| word.parse().ok()).collect::<Option<_>>().map(Said::Faces);
    let is_throw =
        |word: &str| ["roll", "rolls", "rolled", "throw", "throws", "threw", "score", "scores"].contains(&word);
    let counted = |word: &str, count: u16| match word {
        "total" | "totals" | "pips" => Some(Said::Total(count)),
        "hit" | "hits" => Some(Said::Hits(count)),
        "save" | "saves" | "saved" => Some(Said::Saved(count)),
        "fail" | "fails" | "failed" | "unsaved" => Some(Said::Unsaved(count)),
        "lose" | "loses" | "lost" => Some(Said::Loses(count)),
        "kill" | "kills" => Some(Said::Kills(Some(count))),
        _ => None,
    };
    match *words {
        [] => None,
        ["kill" | "kills" | "killed"] | ["kills" | "killed", "him"] => Some(Said::Kills(None)),
        ["die" | "dies" | "sinks" | "destroyed"] | ["is", "slain" | "killed" | "sunk" | "destroyed"] => {
            Some(Said::Dies)
        }
        ["wiped", "out"] | ["is" | "are", "wiped", "out"] => Some(Said::Dies),
        ["miss" | "misses" | "missed"] | ["no", "loss" | "losses" | "effect"] => Some(Said::NoLoss),
        ["drives" | "pushes", "back"] | ["drives" | "pushes", "him", "back"] => Some(Said::NoLoss),
        ["win" | "wins"] => Some(Said::Wins),
        ["pass" | "passes" | "passed"] => Some(Said::Passed(true)),
        ["fail" | "fails" | "failed"] => Some(Said::Passed(false)),
        [verb, total] if is_throw(verb) => total.parse().ok().map(Said::Total),
        [verb, ref rest @ ..] if is_throw(verb) && !rest.is_empty() => faces(rest),
        [first, second] if let Some(said) = number(second).and_then(|count| counted(first, count)) => Some(said),
        [first, second] if let Some(said) = number(first).and_then(|count| counted(second, count)) => Some(said),
        _ => faces(words),
    }
}
