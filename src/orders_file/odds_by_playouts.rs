//! A position played out many times by the built-in player.

use serde::Serialize;

use super::adjudicate::play_through;
use super::caller_inputs::FileInputs;
use super::runner::Runner;
use crate::dice::{Digest, Stream};
use crate::engine::GameState;
use crate::notation::{Diagnostic, Level};
use crate::reason::Reason;
use crate::rules::{Detail, Loss};

/// For an interval that holds the truth 19 times in 20.
const Z: f64 = 1.96;

/// The position after an orders file, with everything still to be thrown.
pub struct Simulation {
    start: Runner,
    /// What had been lost before.
    losses: Vec<Loss>,
    /// Of the opponent that plays both sides. With none it takes the first order that occurs to it, which is quickest.
    level: Option<Level>,
}

/// Sums over games. They are whole numbers, so the order of adding cannot change the answer.
#[derive(Clone, Default)]
pub struct Tally {
    games: u64,
    /// For each side, and last for the draw.
    results: Vec<u64>,
    /// For each row of the casualty return, the sum and the sum of squares.
    losses: Vec<(u64, u64)>,
}

#[derive(Serialize)]
pub struct Forecast {
    games: u64,
    /// The file had ended the game, so there was nothing to play.
    finished: bool,
    seed: String,
    chances: Vec<Chance>,
    losses: Vec<ExpectedLoss>,
}

#[derive(Serialize)]
struct Chance {
    result: String,
    chance: f64,
    error: f64,
}

#[derive(Serialize)]
struct ExpectedLoss {
    side: &'static str,
    what: String,
    mean: f64,
    error: f64,
}

impl Simulation {
    pub fn of(text: &str, inputs: &FileInputs) -> Result<Self, Box<Diagnostic>> {
        Self::from_start(play_through(text, inputs, Detail::Nothing)?, None).map_err(Diagnostic::general)
    }

    pub fn from_start(start: Runner, level: Option<Level>) -> Result<Self, Reason> {
        start.require_every_order()?;
        let losses = start.game.state.require_judged()?.losses();
        Ok(Self { start, losses, level })
    }

    pub fn state(&self) -> &GameState {
        &self.start.game.state
    }

    /// Game `n` has dice of its own, made from the file's seed.
    pub fn play_out(&self, n: u64) -> Result<Tally, Reason> {
        let seed = format!("{} game {n}", self.start.seed());
        let mut random = Stream::new(Digest::of_text(format_args!("{seed} whim")));
        let mut runner = self.start.fork(seed);
        runner.begin();
        while let Some(seat) = runner.game.state.waiting().first() {
            let game = runner.game.state.require_judged()?;
            let order = match self.level {
                Some(level) => game.think(seat, level, &mut random),
                None => game.advise(seat, &mut random),
            };
            runner.give(seat, &order.unwrap_or_default()).map_err(|error| error.reason)?;
        }
        let end = &runner.game.state;
        let is_result = |result: &str| end.outcome().is_some_and(|outcome| outcome.result() == result);
        let mut losses = Vec::new();
        for (after, before) in end.require_judged()?.losses().iter().zip(&self.losses) {
            let lost = u64::from(after.count.saturating_sub(before.count));
            losses.push((lost, lost * lost));
        }
        Ok(Tally { games: 1, results: self.results().map(|result| is_result(result).into()).collect(), losses })
    }

    /// Each error is half the width of a 95% interval.
    pub fn forecast(&self, tally: &Tally) -> Forecast {
        let games = tally.games as f64;
        let chance = |(result, count): (&str, &u64)| {
            let chance = *count as f64 / games;
            // The wider arm of Wilson's interval, which unlike the usual one is not nothing for a result never seen.
            let scale = 1.0 + Z * Z / games;
            let centre = (chance + Z * Z / (2.0 * games)) / scale;
            let arm = Z * (chance * (1.0 - chance) / games + Z * Z / (4.0 * games * games)).sqrt() / scale;
            let error = if self.state().outcome().is_some() { 0.0 } else { arm + (centre - chance).abs() };
            Chance { result: result.to_owned(), chance, error }
        };
        let loss = |(Loss { side, what, .. }, (sum, squares)): (Loss, &(u64, u64))| {
            let mean = *sum as f64 / games;
            let variance = (*squares as f64 - games * mean * mean).max(0.0) / (games - 1.0);
            ExpectedLoss { side, what, mean, error: Z * (variance / games).sqrt() }
        };
        Forecast {
            games: tally.games,
            finished: self.state().outcome().is_some(),
            seed: self.start.seed().to_owned(),
            chances: self.results().zip(&tally.results).map(chance).collect(),
            losses: self.losses.iter().cloned().zip(&tally.losses).map(loss).collect(),
        }
    }

    /// The side whose lead is more than equal sides would show 19 times in 20, by the sign test.
    pub fn favoured_side(&self, tally: &Tally) -> Option<&str> {
        let (&[first, second], &[first_wins, second_wins, _]) = (&self.state().sides()[..], &tally.results[..]) else {
            return None;
        };
        // Less one, since wins come in whole numbers.
        let lead = first_wins.abs_diff(second_wins).saturating_sub(1) as f64;
        (lead > Z * ((first_wins + second_wins) as f64).sqrt()).then_some(if first_wins > second_wins {
            first
        } else {
            second
        })
    }

    fn results(&self) -> impl Iterator<Item = &str> {
        self.state().sides().into_iter().chain(["draw"])
    }
}

impl Tally {
    pub fn plus(mut self, other: Self) -> Self {
        if self.games == 0 {
            return other;
        }
        self.games += other.games;
        for (sum, more) in self.results.iter_mut().zip(other.results) {
            *sum += more;
        }
        for ((sum, squares), (more, more_squares)) in self.losses.iter_mut().zip(other.losses) {
            *sum += more;
            *squares += more_squares;
        }
        self
    }
}
