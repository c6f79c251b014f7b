//! An article's title and byline.

use serde_json::json;

use super::facts;
use super::paragraph_builder::Writer;
use crate::report::templates::sentence;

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
