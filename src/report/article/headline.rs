//! An article's title and byline.

use serde_json::json;

use super::facts;
use super::paragraph_builder::Writer;
use crate::orders_file::PlayedGame;
use crate::report::templates::{render, sentence};
use crate::rules::HouseRules;

/// The game's own, if it has one.
pub fn title(writer: &mut Writer, is_brief: bool) -> String {
    let own_title = writer.game.title.join(" ");
    if !own_title.is_empty() {
        return own_title;
    }
    let key = if is_brief { "brief".to_owned() } else { facts::ending_key(writer) };
    writer.clause(&format!("title.{key}"), facts::outcome(writer))
}

pub fn byline(writer: &mut Writer) -> String {
    let mut facts = facts::outcome(writer);
    facts["sides"] = writer.game.commanders.iter().map(|(side, names)| json!({"side": side, "names": names})).collect();
    sentence(&writer.clause("byline", facts))
}

/// The version of the rules, and which of the game's headers differ from the usual ones.
pub fn rules_in_force(game: &PlayedGame) -> String {
    let rules = game.state.rules();
    let house_rules = game.state.judged().map(|_| HouseRules::of_game(rules, &game.headers)).unwrap_or_default();
    render("house.in_force", json!({"version": rules.version, "keys": house_rules.keys}))
}
