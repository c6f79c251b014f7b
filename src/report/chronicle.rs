//! A whole game on the page: what `adjudicate` prints.

use serde_json::json;

use super::article::Article;
use super::board::board;
use super::narrative::Narrator;
use super::phrases::say;
use super::prose::Prose;
use crate::orders_file::PlayedGame;

/// So many steps at the end of a file are told one by one, as the mail would tell them.
const LATEST: usize = 8;

/// A template, filled in and set as plain text.
pub fn page(template: &str, facts: impl serde::Serialize) -> String {
    Prose::read(&say(template, facts)).plain()
}

/// The article, unless there is too little to analyse; the latest moves, unless the article has
/// told them; the board; and the dice.
pub fn chronicle(game: &PlayedGame) -> String {
    let (table, rules) = (&game.state, game.state.rules().name);
    let narrator = Narrator::new(table, &game.commanders, game.title.concat());
    let article = Article::of(game);
    if table.rules().is_free() {
        let article = article.marked_up(game, &Default::default());
        let waiting: Vec<_> = table.waiting().iter().map(|seat| &narrator.who[table.name(seat)]).collect();
        let has_dice = game.steps.iter().any(|step| step.throw.is_some());
        return page(
            "free/chronicle.txt",
            json!({"article": article, "waiting": waiting, "dice": game.dice, "has_dice": has_dice}),
        );
    }
    let (is_over, earlier) = (table.outcome().is_some(), game.steps.len().saturating_sub(LATEST));
    let has_article = is_over || (earlier > 0 && !article.is_brief);
    let sides = game.commanders.iter().map(|(side, names)| json!({"side": side, "names": names}));
    let facts = json!({
        "title": game.title,
        "rules": rules,
        "sides": sides.collect::<Vec<_>>(),
        "article": has_article.then(|| article.marked_up(game, &Default::default())),
        "is_cut": earlier > 0,
        "latest": if is_over && !article.is_brief { Vec::new() } else { narrator.story(&game.steps[earlier..]) },
        "ending": table.outcome().map(|outcome| narrator.ending(&outcome)),
        "waiting": table.sides_of(table.waiting().iter()),
        "board": board(rules, &table.view(None), &narrator.who, None),
        "throws": narrator.throws(&game.steps),
        "dice": game.dice,
    });
    page("cli/chronicle.txt", facts)
}

/// Every step, as the mail would have told it.
#[cfg(test)]
pub fn story(game: &PlayedGame) -> Vec<String> {
    let told = |(place, step)| {
        Narrator::new(&game.state, &game.commanders, format!("{place}")).story(std::slice::from_ref(step)).join(" ")
    };
    game.steps.iter().enumerate().map(told).collect()
}
