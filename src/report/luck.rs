//! "Were the dice against me?"

use std::collections::{BTreeMap, VecDeque};

use serde_json::{Value, json};

use super::phrases::say;
use crate::record::{Ledger, Run};

/// Empty if no die has been thrown for either side.
pub fn luck(ledger: &Ledger, who: &Value) -> String {
    let table = ledger.state();
    let side = |side: &str| {
        let fortune = ledger.luck().0.get(side)?;
        let mut sorts: BTreeMap<&str, Vec<&Run>> = BTreeMap::new();
        fortune.runs.iter().for_each(|run| sorts.entry(&run.what).or_default().push(run));
        let sorts: Vec<_> = sorts.iter().map(|(what, runs)| json!({"what": what, "score": score(runs)})).collect();
        let faces = fortune.faces.iter().map(|(sides, counts)| {
            let (dice, pips) =
                (counts.iter().sum::<u32>(), counts.iter().zip(1..).map(|(count, face)| count * face).sum::<u32>());
            json!({"sides": sides, "counts": counts, "dice": dice, "mean": f64::from(pips) / f64::from(dice)})
        });
        let all: Vec<_> = fortune.runs.iter().collect();
        Some(json!({"side": side, "sorts": sorts, "faces": faces.collect::<Vec<_>>(), "score": score(&all)}))
    };
    let sides: Vec<_> = table.sides().into_iter().filter_map(side).collect();
    say("letters/parts/luck.txt", json!({"rules": table.rules().name, "who": who, "sides": sides}))
}

fn score(runs: &[&Run]) -> Value {
    let (tried, won) = runs.iter().fold((0, 0), |(tried, won), run| (tried + run.tried, won + run.won));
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
    let (mut fewest, mut spread) = (0, VecDeque::from([1.0]));
    for chance in runs.iter().flat_map(|run| std::iter::repeat_n(chance(run), run.tried as usize)) {
        spread.push_back(0.0);
        let mut below = 0.0;
        for here in &mut spread {
            (*here, below) = (*here * (1.0 - chance) + below * chance, *here);
        }
        spread.pop_back_if(|last| *last < NEGLIGIBLE);
        fewest += usize::from(spread.pop_front_if(|first| *first < NEGLIGIBLE).is_some());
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
