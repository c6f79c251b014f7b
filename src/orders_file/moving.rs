//! An orders file or a record as the start of a game under a judge.

use super::adjudicate::play_through;
use super::caller_inputs::FileInputs;
use super::preamble::{self, Preamble};
use super::top_lines::read_as_order;
use crate::engine::GameState;
use crate::notation::{Cursor, Diagnostic, Header, Reading};
use crate::reason::reason;
use crate::record::{self, Prologue};
use crate::rules::{Detail, RuleSet};

/// Anybody can send a judge a file, and it must not be kept long at one.
const INPUTS: FileInputs = FileInputs {
    include: &|name| (name.to_owned(), Err("a game can move only in one file, so copy those lines in".to_owned())),
    most_trials: 5_000,
    ..FileInputs::NOTHING
};
const MOST_STEPS: usize = 5_000;

pub struct MovedGame {
    pub rules: &'static RuleSet,
    /// As a record pins them.
    pub terms: Vec<Header>,
    pub prologue: Prologue,
}

/// Whether a file has play in it, and is no mere scenario.
pub fn has_orders(text: &str) -> bool {
    let mut cursor = Cursor::new(text);
    if record::is_record(text) {
        return true;
    }
    let has_sound_headers = Preamble::read(text, &mut cursor, &INPUTS, None).is_ok();
    if cursor.rest().len() == text.len() {
        return false;
    }
    let is_an_order =
        |piece| preamble::rule_set(text).is_ok_and(|rules| matches!(read_as_order(piece, rules), Reading::Order(_)));
    let mut pieces = std::iter::from_fn(|| (!cursor.is_done()).then(|| cursor.take_piece()));
    pieces.find(|piece| !piece.is_empty()).is_some_and(|first| has_sound_headers || is_an_order(first))
}

impl MovedGame {
    pub fn read(text: &str) -> Result<Self, Box<Diagnostic>> {
        let runner = play_through(text, &INPUTS, Detail::Story)?;
        let game = &runner.game;
        let rules = game.state.rules();
        let refusal = if game.state.judged().is_none() {
            Some(reason!("moving.free"))
        } else if game.state.outcome().is_some() {
            Some(reason!("moving.over"))
        } else if runner.is_in_mid_turn() {
            Some(reason!("moving.mid_turn"))
        } else if game.dice.seed_is_fresh && game.dice.seed.is_some() {
            Some(reason!("moving.no_seed"))
        } else {
            (game.steps.len() > MOST_STEPS).then(|| reason!("moving.too_long", most = MOST_STEPS))
        };
        if let Some(reason) = refusal {
            return Err(Diagnostic::general(reason));
        }
        let prologue = Prologue::of(game.dice.proved.clone(), &game.steps, &game.state);
        let moved = Self { rules, terms: terms(text, rules, &game.headers)?, prologue };
        moved.require_same_position(&game.state)?;
        Ok(moved)
    }

    fn require_same_position(&self, state: &GameState) -> Result<(), Box<Diagnostic>> {
        let mut replayed =
            GameState::set_up(self.rules, &self.terms).map_err(|it| Diagnostic::general(it.error.reason))?;
        self.prologue.replay(&mut replayed, Detail::Nothing).map_err(Diagnostic::general)?;
        let is_same = replayed.fields() == state.fields() && replayed.turn() == state.turn();
        if is_same { Ok(()) } else { Err(Diagnostic::general(reason!("moving.other_position"))) }
    }
}

fn terms(text: &str, rules: &'static RuleSet, given: &[Header]) -> Result<Vec<Header>, Box<Diagnostic>> {
    if record::is_record(text) {
        return Ok(given.to_vec());
    }
    if let Some(unfit) = given.iter().find(|header| !super::scenario_headers::fits_a_record(&header.value)) {
        return Err(Diagnostic::general(reason!("moving.unfit_header", key = unfit.key)));
    }
    let terms = rules.terms("", given).map_err(|error| Diagnostic::general(error.reason))?;
    Ok(terms.iter().map(super::scenario_headers::pinned).collect())
}
