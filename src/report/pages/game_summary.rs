//! A whole game on one page: what `adjudicate` prints.

use serde_json::json;

use crate::engine::{GameKind, JudgedGame};
use crate::orders_file::PlayedGame;
use crate::report::article::{Article, rules_in_force};
use crate::report::layout::render_text;
use crate::report::narrator::Narrator;
use crate::report::picture::LetterImages;
use crate::report::render_position::ascii_board;

/// So many steps at the end of a file are told one by one, as the mail would tell them.
const LATEST_STEPS: usize = 8;

pub fn game_summary(game: &PlayedGame) -> String {
    match game.state.kind() {
        GameKind::Judged(judged) => judged_game(game, judged),
        GameKind::Free(_) => free_game(game),
    }
}

/// The article, unless there is too little to analyse; the latest moves, unless the article has
/// told them; the board; and the dice.
fn judged_game(game: &PlayedGame, judged: &JudgedGame) -> String {
    let state = &game.state;
    let rules = state.rules().name;
    let narrator = Narrator::new(state, &game.commanders, &game.title.concat());
    let article = Article::of(game);
    let is_over = state.outcome().is_some();
    let earlier_steps = game.steps.len().saturating_sub(LATEST_STEPS);
    let has_article = is_over || (earlier_steps > 0 && !article.is_brief);
    let latest = if is_over && !article.is_brief { &[] } else { &game.steps[earlier_steps..] };
    let sides = game.commanders.iter().map(|(side, names)| json!({"side": side, "names": names}));
    let facts = json!({
        "title": game.title,
        "rules": rules,
        "sides": sides.collect::<Vec<_>>(),
        "article": has_article.then(|| article.marked_up(game, &LetterImages::default())),
        "rules_in_force": (!has_article).then(|| rules_in_force(game)),
        "is_cut": earlier_steps > 0,
        "latest": narrator.story(latest),
        "ending": state.outcome().map(|outcome| narrator.ending(&outcome)),
        "waiting": state.sides_of(state.waiting().iter()),
        "board": ascii_board(rules, &judged.view(None), &narrator.who, None, None),
        "throws": narrator.throws(&game.steps),
        "dice": game.dice,
    });
    render_text("cli/chronicle.txt", facts)
}

fn free_game(game: &PlayedGame) -> String {
    let state = &game.state;
    let who = Narrator::new(state, &game.commanders, "").who;
    let facts = json!({
        "article": Article::of(game).marked_up(game, &LetterImages::default()),
        "waiting": state.waiting().iter().map(|seat| &who[state.name(seat)]).collect::<Vec<_>>(),
        "dice": game.dice,
        "has_dice": game.steps.iter().any(|step| step.throw.is_some()),
    });
    render_text("free/chronicle.txt", facts)
}

/// Every step, as the mail would have told it.
#[cfg(test)]
pub fn narrate_steps(game: &PlayedGame) -> Vec<String> {
    let narrate = |(index, step): (usize, _)| {
        let narrator = Narrator::new(&game.state, &game.commanders, &index.to_string());
        narrator.story(std::slice::from_ref(step)).join(" ")
    };
    game.steps.iter().enumerate().map(narrate).collect()
}
