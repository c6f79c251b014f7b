//! An error in words, with its line and a caret.

use serde_json::{Map, Value, json};

use super::phrases::say;
use crate::notation::Diagnostic;
use crate::reason::Reason;

/// Leaves room for a margin within 72 columns.
const WINDOW: usize = 64;

/// Why, in the game's terms, as a clause with no capital or full stop.
pub fn reason(reason: &Reason) -> String {
    let facts = reason.facts.iter().map(|(name, fact)| ((*name).to_owned(), clip(fact)));
    let cause = reason.cause.iter().map(|cause| ("because".to_owned(), self::reason(cause).into()));
    say(reason.key, facts.chain(cause).collect::<Map<_, _>>())
}

/// The reason and the nearest legal orders, on one line.
pub fn message(slip: &Diagnostic) -> String {
    say("slip.message", json!({"reason": reason(&slip.reason), "nearest": slip.nearest}))
}

/// `FILE:LINE:COLUMN: reason`, then the line with its caret, then the nearest legal orders.
pub fn diagnostic(file: &str, slip: &Diagnostic) -> String {
    let facts = json!({
        "file": slip.file.as_deref().unwrap_or(file), "line": slip.line, "column": slip.column,
        "reason": reason(&slip.reason), "excerpt": excerpt(slip), "nearest": slip.nearest,
    });
    say("cli/diagnostic.txt", facts)
}

/// The line, less any quotation marks in its margin.
pub fn whole_line(slip: &Diagnostic) -> &str {
    slip.source.trim_matches(['>', ' '])
}

/// The line, cut down to the part about the fault, and the carets that go under it.
pub fn excerpt(slip: &Diagnostic) -> Vec<String> {
    if slip.source.trim().is_empty() {
        return Vec::new();
    }
    let mut line: Vec<char> = slip.source.trim_end().chars().collect();
    let mut start = slip.column - 1;
    if start + slip.width.min(WINDOW / 2) > WINDOW - 3 {
        let cut = (start - WINDOW / 4).min(line.len());
        line.splice(..cut, ['.'; 3]);
        start = start - cut + 3;
    }
    if line.len() > WINDOW {
        line.splice(WINDOW - 3.., ['.'; 3]);
    }
    let carets = "^".repeat(slip.width.min(WINDOW.saturating_sub(start)).max(1));
    vec![line.into_iter().collect(), format!("{}{carets}", " ".repeat(start))]
}

/// What a player wrote is echoed, but not at any length, nor over several lines.
fn clip(fact: &Value) -> Value {
    const LONGEST: usize = 400;
    match fact.as_str() {
        Some(text) => text.chars().take(LONGEST).map(|c| if c == '\n' { ' ' } else { c }).collect::<String>().into(),
        None => fact.clone(),
    }
}
