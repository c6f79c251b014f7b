//! From a file's text to the game after its last order.

use super::caller_inputs::FileInputs;
use super::played_game::{PlayedGame, Provenance};
use super::preamble::{self, Preamble};
use super::runner::Runner;
use super::{free, judged};
use crate::engine::registry;
use crate::notation::{Cursor, Diagnostic};
use crate::reason::reason;
use crate::record::{self, Audit, Transcript};
use crate::rules::{Detail, RuleSet};

/// `text` has been cleaned.
pub fn adjudicate(text: &str, inputs: &FileInputs, detail: Detail) -> Result<PlayedGame, Box<Diagnostic>> {
    let mut runner = play_through(text, inputs, detail)?;
    runner.begin();
    Ok(runner.game)
}

/// If the file has no order, nothing has been thrown, not even a toss.
pub fn play_through(text: &str, inputs: &FileInputs, detail: Detail) -> Result<Runner, Box<Diagnostic>> {
    play_by(None, text, inputs, detail).map_err(|error| with_word_of_an_earlier_version(error, text, inputs))
}

/// A file with no `Version:` may have been written for rules that have changed since.
fn with_word_of_an_earlier_version(mut error: Box<Diagnostic>, text: &str, inputs: &FileInputs) -> Box<Diagnostic> {
    let Ok(newest) = preamble::rule_set(text) else { return error };
    if record::is_record(text) || preamble::value_of("Version", text).is_some() {
        return error;
    }
    let gets_past_it = |earlier: &&'static RuleSet| match play_by(Some(earlier), text, inputs, Detail::Nothing) {
        Ok(_) => true,
        Err(other) => {
            let has_sound_headers = Preamble::read(text, &mut Cursor::new(text), inputs, Some(earlier)).is_ok();
            has_sound_headers && (error.file.is_some() || other.line > error.line)
        }
    };
    if let Some(earlier) = registry::before(newest).find(gets_past_it) {
        error.reason =
            reason!("house.earlier_version", version = earlier.version, newest = newest.version).because(error.reason);
    }
    error
}

/// `assumed` are the rules for a file with no `Version:`, in place of the newest.
fn play_by(
    assumed: Option<&'static RuleSet>,
    text: &str,
    inputs: &FileInputs,
    detail: Detail,
) -> Result<Runner, Box<Diagnostic>> {
    let mut cursor = Cursor::new(text);
    let mut runner = if record::is_record(text) {
        let transcript = Transcript::of(text);
        cursor = Cursor::new(transcript.rest());
        Runner::after_record(Audit::of_signed_part(&mut (), &transcript, None, detail), inputs.fresh_seed, detail)?
    } else {
        let Preamble { title, commanders, seed, state, settings } = Preamble::read(text, &mut cursor, inputs, assumed)?;
        let game = PlayedGame {
            title,
            commanders,
            headers: settings.into(),
            state,
            steps: Vec::new(),
            dice: Provenance::default(),
            adjudged: None,
        };
        Runner::new(game, seed, inputs.fresh_seed, detail)
    };
    let is_judged = runner.game.state.judged().is_some();
    if record::is_record(text) {
        let above = text.split("Record:").next().unwrap_or_default();
        take_seed(&mut runner, text, above)?;
        // In a free game any other line is prose.
        let first = cursor.rest().trim_start().lines().next().unwrap_or_default();
        if !is_judged && judged::seed_in(first).is_some() {
            take_seed(&mut runner, text, first)?;
            cursor = Cursor::new(&cursor.rest().trim_start()[first.len()..]);
        }
    }
    if is_judged {
        take_seed(&mut runner, text, cursor.rest())?;
        judged::play(&mut runner, text, cursor, inputs.most_trials)?;
    } else {
        free::play(&mut runner, text, cursor.rest())?;
    }
    Ok(runner)
}

/// Plays further lines of a judged game's file.
pub fn play_more(runner: &mut Runner, lines: &str) -> Result<(), Box<Diagnostic>> {
    judged::play(runner, lines, Cursor::new(lines), FileInputs::NOTHING.most_trials)
}

/// A `Seed:` serves the whole file, wherever it stands. `part` is a slice of `text`.
fn take_seed(runner: &mut Runner, text: &str, part: &str) -> Result<(), Box<Diagnostic>> {
    // Most files are spared the reading of each line.
    if !part.contains("eed") && !part.contains("EED") {
        return Ok(());
    }
    let mut cursor = Cursor::new(part);
    while !cursor.is_done() {
        let line = cursor.take_uncommented();
        match judged::seed_in(line) {
            Some(seed) if runner.game.dice.seed_is_fresh => runner.set_seed(seed),
            Some(_) => return Err(Diagnostic::at(text, line, reason!("file.repeated_header", key = "Seed"))),
            None => {}
        }
    }
    Ok(())
}
