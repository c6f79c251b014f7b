//! The template facts that several sections of an article share.

use serde_json::{Value, json};

use super::paragraph_builder::Writer;
use crate::engine::Event;
use crate::report::analysis::{Force, SideTotals};
use crate::rules::Milestone;

/// The last part of the key of a phrase about the result.
pub fn ending_key(writer: &Writer) -> String {
    match writer.game.state.outcome() {
        Some(outcome) => outcome.how.into_owned(),
        None => "unfinished".to_owned(),
    }
}

/// In the order of the sides, whoever won.
pub fn both_forces<'a>(writer: &Writer<'a>) -> [Force<'a>; 2] {
    let sides = writer.game.state.sides();
    [sides[0], sides[1]].map(|side| Force::of(writer.history, side))
}

/// The first side is `a`.
pub fn forces(writer: &Writer) -> Value {
    let events = writer.game.steps.iter().flat_map(|step| &step.events);
    let deployed: Vec<_> =
        events.filter(|event| matches!(event.milestone(), Some(Milestone::Deployment))).map(Event::facts).collect();
    let [a, b] = both_forces(writer);
    json!({"a": a, "b": b, "view": writer.history.opening.view().facts, "deployed": deployed})
}

/// The whole game's figures. The winner, if there is one, is `a`.
pub fn outcome(writer: &Writer) -> Value {
    let history = writer.history;
    let state = &writer.game.state;
    let [a, b] = history.sides.map(|side| {
        let mut totals = json!(SideTotals::of(side, &history.blows));
        totals["total"] = Force::of(history, side).total.into();
        totals
    });
    json!({
        "a": a,
        "b": b,
        "is_won": history.is_won,
        "ending": state.outcome().map(|outcome| writer.narrator.ending(&outcome)),
        "why": writer.game.adjudged,
        "orders": history.stories.len(),
        "is_bloodless": history.harmful_blows().next().is_none(),
        "finale": history.finale().map(|timed| timed.blow),
        "view": history.last_position.view().facts,
    })
}
