//! A whole game on the page: what `adjudicate` and `audit` print.

use serde_json::json;

use super::board::board;
use super::narrative::Narrator;
use super::phrases::say;
use super::prose::Prose;
use crate::judge::Chronicle;
use crate::record::Step;

/// This many routine orders in a row are summed up.
const SHORTEST_LULL: usize = 4;
const SENTENCES_IN_A_PARAGRAPH: usize = 5;

/// A template, filled in and set as plain text.
pub fn page(template: &str, facts: impl serde::Serialize) -> String {
    Prose::read(&say(template, facts)).plain()
}

pub fn chronicle(game: &Chronicle) -> String {
    let (table, rules) = (&game.table, game.table.rules().name);
    let narrator = Narrator::new(table, &game.commanders, game.title.concat());
    let sides = game.commanders.iter().map(|(side, names)| json!({"side": side, "names": names}));
    let facts = json!({
        "title": game.title,
        "rules": rules,
        "sides": sides.collect::<Vec<_>>(),
        "who": narrator.who,
        "paragraphs": paragraphs(&narrator, &game.steps),
        "ending": table.outcome().map(|outcome| narrator.ending(&outcome)),
        "waiting": table.sides_of(table.waiting().iter()),
        "board": board(rules, &table.view(None), &narrator.who, None),
        "throws": narrator.throws(&game.steps),
        "dice": game.dice,
    });
    page("cli/chronicle.txt", facts)
}

fn paragraphs(narrator: &Narrator, steps: &[Step]) -> Vec<String> {
    let is_routine = narrator.routine();
    let steps: Vec<_> = steps.iter().filter(|step| !step.events.is_empty()).enumerate().collect();
    let mut paragraphs: Vec<Vec<String>> = Vec::new();
    for run in steps.chunk_by(|a, b| is_routine(a.1) && is_routine(b.1)) {
        // The last order of a lull is told, for it is often the approach to what follows.
        let (lull, told) = run.split_at(if run.len() >= SHORTEST_LULL { run.len() - 1 } else { 0 });
        let mut sentences: Vec<_> =
            lull.first().map(|(place, _)| narrator.lull(lull.len(), *place)).into_iter().collect();
        sentences.extend(told.iter().flat_map(|(place, step)| narrator.story(step, place * 16)));
        match paragraphs.last_mut() {
            Some(last) if lull.is_empty() && last.len() < SENTENCES_IN_A_PARAGRAPH => last.extend(sentences),
            _ => paragraphs.push(sentences),
        }
    }
    paragraphs.iter().map(|sentences| sentences.join(" ")).collect()
}
