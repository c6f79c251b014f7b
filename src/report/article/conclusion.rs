//! What an article says after the fighting: the result, the heroes, the luck and the lessons.

use std::cmp::Reverse;

use serde_json::json;

use super::facts;
use super::paragraph_builder::Writer;
use crate::report::analysis::{SideTotals, lessons, luck_verdict};
use crate::report::templates::sentence;
use crate::rules::{Actor, Scene};

const MOST_LESSONS: usize = 3;
const MOST_NAMESAKES: usize = 4;
/// The lessons that count shots and hits.
const ABOUT_HITS: [&str; 3] = ["shooting", "setting", "volume"];

pub fn write_result(writer: &mut Writer) {
    writer.add(&format!("end.{}", facts::ending_key(writer)), facts::outcome(writer));
    writer.add("losses", facts::outcome(writer));
    write_corrections(writer);
    write_heroes(writer);
    writer.end_paragraph();
}

/// The losses are those of the fighting, so what the players took off or put back is told beside them.
pub fn write_corrections(writer: &mut Writer) {
    let history = writer.history;
    let first_blood =
        writer.game.steps.iter().position(|step| step.story.as_ref().is_some_and(|it| !it.deeds.is_empty()));
    let steps = writer.game.steps[first_blood.unwrap_or(writer.game.steps.len())..].iter();
    let corrections: Vec<_> =
        steps.filter(|step| step.correction().is_some()).filter_map(|step| step.story.as_ref()).collect();
    let figures = |scene: &Scene, side: &str| -> i64 {
        scene.roll_call().iter().filter(|entry| entry.actor.side == side).map(|entry| i64::from(entry.figures)).sum()
    };
    let [a, b] = history.sides.map(|side| {
        let lost: i64 =
            corrections.iter().map(|story| figures(&story.before, side) - figures(&story.after, side)).sum();
        json!({"side": side, "lost": lost})
    });
    if a["lost"] != 0 || b["lost"] != 0 {
        writer.add("corrected", json!({"a": a, "b": b}));
    }
}

/// The named unit that did the most, and any nameless one whom a player has named.
fn write_heroes(writer: &mut Writer) {
    let history = writer.history;
    let best = history.actors_by_harm().first().map(|(actor, _)| *actor).filter(|actor| actor.is_named);
    if let Some(best) = best {
        write_career(writer, "honours", best);
    }
    let given_names = &writer.game.state.names().pieces;
    let actors = history.roll_call.iter().map(|entry| &entry.actor);
    let namesakes = actors.filter(|it| given_names.contains_key(&it.id) && it.title.is_none() && Some(*it) != best);
    for namesake in namesakes.take(MOST_NAMESAKES) {
        write_career(writer, "namesake", namesake);
    }
}

fn write_career(writer: &mut Writer, key: &str, hero: &Actor) {
    let (blows, fate) = writer.history.career(hero);
    let own = SideTotals::of(hero.side, &blows);
    let enemy = SideTotals::of(writer.history.other(hero.side), &blows);
    writer.add(key, json!({"hero": hero, "a": own, "b": enemy, "fate": fate.map(|timed| timed.blow)}));
}

/// Says whether there were dice enough to speak of.
pub fn write_luck(writer: &mut Writer) -> bool {
    let Some(verdict) = luck_verdict(writer.history) else { return false };
    writer.add(&format!("luck.{}", verdict.key), verdict.facts);
    true
}

/// Ends the body with what introduces the lessons, and gives them.
pub fn write_lessons(writer: &mut Writer) -> Vec<String> {
    let mut candidates = lessons(writer.history);
    candidates.retain(|lesson| writer.can_render(&format!("words.moral.{}.{}", lesson.sort, lesson.about)));
    candidates.retain(|lesson| writer.history.knows_every_hit || !ABOUT_HITS.contains(&lesson.sort));
    // Of lessons that are about as much to the point, different games draw different ones.
    let mut ranked: Vec<_> = candidates.into_iter().zip(writer.wording_seed.0).collect();
    ranked.sort_by_key(|(lesson, noise)| Reverse(lesson.relevance + u32::from(noise / 8)));

    let mut sorts = Vec::new();
    let mut sentences = Vec::new();
    for (mut lesson, _) in ranked {
        if sorts.len() < MOST_LESSONS && !sorts.contains(&lesson.sort) {
            sorts.push(lesson.sort);
            lesson.facts["about"] = lesson.about.into();
            sentences.push(sentence(&writer.clause(&format!("lesson.{}", lesson.sort), lesson.facts)));
        }
    }
    if !sentences.is_empty() {
        let mut facts = facts::outcome(writer);
        facts["count"] = sentences.len().into();
        writer.add("lessons", facts);
    }
    writer.end_paragraph();
    sentences
}

pub fn note(writer: &mut Writer, has_dice: bool) -> String {
    let mut facts = facts::outcome(writer);
    facts["has_dice"] = has_dice.into();
    sentence(&writer.clause("note", facts))
}
