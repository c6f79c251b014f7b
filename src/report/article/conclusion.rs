//! What an article says after the fighting: the result, the heroes, the luck and the lessons.

use std::cmp::Reverse;

use serde_json::json;

use super::facts;
use super::paragraph_builder::Writer;
use crate::report::analysis::{SideTotals, lessons, luck_verdict};
use crate::report::templates::sentence;
use crate::rules::Actor;

const MOST_LESSONS: usize = 3;
const MOST_NAMESAKES: usize = 4;

pub fn write_result(writer: &mut Writer) {
    writer.add(&format!("end.{}", facts::ending_key(writer)), facts::outcome(writer));
    writer.add("losses", facts::outcome(writer));
    write_heroes(writer);
    writer.end_paragraph();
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
