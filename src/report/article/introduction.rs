//! What an article says before the fighting: the forces, and what each commander intended.

use serde_json::json;

use super::facts;
use super::paragraph_builder::Writer;
use crate::report::analysis::{Strategy, later_thrust};

pub fn write_forces(writer: &mut Writer) {
    let [a, b] = facts::both_forces(writer);
    let facts = facts::forces(writer);
    writer.add(if a.arms == b.arms { "forces.equal" } else { "forces.unequal" }, facts.clone());
    writer.add("setting", facts.clone());
    writer.add(if a.stances == b.stances { "array.alike" } else { "array.unlike" }, facts);
    writer.end_paragraph();
}

pub fn write_strategies(writer: &mut Writer) {
    let history = writer.history;
    if history.moves.len() < 4 {
        return;
    }
    let sides = writer.game.state.sides();
    let strategies = [sides[0], sides[1]].map(|side| (side, Strategy::opening(history, side)));
    let [(side_a, a), (side_b, b)] = &strategies;
    let key = if a.is_like(b) { "plans.alike" } else { "plans.unlike" };
    writer.add(key, json!({"a": {"side": side_a, "plan": a}, "b": {"side": side_b, "plan": b}}));
    if let Some((side, mark)) = strategies.iter().find_map(|(side, strategy)| Some((side, strategy.mark?))) {
        writer.add("plans.mark", json!({"a": {"side": side}, "mark": mark}));
    }

    let mut thrusts_kept = 0;
    for (side, strategy) in &strategies {
        let Some(first) = strategy.part else { continue };
        let Some(later) = later_thrust(history, side) else { continue };
        if first != later {
            writer.add("plans.changed", json!({"a": {"side": side}, "part": later}));
            return;
        }
        thrusts_kept += 1;
    }
    if thrusts_kept == strategies.len() {
        writer.add("plans.kept", facts::outcome(writer));
    }
}
