//! The filters that fit somebody's own words into a template's marks of layout.

use minijinja::Environment;

use crate::notation::text::looks_wrapped;

/// Holds two words together until a paragraph has been wrapped. No cleaned text contains it.
pub const NO_BREAK_SPACE: &str = "\u{a0}";

pub fn add_filters(environment: &mut Environment) {
    environment.add_filter("literal", literal);
    environment.add_filter("barred", barred);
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
