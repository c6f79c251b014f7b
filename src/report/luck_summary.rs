//! How each side's dice fell against the odds: the answer to "Were the dice against me?"

use std::collections::{BTreeMap, VecDeque};

use serde_json::{Value, json};

use super::templates::render;
use crate::record::{Ledger, Run};

/// Empty if no die has been thrown for either side.
pub fn luck_summary(ledger: &Ledger, who: &Value) -> String {
    let state = ledger.state();
    let sides: Vec<_> = state.sides().into_iter().filter_map(|side| side_facts(ledger, side)).collect();
    render("letters/parts/luck.txt", json!({"rules": state.rules().name, "who": who, "sides": sides}))
}

fn side_facts(ledger: &Ledger, side: &str) -> Option<Value> {
    let luck = ledger.luck().0.get(side)?;
    let mut runs_by_sort: BTreeMap<&str, Vec<&Run>> = BTreeMap::new();
    for run in &luck.runs {
        runs_by_sort.entry(&run.what).or_default().push(run);
    }
    let sorts: Vec<_> = runs_by_sort.iter().map(|(what, runs)| json!({"what": what, "score": score(runs)})).collect();
    let mut faces = Vec::new();
    for (sides, counts) in &luck.faces {
        let dice: u32 = counts.iter().sum();
        let pips: u32 = counts.iter().zip(1..).map(|(count, face)| count * face).sum();
        faces.push(json!({"sides": sides, "counts": counts, "dice": dice, "mean": f64::from(pips) / f64::from(dice)}));
    }
    let all_runs: Vec<_> = luck.runs.iter().collect();
    Some(json!({"side": side, "sorts": sorts, "faces": faces, "score": score(&all_runs)}))
}

fn score(runs: &[&Run]) -> Value {
    let tried: u32 = runs.iter().map(|run| run.tried).sum();
    let won: u32 = runs.iter().map(|run| run.won).sum();
    let expected: f64 = runs.iter().map(|run| f64::from(run.tried) * chance(run)).sum();
    let is_lucky = f64::from(won) > expected;
    json!({"tried": tried, "won": won, "expected": expected, "is_lucky": is_lucky, "tail": tail(runs, won as usize, is_lucky)})
}

fn chance(run: &Run) -> f64 {
    f64::from(run.chances) / f64::from(run.out_of)
}

/// The exact chance, in these same trials, of at least (or else at most) so many wins.
fn tail(runs: &[&Run], wins: usize, at_least: bool) -> f64 {
    const NEGLIGIBLE: f64 = 1e-18;
    // The chance of `fewest` wins, of one more, and so on. Dropping the far ends keeps long games quick.
    let mut fewest = 0;
    let mut spread = VecDeque::from([1.0]);
    for chance in runs.iter().flat_map(|run| std::iter::repeat_n(chance(run), run.tried as usize)) {
        spread.push_back(0.0);
        let mut below = 0.0;
        for here in &mut spread {
            let before = *here;
            *here = before * (1.0 - chance) + below * chance;
            below = before;
        }
        spread.pop_back_if(|last| *last < NEGLIGIBLE);
        if spread.pop_front_if(|first| *first < NEGLIGIBLE).is_some() {
            fewest += 1;
        }
    }
    let counts = |total: usize| if at_least { total >= wins } else { total <= wins };
    spread.iter().zip(fewest..).filter(|(_, total)| counts(*total)).map(|(chance, _)| chance).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(chances: u32, out_of: u32, tried: u32) -> Run {
        Run { what: String::new(), chances, out_of, tried, won: 0 }
    }

    #[test]
    fn tails_are_those_worked_by_hand() {
        let near = |found: f64, expected: f64| assert!((found - expected).abs() < 1e-9, "{found} for {expected}");
        near(tail(&[&run(1, 6, 10)], 0, false), (5.0_f64 / 6.0).powi(10));
        near(tail(&[&run(1, 2, 10)], 8, true), 56.0 / 1024.0);
        near(tail(&[&run(1, 2, 1), &run(1, 6, 1), &run(1, 1, 1)], 3, true), 1.0 / 12.0);
        // An odd number of fair coins falls either way as often.
        near(tail(&[&run(1, 2, 4001)], 2000, false), 0.5);
    }
}
