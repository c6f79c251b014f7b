//! Who was ahead at each step, and how much of it was luck.

use serde::Serialize;
use serde_json::{Value, json};

use super::Action;
use crate::orders_file::PlayedGame;
use crate::rules::{Manner, Scene, Trial};

/// One side, after one step.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing<'a> {
    pub side: &'a str,
    /// What its forces are worth, by the rule set's own measure. Nothing before they are deployed.
    pub strength: u32,
    /// How many more of its chances have come off so far than the odds promised.
    pub luck: f64,
}

/// For each of a game's steps, the position after it and each side's standing, in the table's order.
pub fn course(game: &PlayedGame) -> Vec<(Scene, Vec<Standing<'_>>)> {
    let first = game.steps.iter().find_map(|step| step.tale.as_ref());
    let mut scene = first.map_or_else(|| game.state.scene(), |tale| tale.before.clone());
    let mut standings: Vec<_> =
        game.state.sides().into_iter().map(|side| Standing { side, strength: 0, luck: 0.0 }).collect();
    let mut course = Vec::new();
    for tale in game.steps.iter().map(|step| step.tale.as_ref()) {
        scene = tale.map_or(scene, |tale| tale.after.clone());
        let posts = scene.roll_call();
        for Standing { side, strength, luck } in &mut standings {
            *strength = posts.iter().filter(|post| post.actor.side == *side).map(|post| post.worth).sum();
            *luck += Score::of(tale.iter().flat_map(|tale| &tale.trials).filter(|trial| trial.side == *side)).excess();
        }
        course.push((scene.clone(), standings.clone()));
    }
    course
}

#[derive(Default)]
struct Score {
    tried: u32,
    won: u32,
    expected: f64,
    variance: f64,
}

impl Score {
    fn of<'t>(trials: impl Iterator<Item = &'t Trial>) -> Self {
        trials.fold(Self::default(), |score, trial| {
            let chance = f64::from(trial.chances) / f64::from(trial.out_of);
            Self {
                tried: score.tried + 1,
                won: score.won + u32::from(trial.won),
                expected: score.expected + chance,
                variance: score.variance + chance * (1.0 - chance),
            }
        })
    }

    fn excess(&self) -> f64 {
        f64::from(self.won) - self.expected
    }

    fn facts(&self, side: &str, what: &str) -> Value {
        json!({"side": side, "what": what, "tried": self.tried, "won": self.won, "expected": self.expected.round() as u32})
    }
}

impl Action<'_> {
    /// Whether the dice were `fair`, `helped` the winner, `hindered` him, or in a draw were `uneven`,
    /// or whether it came down to a `gamble`; with the figures that show it. `None` if hardly any were thrown.
    pub fn fortune(&self) -> Option<(&'static str, Value)> {
        /// Fair dice favour one side or the other by this many standard deviations in one game in five.
        const NOTABLE: f64 = 1.28;
        let trials = || self.trials.iter().copied();
        // Where one throw wins the game, no other luck counts for much beside it.
        if let Some(last) =
            self.blows.last().map(|it| it.blow).filter(|it| it.manner == Manner::Challenge && it.is_final)
        {
            let tries: Vec<_> =
                trials().filter(|trial| trial.what == last.how && trial.side == self.sides[0]).collect();
            let fails: f64 =
                tries.iter().map(|trial| 1.0 - f64::from(trial.chances) / f64::from(trial.out_of)).product();
            let [a, b] = self.sides.map(|side| json!({"side": side}));
            let percent = (100.0 * (1.0 - fails)).round().min(99.0) as u32;
            return Some(("gamble", json!({"a": a, "b": b, "tries": tries.len(), "percent": percent})));
        }
        let [one, other] = self.sides.map(|side| Score::of(trials().filter(|trial| trial.side == side)));
        if one.tried.min(other.tried) < 3 {
            return None;
        }
        let lean = (one.excess() - other.excess()) / (one.variance + other.variance).sqrt().max(1.0);
        if lean.abs() < NOTABLE {
            return Some((
                "fair",
                json!({"a": one.facts(self.sides[0], "any"), "b": other.facts(self.sides[1], "any")}),
            ));
        }
        let favoured = self.sides[usize::from(lean < 0.0)];
        let sorts = super::ranked(trials().map(|trial| ((trial.side, trial.what), 1)));
        let scores = sorts.iter().map(|(sort, _)| (sort, Score::of(trials().filter(|it| (it.side, it.what) == *sort))));
        let favour = |side: &str, score: &Score| if side == favoured { score.excess() } else { -score.excess() };
        let (&(side, what), score) = scores.max_by(|a, b| favour(a.0.0, &a.1).total_cmp(&favour(b.0.0, &b.1)))?;
        let verdict = if !self.is_won {
            "uneven"
        } else if lean > 0.0 {
            "helped"
        } else {
            "hindered"
        };
        let sides = [favoured, self.other(favoured)].map(|side| json!({"side": side}));
        Some((verdict, json!({"a": sides[0], "b": sides[1], "instance": score.facts(side, what)})))
    }
}
