//! A free game in words. It has no board, so its story is its passages.

use serde_json::{Value, json};

use super::article::Article;
use super::narrative::Narrator;
use super::prose::Prose;
use crate::judge::{Chronicle, Sight};
use crate::record::Step;

/// With every secret, if they have been opened.
fn story(steps: &[Step]) -> Vec<&Value> {
    let events = || steps.iter().flat_map(|step| &step.events);
    match events().find(|event| event.what() == "opened") {
        Some(opened) => opened.0["story"].as_array().into_iter().flatten().collect(),
        None => events().map(|event| &event.0).filter(|passage| passage["by"].is_string()).collect(),
    }
}

pub fn article(game: &Chronicle) -> Article {
    let table = &game.table;
    let narrator = Narrator::new(table, &game.commanders, String::new());
    let facts = json!({
        "story": story(&game.steps),
        "affair": table.view(None).facts,
        "heading": game.title.first(),
        "ending": table.outcome().map(|outcome| narrator.ending(&outcome)),
        "adjudged": game.adjudged,
    });
    let say = |key: &str| narrator.say(key, &facts);
    let body = Prose::read(&say("free/article.txt")).into_parts();
    Article { title: say("free.title"), byline: say("free.byline"), body, ..Article::default() }
}

/// For a spectator.
pub fn sight(sight: &Sight, article: Option<String>) -> Value {
    let (table, id) = (&sight.table, &sight.id);
    let narrator = Narrator::new(table, &sight.commanders, String::new());
    let passages = sight.steps.iter().flat_map(|step| &step.events).filter(|event| event.0["is_public"] == true);
    json!({
        "id": id,
        "rules": table.rules().name,
        "who": narrator.who,
        "affair": table.view(None).facts,
        "is_first": sight.is_first,
        "passages": passages.map(|event| &event.0).collect::<Vec<_>>(),
        "ending": table.outcome().map(|outcome| narrator.ending(&outcome)),
        "article": article,
    })
}
