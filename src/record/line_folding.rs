//! Entries on the page. A long one is folded to survive mail, and its further lines indented.

use std::borrow::Cow;

use super::entry::KEYS;
use crate::engine::registry;
use crate::free;
use crate::notation::{Clause, Cursor, text};

const WIDTH: usize = 76;

pub struct Line<'a> {
    /// As it stands in the file, perhaps over several lines.
    pub source: &'a str,
    /// Unfolded, as it is hashed.
    pub text: Cow<'a, str>,
}

pub fn is_record(text: &str) -> bool {
    start(text).is_some()
}

/// Where the first entry is. It may be quoted, but not in a comment or in the middle of a sentence.
fn start(text: &str) -> Option<usize> {
    text.match_indices("Record:").map(|(at, _)| at).find(|at| {
        let margin = text[..*at].rsplit('\n').next().unwrap_or_default();
        margin.trim_matches(['>', ' ']).is_empty() && text[at + "Record:".len()..].trim_start().starts_with("galloper/")
    })
}

pub fn fold(entries: &[String]) -> String {
    let mut page = String::new();
    for entry in entries {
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
    page
}

/// The other way about from [`fold`], for a page that nobody has touched.
pub fn entries_on(page: &str) -> Vec<String> {
    page.replace("\n  ", " ").lines().map(str::to_owned).collect()
}

/// The entries as they were folded. Prose above the first, blank lines and comments are no part of them.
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

/// The entries of a copy that has been quoted or re-wrapped, found by their keys alone.
///
/// It is only a guess, but the signatures say whether it was right.
pub fn salvage(text: &str) -> Vec<Line<'_>> {
    let record = &text[start(text).unwrap_or(text.len())..];
    let cursor = Cursor::new(record);
    let words = record.lines().map(|line| line.trim_start_matches(['>', ' '])).filter(|line| !line.starts_with('#'));
    let mut lines: Vec<Line> = Vec::new();
    let mut is_quoted = false;
    for word in words.flat_map(str::split_ascii_whitespace).filter(|word| word.bytes().any(|byte| byte != b'>')) {
        let is_key = !is_quoted && is_key(word);
        is_quoted = is_quoted_after(word, is_quoted);
        match lines.last_mut() {
            Some(line) if !is_key && !is_whole_signature(&line.text) => {
                line.source = cursor.through(line.source, word);
                line.text.to_mut().extend([" ", word]);
            }
            _ => lines.push(Line { source: word, text: word.into() }),
        }
    }
    lines
}

/// Free text may hold what looks like a key.
fn is_quoted_after(word: &str, is_quoted: bool) -> bool {
    let Some(inside) = (if is_quoted { Some(word) } else { word.strip_prefix('"') }) else { return false };
    !inside.replace("\\\\", "").replace("\\\"", "").contains('"')
}

fn is_key(word: &str) -> bool {
    word.strip_suffix(':').is_some_and(|key| {
        let is_seat = key.starts_with(char::is_lowercase) && Clause::may_be_seat(key);
        is_seat
            || free::may_be_seat(key)
            || KEYS.contains(&key)
            || registry::all().any(|rules| rules.headers.contains(&key))
    })
}

fn is_whole_signature(entry: &str) -> bool {
    entry.starts_with("Signed:") && entry.split(' ').count() == 4
}
