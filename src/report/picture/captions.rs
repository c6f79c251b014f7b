//! The words that go with a picture.

use serde_json::json;

use crate::report::templates::{key_for, render};

/// For a reader who cannot see it. `side` is the one that it was drawn for.
pub fn alt_text(rules: &str, side: Option<&str>) -> String {
    render("picture.alt", json!({"rules": rules, "side": side}))
}

/// What the marks mean.
pub fn legend(rules: &str) -> String {
    render(&key_for(rules, "picture.key"), json!({}))
}
