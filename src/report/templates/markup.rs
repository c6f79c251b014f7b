//! The filters for a template's marks of layout: somebody's own words, buttons, and what only plain text has.

use minijinja::{Environment, Error, Value};
use serde::{Deserialize, Serialize};

use crate::notation::text::looks_wrapped;

/// Holds two words together until a paragraph has been wrapped. No cleaned text contains it.
pub const NO_BREAK_SPACE: &str = "\u{a0}";

/// No cleaned text contains these, so no player can make a button or hide a part of a letter.
const BUTTON_ROW: char = '\u{2}';
const TEXT_ONLY_START: char = '\u{3}';
const TEXT_ONLY_END: char = '\u{4}';
/// In characters. It then fits on two lines of a phone.
const LONGEST_LABEL: usize = 80;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ButtonRow {
    /// It shares their line, so that a quotation of a button is no order.
    pub lead: String,
    pub buttons: Vec<Button>,
}

/// It fills in a reply.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub label: String,
    pub reply: String,
}

impl ButtonRow {
    /// The row that a line of a filled-in template stands for, if it does.
    pub fn in_line(line: &str) -> Option<Self> {
        serde_json::from_str(line.strip_prefix(BUTTON_ROW)?).ok()
    }
}

pub fn add_filters(environment: &mut Environment) {
    environment.add_filter("literal", literal);
    environment.add_filter("barred", barred);
    environment.add_filter("buttons", buttons);
    environment.add_filter("text_only", |text: &str| format!("{TEXT_ONLY_START}{text}{TEXT_ONLY_END}"));
}

/// Each item is a reply, or a label and a reply.
fn buttons(items: Vec<Value>, lead: String) -> Result<String, Error> {
    let mut row = ButtonRow { lead, buttons: Vec::new() };
    for item in items {
        let (label, reply) = match item.as_str() {
            Some(_) => (item.clone(), item),
            None => (item.get_item_by_index(0)?, item.get_item_by_index(1)?),
        };
        let mut label = label.to_string();
        if let Some((end, _)) = label.char_indices().nth(LONGEST_LABEL) {
            label.replace_range(end.., "...");
        }
        row.buttons.push(Button { label, reply: reply.to_string() });
    }
    let line = serde_json::to_string(&row).ok().filter(|_| !row.buttons.is_empty());
    Ok(line.map(|line| format!("{BUTTON_ROW}{line}")).unwrap_or_default())
}

/// For plain text.
pub fn with_text_only_parts(text: &str) -> String {
    text.replace([TEXT_ONLY_START, TEXT_ONLY_END], "")
}

/// For HTML.
pub fn without_text_only_parts(text: &str) -> String {
    let up_to_the_next = |piece| str::split(piece, TEXT_ONLY_START).next();
    text.split(TEXT_ONLY_END).filter_map(up_to_the_next).collect()
}

/// For a paragraph that may begin with somebody's name, which must not be taken for a mark of layout.
pub fn literal(text: &str) -> String {
    match text.get(..2) {
        Some("# " | "- " | "| ") => text.replacen(' ', NO_BREAK_SPACE, 1),
        _ => text.to_owned(),
    }
}

/// Somebody's own words, of any number of lines. A sentence that his mail program broke is joined again.
fn barred(text: &str) -> String {
    let mut barred = String::new();
    let mut above = "";
    for line in text.lines() {
        let is_broken = looks_wrapped(above, line) && line.starts_with(char::is_lowercase);
        barred.push_str(if is_broken { " " } else { "\n| " });
        barred.push_str(line);
        above = line;
    }
    barred.trim_start().to_owned()
}
