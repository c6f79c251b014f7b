//! Cases in the players' own notation. Faces in brackets must be exactly the dice that an order needs,
//! so every case also checks how many are thrown.

mod damage;
mod firing;
mod helm;
mod house_rules;
mod moving;
mod properties;
mod reports;
mod scenarios;
mod tactics;
mod turns;

use serde_json::Value;

use crate::tests::fields;

/// A file in which White acts first. Each ship is as on a `Ship:` line.
fn action(ships: &[&str], rest: &str) -> String {
    let ships: String = ships.iter().map(|ship| format!("Ship: {ship}\n")).collect();
    format!("Rules: naval\nFirst: white\n{ships}{rest}")
}

/// One ship's fields after a file.
#[track_caller]
fn ship(file: &str, name: &str) -> Value {
    fields(file)["ships"][name].clone()
}

/// Where a ship is, and in what state: `14 24 E afloat`.
#[track_caller]
fn whereabouts(file: &str, name: &str) -> String {
    let ship = ship(file, name);
    format!("{} {} {} {}", ship["x"], ship["y"], ship["heading"], ship["state"]).replace('"', "")
}

/// The winner or `draw`, and how; or else the side to act.
#[track_caller]
fn standing(file: &str) -> String {
    let state = crate::tests::play(file).state;
    match state.outcome() {
        Some(outcome) => format!("{} {}", outcome.result(), outcome.how),
        None => format!("{} to act", state.sides_of(state.waiting().iter()).concat()),
    }
}

const AJAX: &str = "white cruiser Ajax at 10 24 heading E";
const DART: &str = "white destroyer Dart at 10 24 heading E";
const TITAN: &str = "white battleship Titan at 10 24 heading E";
/// Out of everybody's way and range, with a long run before her.
const FAR: &str = "black cruiser Osprey at 70 2 heading N";
