//! A letter's body: its template, and the parts that are added even if a club's own wording leaves them out.

use serde_json::{Value, json};

use super::article_and_losses::is_closing;
use super::player_facts::PlayerFacts;
use super::template_for_topic::is_brief;
use crate::engine::GameKind;
use crate::judge::{Invitation, Topic};
use crate::report::{LetterImages, has_phrase, render};

/// `game` is the one that the letter is about, if any.
pub fn write(
    topic: &Topic,
    game: Option<&GameKind>,
    reader: Option<&PlayerFacts>,
    template: &str,
    facts: &Value,
) -> String {
    let mut body = render(&path(template, game), facts);
    if let Topic::Invitation(_) = topic {
        add_if_missing(&mut body, &render("letters/parts/operator.txt", facts));
    }
    let Some(reader) = reader else { return body };
    // Nobody may accept a club's scenario unawares. The challenger's own lines are in any wording.
    if matches!(topic, Topic::Invitation(form) if *form != Invitation::Bare)
        && reader.game.private.origin.given.is_empty()
    {
        add_if_missing(&mut body, &render("letters/parts/house-rules.txt", facts));
    }
    if is_closing(topic, reader.game) {
        add_if_missing(&mut body, &render("letters/parts/publication.txt", facts));
    }
    // A letter whose token can give an order shows the position that it would answer, or at least says so.
    let ledger = &reader.game.ledger;
    let takes_orders = ledger.has_accepted(reader.reader) && !ledger.is_finished();
    if takes_orders
        && !has_picture(&body)
        && let Some(board) = reader.public_board()
    {
        body.push_str("\n\n");
        let part = if is_brief(topic) { "letters/parts/brief-code.txt" } else { "letters/parts/code.txt" };
        body.push_str(&render(part, json!({"board": board})));
    }
    body
}

pub fn path(template: &str, game: Option<&GameKind>) -> String {
    let for_free_games = format!("free/{template}.txt");
    match game {
        Some(GameKind::Free(_)) if has_phrase(&for_free_games) => for_free_games,
        _ => format!("letters/{template}.txt"),
    }
}

/// A part is known by its first line.
fn add_if_missing(body: &mut String, part: &str) {
    if !body.contains(part.trim().lines().next().unwrap_or_default()) {
        body.push_str("\n\n");
        body.push_str(part);
    }
}

fn has_picture(body: &str) -> bool {
    body.lines().any(|line| LetterImages::number_in(line.trim()).is_some())
}
