//! A free game in words. It has no board, so its story is its passages.

use minijinja::value::Serde;
use minijinja::{Value as Fact, context};
use serde_json::{Value, json};

use super::article::Article;
use super::narrative::Narrator;
use super::prose::Prose;
use crate::orders_file::PlayedGame;
use crate::record::Step;
use crate::rules::Event;

/// With every secret, if they have been opened.
fn story(steps: &[Step]) -> Vec<Fact> {
    let events = || steps.iter().flat_map(|step| &step.events);
    // One at a time, so that the story is in memory only once.
    let fact = |passage: Value| Fact::from(Serde(passage));
    match events().find(|event| event.what() == "opened").map(|opened| opened.facts()["story"].take()) {
        Some(Value::Array(story)) => story.into_iter().map(fact).collect(),
        _ => events().map(Event::facts).filter(|passage| passage["by"].is_string()).map(fact).collect(),
    }
}

pub fn article(game: &PlayedGame) -> Article {
    let table = &game.state;
    let narrator = Narrator::new(table, &game.commanders, String::new());
    let facts = json!({
        "affair": table.view(None).facts,
        "heading": game.title.first(),
        "ending": table.outcome().map(|outcome| narrator.ending(&outcome)),
        "adjudged": game.adjudged,
    });
    let facts = context! { story => story(&game.steps), ..Fact::from(Serde(facts)) };
    let say = |key: &str| narrator.say(key, &facts);
    let body = Prose::read(&say("free/article.txt")).into_parts();
    Article { title: say("free.title"), byline: say("free.byline"), body, ..Article::default() }
}
