//! Cases in the players' own notation. Faces in brackets must be exactly the dice that a turn needs,
//! so every case also checks how many are thrown.

mod charges;
mod commands;
mod deploying;
mod firing;
mod ground;
mod hidden_orders;
mod horse_and_quality;
mod moving;
mod names;
mod orders;
mod properties;
mod reports;
mod scenarios;
mod victory;

use serde_json::Value;

use crate::notation::text::one_line;
use crate::orders_file::PlayedGame;
use crate::report;

const JUNIOR: &str = "junior-general";
const CHARGE: &str = "charge";
const HUNDRED: &str = "hundred-years";

/// An orders file, built up a turn at a time.
#[derive(Clone)]
struct File(String);

/// Each line is a header, or else a unit.
fn table(rules: &str, lines: &[&str]) -> File {
    let line = |line: &&str| if line.contains(':') { format!("{line}\n") } else { format!("Unit: {line}\n") };
    File(format!("Rules: {rules}\nSeed: 1\n{}", lines.iter().map(line).collect::<String>()))
}

impl File {
    fn turn(&self, white: &str, black: &str, faces: &[u16]) -> Self {
        let faces: Vec<_> = faces.iter().map(u16::to_string).collect();
        Self(format!("{}white: {white}\nblack: {black} [{}]\n", self.0, faces.join(" ")))
    }

    /// Turns in which only White does anything, and nothing is thrown.
    fn quietly(&self, white: &str, turns: usize) -> Self {
        (0..turns)
            .fold(self.clone(), |file, turn| file.turn(if turn == 0 { white } else { "continue" }, "continue", &[]))
    }

    /// A turn with the seed's dice.
    fn anyhow(&self, white: &str, black: &str) -> Self {
        Self(format!("{}white: {white}\nblack: {black}\n", self.0))
    }

    #[track_caller]
    fn play(&self) -> Played {
        Played(crate::tests::play(&self.0))
    }

    #[track_caller]
    fn refuses(&self, line: &str, words: &str) {
        crate::tests::assert_refused(&format!("{}{line}\n", self.0), words);
    }
}

struct Played(PlayedGame);

impl Played {
    fn unit(&self, name: &str) -> Value {
        self.0.state.fields()["units"][name].clone()
    }

    /// `10 14 N`
    fn place(&self, name: &str) -> String {
        let unit = self.unit(name);
        format!("{} {} {}", unit["x"], unit["y"], unit["facing"]).replace('"', "")
    }

    fn strength(&self, name: &str) -> u64 {
        self.unit(name)["strength"].as_u64().unwrap()
    }

    fn events(&self, what: &str) -> Vec<Value> {
        let all = self.0.steps.iter().flat_map(|step| &step.events);
        all.filter(|event| event.phrase_name() == what).map(|event| event.facts()).collect()
    }

    #[track_caller]
    fn last(&self, what: &str) -> Value {
        self.events(what).pop().unwrap()
    }

    fn outcome(&self) -> String {
        self.0.state.outcome().map(|outcome| format!("{} {}", outcome.result(), outcome.how)).unwrap_or_default()
    }

    /// The narrative and the dice must say this.
    #[track_caller]
    fn tells(&self, words: &str) -> &Self {
        let text = one_line(&report::game_summary(&self.0));
        assert!(text.contains(words), "{words:?} is not in: {text}");
        self
    }
}

/// So many dice that come to so many pips.
fn pips(dice: u16, total: u16) -> Vec<u16> {
    (0..dice).map(|die| total / dice + u16::from(die < total % dice)).collect()
}

/// So many sixes, and then ones.
fn sixes(sixes: usize, dice: usize) -> Vec<u16> {
    (0..dice).map(|die| if die < sixes { 6 } else { 1 }).collect()
}
