//! A game as a spectator is told of it.

use serde_json::{Value, json};

use super::article;
use crate::judge::PublicView;
use crate::record::Step;
use crate::report::board::illustrated;
use crate::report::narrative::Narrator;
use crate::report::picture::LetterImages;

pub fn facts(sight: &PublicView, easel: &LetterImages) -> Value {
    let (table, rules) = (&sight.state, sight.state.rules().name);
    let article = sight.record.as_ref().and_then(|record| article(record, easel));
    if table.rules().is_free() {
        return free_game_facts(sight, article);
    }
    let narrator = Narrator::new(table, &sight.commanders, format!("{} {}", sight.id, table.orders()));
    json!({
        "id": sight.id,
        "rules": rules,
        "commanders": table.sides().into_iter().map(|side| &narrator.who[side]).collect::<Vec<_>>(),
        "is_first": sight.is_first,
        "story": narrator.story(&sight.steps),
        "throws": narrator.throws(sight.steps.iter()),
        "board": illustrated(easel, rules, &table.view(None), &narrator.who, None),
        "to_move": table.open_seat().map(|seat| &narrator.who[table.side(seat)]),
        "ending": table.outcome().map(|outcome| narrator.ending(&outcome)),
        "article": article,
    })
}

fn free_game_facts(sight: &PublicView, article: Option<String>) -> Value {
    let (table, id) = (&sight.state, &sight.id);
    let narrator = Narrator::new(table, &sight.commanders, String::new());
    json!({
        "id": id,
        "rules": table.rules().name,
        "who": narrator.who,
        "affair": table.view(None).facts,
        "is_first": sight.is_first,
        "passages": Step::public_passages(&sight.steps),
        "ending": table.outcome().map(|outcome| narrator.ending(&outcome)),
        "article": article,
    })
}
