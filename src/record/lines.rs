//! Entries on the page. A long one is folded to survive mail, and its further lines indented.

use std::borrow::Cow;

use crate::notation::{Cursor, text};

const WIDTH: usize = 76;
const FIRST_WORDS: &str = "Record: galloper/";

pub struct Line<'a> {
    /// As it stands in the file, perhaps over several lines.
    pub source: &'a str,
    /// Unfolded, as it is hashed.
    pub text: Cow<'a, str>,
}

pub fn is_record(text: &str) -> bool {
    start(text).is_some()
}

fn start(text: &str) -> Option<usize> {
    text.match_indices(FIRST_WORDS).map(|(at, _)| at).find(|at| *at == 0 || text[..*at].ends_with('\n'))
}

pub fn fold(entry: &str, page: &mut String) {
    let mut column = 0;
    for word in entry.split(' ') {
        if column > 0 && column + 1 + word.len() > WIDTH {
            page.push_str("\n ");
            column = 1;
        }
        if column > 0 {
            page.push(' ');
            column += 1;
        }
        page.push_str(word);
        column += word.len();
    }
    page.push('\n');
}

/// The entries from the record's first line on. Prose above it, blank lines and comments are no part of it.
pub fn unfold(text: &str) -> Vec<Line<'_>> {
    let mut cursor = Cursor::new(&text[start(text).unwrap_or(text.len())..]);
    let mut lines: Vec<Line> = Vec::new();
    while !cursor.is_done() {
        let whole = cursor.take_line();
        let source = whole.trim_ascii();
        if source.is_empty() || source.starts_with('#') {
            continue;
        }
        let words = if source.contains("  ") { text::one_line(source).into() } else { Cow::from(source) };
        match lines.last_mut() {
            Some(line) if whole.starts_with(' ') => {
                line.source = cursor.through(line.source, source);
                line.text.to_mut().extend([" ", &words]);
            }
            _ => lines.push(Line { source, text: words }),
        }
    }
    lines
}
