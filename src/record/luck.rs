//! A running count of how each side's dice have fallen.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::rules::Trial;

/// By side.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Luck(pub BTreeMap<String, Fortune>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fortune {
    /// For each size of die, how often each face fell.
    pub faces: BTreeMap<u16, Vec<u32>>,
    pub runs: Vec<Run>,
}

/// All of a side's trials of one sort, at the same odds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub what: String,
    pub chances: u32,
    pub out_of: u32,
    pub tried: u32,
    pub won: u32,
}

impl Luck {
    pub fn add(&mut self, trial: &Trial) {
        let fortune = self.0.entry(trial.side.to_owned()).or_default();
        for die in &trial.dice {
            let counts = fortune.faces.entry(die.sides).or_insert_with(|| vec![0; die.sides.into()]);
            counts[usize::from(die.face - 1)] += 1;
        }
        let Trial { what, chances, out_of, .. } = *trial;
        let is_alike = |run: &Run| (run.what.as_str(), run.chances, run.out_of) == (what, chances, out_of);
        let index = fortune.runs.iter().position(is_alike).unwrap_or_else(|| {
            fortune.runs.push(Run { what: what.to_owned(), chances, out_of, tried: 0, won: 0 });
            fortune.runs.len() - 1
        });
        fortune.runs[index].tried += 1;
        fortune.runs[index].won += u32::from(trial.won);
    }
}
