//! A game as a spectator is told of it: the template facts of his letters.

use serde_json::{Value, json};

use super::article_and_losses::article_from_record;
use super::order_facts;
use crate::engine::{GameKind, JudgedGame};
use crate::free::FreeGame;
use crate::judge::PublicView;
use crate::record::Step;
use crate::report::{LetterImages, Narrator, illustrated_board};

pub fn facts(view: &PublicView, images: &LetterImages) -> Value {
    let mut facts = match view.state.kind() {
        GameKind::Judged(game) => judged_game_facts(view, game, images),
        GameKind::Free(game) => free_game_facts(view, game),
    };
    facts["id"] = json!(view.id);
    facts["rules"] = view.state.rules().name.into();
    facts["is_first"] = view.is_first.into();
    facts["article"] = json!(view.record.as_ref().and_then(|record| article_from_record(record, images)));
    facts
}

fn judged_game_facts(view: &PublicView, game: &JudgedGame, images: &LetterImages) -> Value {
    let state = &view.state;
    let narrator = Narrator::new(state, &view.commanders, &format!("{} {}", view.id, state.orders()));
    json!({
        "who": narrator.who,
        "commanders": state.sides().into_iter().map(|side| &narrator.who[side]).collect::<Vec<_>>(),
        "story": narrator.story(&view.steps),
        "orders": order_facts::orders(state, &view.steps, None),
        "throws": narrator.throws(&view.steps),
        "board": illustrated_board(images, state.rules().name, &game.view(None), &narrator.who, None),
        "to_move": state.open_seat().map(|seat| &narrator.who[state.side(seat)]),
        "ending": state.outcome().map(|outcome| narrator.ending(&outcome)),
    })
}

fn free_game_facts(view: &PublicView, game: &FreeGame) -> Value {
    let state = &view.state;
    let narrator = Narrator::new(state, &view.commanders, "");
    json!({
        "who": narrator.who,
        "affair": game.outline(),
        "passages": Step::passages_for_all(&view.steps),
        "ending": state.outcome().map(|outcome| narrator.ending(&outcome)),
    })
}
