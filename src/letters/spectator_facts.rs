//! A game as a spectator is told of it: the template facts of his letters.

use serde_json::{Value, json};

use super::closing::article_from_record;
use crate::judge::PublicView;
use crate::record::Step;
use crate::report::{LetterImages, Narrator, illustrated_board};

pub fn facts(view: &PublicView, images: &LetterImages) -> Value {
    let state = &view.state;
    let rules = view.state.rules().name;
    let article = view.record.as_ref().and_then(|record| article_from_record(record, images));
    if state.rules().is_free() {
        return free_game_facts(view, article);
    }
    let narrator = Narrator::new(state, &view.commanders, &format!("{} {}", view.id, state.orders()));
    json!({
        "id": view.id,
        "rules": rules,
        "commanders": state.sides().into_iter().map(|side| &narrator.who[side]).collect::<Vec<_>>(),
        "is_first": view.is_first,
        "story": narrator.story(&view.steps),
        "throws": narrator.throws(&view.steps),
        "board": illustrated_board(images, rules, &state.view(None), &narrator.who, None),
        "to_move": state.open_seat().map(|seat| &narrator.who[state.side(seat)]),
        "ending": state.outcome().map(|outcome| narrator.ending(&outcome)),
        "article": article,
    })
}

fn free_game_facts(view: &PublicView, article: Option<String>) -> Value {
    let state = &view.state;
    let narrator = Narrator::new(state, &view.commanders, "");
    json!({
        "id": view.id,
        "rules": state.rules().name,
        "who": narrator.who,
        "affair": state.view(None).facts,
        "is_first": view.is_first,
        "passages": Step::public_passages(&view.steps),
        "ending": state.outcome().map(|outcome| narrator.ending(&outcome)),
        "article": article,
    })
}
