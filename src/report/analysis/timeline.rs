//! The position after each step, with each side's strength and luck so far.

use serde::Serialize;

use super::luck::Score;
use crate::orders_file::PlayedGame;
use crate::rules::Scene;

/// One side, after one step.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing<'a> {
    pub side: &'a str,
    /// What its forces are worth, by the rule set's own measure. Nothing before they are deployed.
    pub strength: u32,
    /// How many more of its chances have come off so far than the odds promised.
    pub luck: f64,
}

/// For each of a game's steps, the position after it and each side's standing, in the order of the sides.
/// A free game has no positions.
pub fn timeline(game: &PlayedGame) -> Vec<(Scene, Vec<Standing<'_>>)> {
    let Some(judged) = game.state.judged() else { return Vec::new() };
    let first = game.steps.iter().find_map(|step| step.story.as_ref());
    let mut scene = first.map_or_else(|| judged.scene(), |story| story.before.clone());
    let mut standings: Vec<_> =
        game.state.sides().into_iter().map(|side| Standing { side, strength: 0, luck: 0.0 }).collect();
    let mut steps = Vec::new();
    for story in game.steps.iter().map(|step| step.story.as_ref()) {
        if let Some(story) = story {
            scene = story.after.clone();
        }
        let entries = scene.roll_call();
        for Standing { side, strength, luck } in &mut standings {
            *strength = entries.iter().filter(|entry| entry.actor.side == *side).map(|entry| entry.worth).sum();
            *luck +=
                Score::of(story.iter().flat_map(|story| &story.trials).filter(|trial| trial.side == *side)).excess();
        }
        steps.push((scene.clone(), standings.clone()));
    }
    steps
}
