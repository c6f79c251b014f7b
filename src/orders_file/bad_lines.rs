//! Finds every bad line among a player's headers, though a game's set-up stops at the first.
//!
//! The line at fault is dropped, and the game is set up again. An error that may only follow from a dropped line is
//! not told, so each one that is told is real, and a few may be found only once the others are mended.

use super::scenario_headers::{self, HeaderLine, WrittenHeaders};
use crate::notation::{Diagnostic, Header, InputError};
use crate::rules::{HeaderError, RuleSet, headers};

/// Anybody can send a judge a file, and it must not be kept long at one.
const MOST_TRIALS: usize = 150;

/// Why a game could not be set up from some headers.
#[derive(PartialEq)]
pub struct SetUpError {
    /// Of the header at fault, if it is one of them.
    pub index: Option<usize>,
    pub error: Box<InputError>,
}

impl From<HeaderError> for SetUpError {
    fn from(HeaderError { index, error }: HeaderError) -> Self {
        Self { index: Some(index), error: error.into() }
    }
}

/// What `set_up` makes of the headers, or else all that is wrong with them.
pub fn set_up_or_refuse<T>(
    rules: &RuleSet,
    written: &WrittenHeaders,
    set_up: impl Fn(&[Header]) -> Result<T, SetUpError>,
) -> Result<T, Box<Diagnostic>> {
    let mut search = Search {
        rules,
        set_up: &|headers| set_up(headers).err(),
        lines: written.headers.clone(),
        dropped: written.unread.iter().map(|unread| unread.as_meant.clone()).collect(),
        found: written.unread.iter().map(|unread| unread.diagnostic.clone()).collect(),
        passed: Vec::new(),
        trials: 0,
    };
    let (game, first) = match set_up(&written.to_headers()) {
        Ok(game) => (Some(game), None),
        Err(refused) => (None, Some(refused)),
    };
    search.go_on_from(first);
    match game {
        Some(game) if search.found.is_empty() => Ok(game),
        _ => Err(Diagnostic::of_all(search.found)),
    }
}

struct Search<'a, 'f> {
    rules: &'f RuleSet,
    set_up: &'f dyn Fn(&[Header]) -> Option<SetUpError>,
    /// Those that are still in.
    lines: Vec<HeaderLine<'a>>,
    dropped: Vec<Header>,
    found: Vec<Diagnostic>,
    /// The lines that stood above a dropped one with the same key.
    passed: Vec<&'a str>,
    trials: usize,
}

impl Search<'_, '_> {
    fn go_on_from(&mut self, mut refusal: Option<SetUpError>) {
        while let Some(SetUpError { index, error }) = refusal {
            let Some(index) = index.filter(|index| *index < self.lines.len()) else {
                if self.found.is_empty() {
                    self.found.push(*Diagnostic::general(error.reason));
                }
                return;
            };
            if self.found.is_empty() || !self.may_only_follow(index, &error) {
                self.found.push(*self.lines[index].locate((*error).clone()));
            }
            let dropped = self.lines.remove(index).header();
            self.passed.extend(self.lines[..index].iter().filter(|it| it.key == dropped.key).map(|it| it.line));
            let headers = self.headers();
            // With none of its own, the game would take the usual scenario's.
            let has_lost_its_forces =
                self.rules.format.is_some_and(|it| it.forces_key() == dropped.key && !it.built_in().0.is_empty())
                    && !headers::has(&headers, &dropped.key);
            self.dropped.push(dropped);
            if has_lost_its_forces || self.found.len() > Diagnostic::MOST_TOLD || self.trials >= MOST_TRIALS {
                return;
            }
            // An error of the whole game is not cured by dropping the line that it was laid at.
            let is_the_same = |next: &SetUpError| next.error == error && self.is_of_no_one_line(next.index, &error);
            let next = (self.set_up)(&headers).filter(|next| !is_the_same(next));
            self.trials += 1;
            refusal = next;
        }
    }

    fn headers(&self) -> Vec<Header> {
        self.lines.iter().map(HeaderLine::header).collect()
    }

    fn is_of_no_one_line(&self, index: Option<usize>, error: &InputError) -> bool {
        let has_value = |line: &HeaderLine| !line.value.is_empty();
        error.span == (0..0) && index.and_then(|index| self.lines.get(index)).is_none_or(has_value)
    }

