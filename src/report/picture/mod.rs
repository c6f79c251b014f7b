//! A position as SVG or PNG. Both are made from the same strokes, so they cannot disagree.

mod easel;
mod lettering;
pub mod png;
mod strokes;
pub mod svg;
#[cfg(test)]
mod tests;

use serde_json::json;

pub use self::easel::{InlineImage, LetterImages};
use super::phrases::{key_for, say};

/// For a reader who cannot see it. `side` is the one that it was drawn for.
pub fn alt(rules: &str, side: Option<&str>) -> String {
    say("picture.alt", json!({"rules": rules, "side": side}))
}

/// What the marks mean.
pub fn key(rules: &str) -> String {
    say(&key_for(rules, "picture.key"), json!({}))
}
