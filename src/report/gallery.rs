//! A game as a spectator is told of it.

use serde_json::{Value, json};

use super::board::illustrated;
use super::letter::article;
use super::narrative::Narrator;
use super::picture::Easel;
use crate::judge::Sight;

pub fn facts(sight: &Sight, easel: &Easel) -> Value {
    let (table, rules) = (&sight.table, sight.table.rules().name);
    let article = sight.record.as_ref().and_then(|record| article(record, easel));
    if table.rules().is_free() {
        return super::free::sight(sight, article);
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