    fn may_only_follow(&mut self, index: usize, error: &InputError) -> bool {
        self.is_of_no_one_line(Some(index), error)
            || self.had_passed(index, error)
            || self.names_what_was_dropped(index, error)
            || self.depends_on_what_was_dropped(index, error)
    }

    /// A key's lines are taken in order, so if one that had passed is now refused whole, it is for want of the other.
    fn had_passed(&self, index: usize, error: &InputError) -> bool {
        let HeaderLine { line, value, .. } = self.lines[index];
        error.span == (0..value.len()) && self.passed.iter().any(|passed| std::ptr::eq(*passed, line))
    }

    /// As a unit does, whose kind of troops has lost its line; or as an error does that misses a dropped unit.
    fn names_what_was_dropped(&self, index: usize, error: &InputError) -> bool {
        let line = &self.lines[index];
        let is_dropped_elsewhere = |name| self.dropped.iter().any(|it| it.key != line.key && has_name(&it.value, name));
        let is_missed = |name| !has_name(line.value, name) && self.dropped.iter().any(|it| has_name(&it.value, name));
        let facts = error.reason.facts.iter().filter(|(fact, _)| *fact != "likely");
        let marked = line.value.get(error.span.start..).filter(|_| error.span.start > 0);
        let word = error.reason.offending_word().or(marked.and_then(|rest| rest.split([' ', ',']).next()));
        word.is_some_and(is_dropped_elsewhere) || facts.filter_map(|(_, value)| value.as_str()).any(is_missed)
    }

    /// As a unit's place does on the size of the table, and a side's want of units on their lines. It is so if the
    /// verdict changes when one of the game's own lines stands in for a dropped one.
    fn depends_on_what_was_dropped(&mut self, index: usize, error: &InputError) -> bool {
        let mut headers = self.headers();
        for stand_in in self.other_settings().into_iter().chain(self.other_forces(index)) {
            let is_of_its_key = stand_in.key == headers[index].key;
            headers.push(stand_in);
            let verdict = (self.set_up)(&headers);
            headers.pop();
            self.trials += 1;
            // A stand-in that is refused itself tells nothing, unless the line above it has passed.
            let is_unfit = verdict.as_ref().is_some_and(|it| it.index == Some(headers.len())) && !is_of_its_key;
            if !is_unfit && verdict.is_none_or(|it| it.index != Some(index) || *it.error != *error) {
                return true;
            }
        }
        false
    }

    /// A line of the usual forces, if the line at `index` is one of the forces and another has been dropped.
    fn other_forces(&self, index: usize) -> Option<Header> {
        let format = self.rules.format.filter(|format| format.forces_key() == self.lines[index].key)?;
        let (_, usual) = format.built_in().0.first().filter(|_| headers::has(&self.dropped, format.forces_key()))?;
        Header::all_in(usual).into_iter().find(|header| header.key == format.forces_key())
    }

    /// The values that the game's own files give to the dropped keys, of those that are given only once.
    fn other_settings(&self) -> Vec<Header> {
        const MOST_SETTINGS: usize = 8;
        let Some(format) = self.rules.format else { return Vec::new() };
        let examples: String =
            format.guide().lines().map(|line| format!("{}\n", line.trim_start_matches('#'))).collect();
        let scenarios = format.built_in().0.iter().map(|(_, file)| *file);
        let repeatable = format.repeatable_keys();
        let mut settings = Vec::new();
        for header in scenarios.chain([&*examples]).flat_map(Header::all_in) {
            let is_a_setting = !repeatable.contains(&header.key.as_str()) && !scenario_headers::is_common(&header.key);
            let is_gone = headers::has(&self.dropped, &header.key) && self.lines.iter().all(|it| it.key != header.key);
            if is_a_setting && is_gone && !settings.contains(&header) {
                settings.push(header);
            }
        }
        settings.truncate(MOST_SETTINGS);
        settings
    }
}

/// In any case, and in the singular or the plural. A number is no name.
fn has_name(value: &str, name: &str) -> bool {
    let singular = |word: &str| word.to_lowercase().trim_end_matches('s').to_owned();
    let words = |text: &str| text.split([' ', ',']).filter(|word| !word.is_empty()).map(singular).collect::<Vec<_>>();
    let wanted = words(name);
    name.contains(char::is_alphabetic) && words(value).windows(wanted.len()).any(|some| some == wanted)
}
