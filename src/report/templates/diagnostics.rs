//! An error in words, with its line and a caret.

use serde_json::{Map, Value, json};

use super::render::render;
use crate::notation::Diagnostic;
use crate::reason::{Reason, SavedReason};

/// Leaves room for a margin within 72 columns.
const EXCERPT_WIDTH: usize = 64;

/// Why, in the game's terms, as a clause with no capital or full stop.
pub fn reason(reason: &Reason) -> String {
    saved_reason(&SavedReason::of(reason))
}

pub fn saved_reason(reason: &SavedReason) -> String {
    let mut facts: Map<_, _> = reason.facts.iter().map(|(name, fact)| (name.clone(), clip(fact))).collect();
    if let Some(cause) = &reason.cause {
        facts.insert("because".to_owned(), saved_reason(cause).into());
    }
    render(&reason.key, facts)
}

/// The reason and the nearest legal orders, on one line.
pub fn message(error: &Diagnostic) -> String {
    render("slip.message", json!({"reason": reason(&error.reason), "nearest": error.nearest}))
}

/// For each bad line: `FILE:LINE:COLUMN: reason`, then the line with its caret, then the nearest legal orders.
pub fn diagnostic(file: &str, errors: &Diagnostic) -> String {
    let of_one = |error: &Diagnostic| {
        let facts = json!({
            "file": error.file.as_deref().unwrap_or(file), "line": error.line, "column": error.column,
            "reason": reason(&error.reason), "excerpt": excerpt(error), "nearest": error.nearest,
        });
        render("cli/diagnostic.txt", facts)
    };
    let more = more_bad_lines(errors).map(|words| format!("{file}: {words}"));
    errors.each().map(of_one).chain(more).collect::<Vec<_>>().join("\n")
}

/// What to say if not every bad line is told.
pub fn more_bad_lines(errors: &Diagnostic) -> Option<String> {
    errors.is_cut_short.then(|| render("house.more_bad_lines", json!({"most": Diagnostic::MOST_TOLD})))
}

/// The line, less any quotation marks in its margin.
pub fn whole_line(error: &Diagnostic) -> &str {
    error.source.trim_matches(['>', ' '])
}

/// The line, cut down to the part about the error, and the carets that go under it.
pub fn excerpt(error: &Diagnostic) -> Vec<String> {
    if error.source.trim().is_empty() {
        return Vec::new();
    }
    let mut line: Vec<char> = error.source.trim_end().chars().collect();
    let mut start = error.column - 1;
    if start + error.width.min(EXCERPT_WIDTH / 2) > EXCERPT_WIDTH - 3 {
        let cut = (start - EXCERPT_WIDTH / 4).min(line.len());
        line.splice(..cut, ['.'; 3]);
        start = start - cut + 3;
    }
    if line.len() > EXCERPT_WIDTH {
        line.splice(EXCERPT_WIDTH - 3.., ['.'; 3]);
    }
    let carets = "^".repeat(error.width.min(EXCERPT_WIDTH.saturating_sub(start)).max(1));
    vec![line.into_iter().collect(), format!("{}{carets}", " ".repeat(start))]
}

/// What a player wrote is echoed, but not at any length, nor over several lines.
fn clip(fact: &Value) -> Value {
    const LONGEST: usize = 400;
    let Some(text) = fact.as_str() else { return fact.clone() };
    let start: String = text.chars().take(LONGEST).collect();
    start.replace('\n', " ").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_stays_under_its_word_in_a_line_of_any_length() {
        for before in [0, 10, 60, 61, 62, 500] {
            let line = format!("{} z9 {}", "\u{e9}".repeat(before), "b".repeat(200));
            let error = Diagnostic::at(&line, &line, Reason::new("any").with("at", "z9"));
            let [shown, carets] = &excerpt(&error)[..] else { panic!() };
            let marked: String =
                shown.chars().zip(carets.chars()).filter(|pair| pair.1 == '^').map(|pair| pair.0).collect();
            assert!(marked == "z9" && shown.chars().count() <= 64, "{shown}\n{carets}");
        }
    }
}
