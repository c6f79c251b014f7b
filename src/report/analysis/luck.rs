//! How much the dice had to do with the result.

use serde_json::{Value, json};

use super::counting::ranked;
use super::moves_and_blows::GameHistory;
use crate::rules::{Blow, Manner, Trial};

/// Fair dice favour one side or the other by this many standard deviations in one game in five.
const NOTABLE: f64 = 1.28;

pub struct LuckVerdict {
    /// Whether the dice were `fair`, `helped` the winner, `hindered` him, or in a draw were `uneven`,
    /// or whether it came down to a `gamble`. It names the phrase `article.luck.KEY`.
    pub key: &'static str,
    /// The figures that show it.
    pub facts: Value,
}

/// How some trials went, against their odds.
#[derive(Default)]
pub struct Score {
    tried: u32,
    won: u32,
    expected: f64,
    variance: f64,
}

impl Score {
    pub fn of<'t>(trials: impl Iterator<Item = &'t Trial>) -> Self {
        let mut score = Self::default();
        for trial in trials {
            let chance = chance(trial);
            score.tried += 1;
            score.won += u32::from(trial.won);
            score.expected += chance;
            score.variance += chance * (1.0 - chance);
        }
        score
    }

    pub fn excess(&self) -> f64 {
        f64::from(self.won) - self.expected
    }

    fn facts(&self, side: &str, what: &str) -> Value {
        json!({"side": side, "what": what, "tried": self.tried, "won": self.won, "expected": self.expected.round() as u32})
    }
}

/// `None` if hardly any dice were thrown, or some are unknown.
pub fn luck_verdict(history: &GameHistory) -> Option<LuckVerdict> {
    if !history.knows_every_face {
        return None;
    }
    // Where one throw wins the game, no other luck counts for much beside it.
    if let Some(last) = history.blows.last()
        && last.blow.manner == Manner::Challenge
        && last.blow.is_final
    {
        return Some(gamble(history, last.blow));
    }
    let [first, second] = history.sides;
    let trials = || history.trials.iter().copied();
    let [one, other] = history.sides.map(|side| Score::of(trials().filter(|trial| trial.side == side)));
    if one.tried.min(other.tried) < 3 {
        return None;
    }
    let lean = (one.excess() - other.excess()) / (one.variance + other.variance).sqrt().max(1.0);
    if lean.abs() < NOTABLE {
        let facts = json!({"a": one.facts(first, "any"), "b": other.facts(second, "any")});
        return Some(LuckVerdict { key: "fair", facts });
    }

    // The instance is the sort of trial, of either side, that did the most for the favoured one.
    let favoured = if lean < 0.0 { second } else { first };
    let mut instances = Vec::new();
    for ((side, what), _) in ranked(trials().map(|trial| ((trial.side, trial.what), 1))) {
        let score = Score::of(trials().filter(|trial| trial.side == side && trial.what == what));
        let gain = if side == favoured { score.excess() } else { -score.excess() };
        instances.push((gain, score.facts(side, what)));
    }
    let (_, instance) = instances.into_iter().max_by(|(one, _), (other, _)| one.total_cmp(other))?;
    let key = if !history.is_won {
        "uneven"
    } else if lean > 0.0 {
        "helped"
    } else {
        "hindered"
    };
    let facts = json!({"a": {"side": favoured}, "b": {"side": history.other(favoured)}, "instance": instance});
    Some(LuckVerdict { key, facts })
}

fn gamble(history: &GameHistory, winning_blow: &Blow) -> LuckVerdict {
    let [winner, loser] = history.sides;
    let tries: Vec<_> = history.trials.iter().filter(|it| it.what == winning_blow.how && it.side == winner).collect();
    let all_fail: f64 = tries.iter().map(|trial| 1.0 - chance(trial)).product();
    let percent = (100.0 * (1.0 - all_fail)).round().min(99.0) as u32;
    let facts = json!({"a": {"side": winner}, "b": {"side": loser}, "tries": tries.len(), "percent": percent});
    LuckVerdict { key: "gamble", facts }
}

fn chance(trial: &Trial) -> f64 {
    f64::from(trial.chances) / f64::from(trial.out_of)
}
