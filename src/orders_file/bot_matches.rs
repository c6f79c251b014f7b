//! Practice games for the built-in opponent, to measure its strength.

use crate::dice::{Digest, Stream};
use crate::engine::{CheckedOrder, GameState, StepLog};
use crate::notation::{Header, Level};
use crate::reason::Reason;
use crate::rules::{Detail, RuleSet};

pub struct PracticeMatch {
    state: GameState,
    level: Level,
    /// `None` plays at random.
    against: Option<Level>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    Won,
    Drawn,
    Lost,
}

impl PracticeMatch {
    /// `options` are a challenge's.
    pub fn new(rules: &'static RuleSet, options: &str, level: Level, against: Option<Level>) -> Result<Self, Reason> {
        let terms: Vec<Header> = rules.terms(options, &[]).map_err(|error| error.reason)?;
        Ok(Self { state: GameState::set_up(rules, &terms).map_err(|refused| refused.error.reason)?, level, against })
    }

    /// Game `n` is always the same game, and sides alternate. Each of the measured player's thoughts
    /// goes through `watch`, which may time it.
    pub fn play(&self, n: u32, mut watch: impl FnMut(&mut dyn FnMut())) -> Result<Score, Reason> {
        let stream = |name| Stream::new(Digest::of_text(format_args!("spar {n} {name}")));
        let mut dice = stream("dice");
        let mut random = stream("whim");
        let log = &mut StepLog::new(Detail::Nothing);
        let sides = self.state.sides();
        let mut state = self.state.clone();
        let mut sealed = Vec::new();
        let ours = sides[n as usize % sides.len()];
        state.begin(&mut dice, log);
        while let Some(seat) = state.waiting().first() {
            let game = state.require_judged()?;
            let mut order = None;
            if state.side(seat) == ours {
                watch(&mut || order = game.think(seat, self.level, &mut random));
            } else if let Some(level) = self.against {
                order = game.think(seat, level, &mut random);
            } else {
                order = game.at_random(seat, &mut random);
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
