//! Cases in the players' own notation. Every face is given, so each also fixes the order of the dice.

mod battles;
mod fighting;
mod moving;
mod setting_up;

use serde_json::Value;

use crate::tests::fields;

const RULES: &str = "Rules: range-bands\n";

/// A battle taken up in the middle, with every unit told to hold. White defends.
///
/// Each unit is `SIDE NAME, KIND @ PLACE`.
fn field(settings: &str, units: &[&str]) -> String {
    let mut file = format!("{RULES}{settings}\n");
    for unit in units {
        let (raised, place) = unit.split_once(" @ ").unwrap();
        let name = raised.split([' ', ',']).nth(1).unwrap();
        file += &format!("Unit: {raised}\nPlace: {name} {place}\n");
    }
    file + "Orders: white all hold\nOrders: black all hold\n"
}

/// `count` d20 that hit nothing.
fn misses(count: usize) -> String {
    "20 ".repeat(count)
}

#[track_caller]
fn placing(file: &str, unit: &str) -> Value {
    fields(file)["units"][unit].clone()
}

#[track_caller]
fn casualty_return(file: &str, unit: &str) -> Value {
    fields(file)["losses"].as_array().unwrap().iter().find(|row| row["unit"] == unit).unwrap().clone()
}

/// Dead, wounded, fled and left.
#[track_caller]
fn toll(file: &str, unit: &str) -> [u64; 4] {
    let row = casualty_return(file, unit);
    ["dead", "wounded", "fled", "left"].map(|key| row[key].as_u64().unwrap())
}

#[track_caller]
fn left(file: &str, unit: &str) -> u64 {
    toll(file, unit)[3]
}

/// The winner and the manner, as in `white repulsed`.
#[track_caller]
fn result(file: &str) -> Option<String> {
    crate::tests::play(file).state.outcome().map(|outcome| format!("{} {}", outcome.result(), outcome.how))
}
