//! Practice games for the built-in opponent, to measure its strength.

use std::str::FromStr;

use serde::Serialize;

use super::caller_inputs::FileInputs;
use super::preamble::Preamble;
use crate::dice::{Digest, Stream};
use crate::engine::{CheckedOrder, GameState, StepLog};
use crate::notation::{Cursor, Diagnostic, Header, Level};
use crate::reason::{Reason, reason};
use crate::rules::{Detail, RuleSet};

pub struct PracticeMatch {
    state: GameState,
    level: Level,
    /// `None` plays at random.
    against: Option<SparringPartner>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SparringPartner {
    /// Gives one sensible order, and then only continues.
    Steady,
    #[serde(untagged)]
    Level(Level),
}

impl FromStr for SparringPartner {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        if name.eq_ignore_ascii_case("steady") {
            return Ok(Self::Steady);
        }
        name.parse().map(Self::Level).map_err(|_| "choose from easy, medium, hard and steady")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    Won,
    Drawn,
    Lost,
}

impl PracticeMatch {
    /// `options` are a challenge's.
    pub fn new(
        rules: &'static RuleSet,
        options: &str,
        level: Level,
        against: Option<SparringPartner>,
    ) -> Result<Self, Reason> {
        let terms: Vec<Header> = rules.terms(options, &[]).map_err(|error| error.reason)?;
        Ok(Self { state: GameState::set_up(rules, &terms).map_err(|refused| refused.error.reason)?, level, against })
    }

    /// On the headers of a file that has no orders.
    pub fn of_file(
        text: &str,
        inputs: &FileInputs,
        level: Level,
        against: Option<SparringPartner>,
    ) -> Result<Self, Box<Diagnostic>> {
        let mut cursor = Cursor::new(text);
        let Preamble { state, .. } = Preamble::read(text, &mut cursor, inputs, None)?;
        state.require_judged().map_err(Diagnostic::general)?;
        if cursor.is_done() {
            Ok(Self { state, level, against })
        } else {
            Err(Diagnostic::at(text, cursor.take_uncommented(), reason!("file.spar_has_orders")))
        }
    }

    pub fn state(&self) -> &GameState {
        &self.state
    }

    /// The measured player's side in game `n`.
    pub fn side_in(&self, n: u32) -> &str {
        let sides = self.state.sides();
        sides[n as usize % sides.len()]
    }

    /// Game `n` is always the same game, and sides alternate. Each of the measured player's thoughts
    /// goes through `watch`, which may time it.
    pub fn play(&self, n: u32, mut watch: impl FnMut(&mut dyn FnMut())) -> Result<Score, Reason> {
        let stream = |name| Stream::new(Digest::of_text(format_args!("spar {n} {name}")));
        let mut dice = stream("dice");
        let mut random = stream("whim");
        let log = &mut StepLog::new(Detail::Nothing);
        let mut state = self.state.clone();
        let mut sealed = Vec::new();
        let ours = self.side_in(n);
        state.begin(&mut dice, log);
        while let Some(seat) = state.waiting().first() {
            let game = state.require_judged()?;
            let mut order = None;
            if state.side(seat) == ours {
                watch(&mut || order = game.think(seat, self.level, &mut random));
            } else {
                order = match self.against {
                    Some(SparringPartner::Level(level)) => game.think(seat, level, &mut random),
                    Some(SparringPartner::Steady) => {
                        Some(game.steady(seat).ok_or_else(|| reason!("file.no_steady_player"))?)
                    }
                    None => game.at_random(seat, &mut random),
                };
            }
            match state.check_order(seat, &order.unwrap_or_default()).map_err(|error| error.reason)? {
                CheckedOrder::Open(order) => state.play_order(order, &mut dice, log),
                CheckedOrder::Secret(order) => state.play_order(order.reveal(), &mut dice, log),
                CheckedOrder::Sealed(order) => {
                    state.seal(seat, log)?;
                    sealed.push(order);
                }
            }
            if state.is_ready_to_open() {
                state.open_seals(std::mem::take(&mut sealed), &mut dice, log);
            }
        }
        let winner = state.outcome().and_then(|outcome| outcome.winner);
        Ok(match winner {
            Some(winner) if winner == ours => Score::Won,
            Some(_) => Score::Lost,
            None => Score::Drawn,
        })
    }
}
