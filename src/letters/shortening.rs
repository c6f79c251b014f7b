//! Cutting the middle out of a text that is too long for the body of a mail.

use std::sync::Arc;

use serde_json::json;

use crate::report::{Document, render};

/// The name of the attached file that has all the words.
pub const FULL_TEXT_FILE: &str = "in-full.txt";

#[derive(Clone)]
pub struct Shortened {
    pub text: String,
    /// All the words, laid out for a file, if any were cut.
    pub in_full: Option<Arc<str>>,
}

/// `text` is in the form that templates are written in, and `longest` is in bytes.
pub fn shorten(text: String, longest: usize) -> Shortened {
    match cut_middle(&text, longest) {
        Some(short) => Shortened { text: short, in_full: Some(Document::parse(&text).unwrapped_text().into()) },
        None => Shortened { text, in_full: None },
    }
}

/// Its start and its end, with a note between them. It is cut between lines.
fn cut_middle(text: &str, longest: usize) -> Option<String> {
    if text.len() <= longest {
        return None;
    }
    let line_ends = || text.match_indices('\n').map(|(at, _)| at);
    let end = line_ends().find(|at| text.len() - at <= longest / 4)?;
    let start = line_ends().take_while(|at| *at <= longest / 2).last().unwrap_or(0);
    let note = render("delivery.cut", json!({"file": FULL_TEXT_FILE}));
    Some(format!("{}\n\n{note}\n{}", &text[..start], &text[end..]))
}
