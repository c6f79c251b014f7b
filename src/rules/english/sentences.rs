//! Cuts a passage into sentences. A line ends one, unless a mail program broke it or it was plainly left open.

use super::names::{Names, Whose};
use super::words::{self, Words, split_words};
use crate::notation::text::{ends_a_sentence, looks_wrapped};
use crate::notation::{Cursor, lex};

/// No sentence ends with one of these.
const OPEN_ENDS: &str = "the to at and with of into onto towards toward against then a an their its my will shall not \
    but except or than from";

pub struct Sentence<'a> {
    pub source: &'a str,
    /// Whether it begins on the line where the last one ended.
    pub is_on_same_line: bool,
    /// Whether it begins there or on the next.
    pub is_adjacent: bool,
}

pub fn sentences<'a>(passage: &'a str, names: &Names) -> Vec<Sentence<'a>> {
    let cursor = Cursor::new(passage);
    let mut found = Vec::new();
    let mut is_adjacent = false;
    let mut lines = passage.lines().peekable();
    while let Some(first) = lines.next() {
        if first.trim().is_empty() || is_comment(first) {
            is_adjacent &= is_comment(first);
            continue;
        }
        let mut last = first;
        while let Some(next) = lines.next_if(|next| runs_on(last, next, names)) {
            last = next;
        }
        let items = split_at_numbers(cursor.through(first, last).trim());
        for (index, source) in items.into_iter().flat_map(split_at_stops).enumerate() {
            found.push(Sentence { source, is_on_same_line: index > 0, is_adjacent });
            is_adjacent = true;
        }
    }
    found
}

fn is_comment(line: &str) -> bool {
    line.trim_start().strip_prefix('#').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn runs_on(line: &str, next: &str, names: &Names) -> bool {
    let line = line.trim_end();
    if next.trim().is_empty() || line.ends_with(['.', '!', '?']) || line.contains('#') || lex::bullet(next).is_ok() {
        return false;
    }
    if words::after_list_letter(next).is_some() || line.to_lowercase().ends_with("at will") {
        return false;
    }
    let above = split_words(line.rsplit(". ").next().unwrap_or(line));
    let below = split_words(next);
    let is_condition =
        Words(&above).sees("if/unless/when/should/once, next turn/move/time") && line.ends_with([',', ':']);
    if is_condition {
        return true;
    }
    let mut after_name = Words(&below);
    let has_subject = names.subject(&mut after_name).is_some();
    if has_subject && after_name.sees(":") {
        return false;
    }
    let is_open = above.len() > 1 && above.last().is_some_and(|word| word.is_among(OPEN_ENDS));
    let has_object = names.head(&mut Words(&below), &[Whose::Enemy, Whose::Nobodys]).is_some();
    let is_tail =
        !next.trim_start().starts_with(char::is_uppercase) || has_object || (has_subject && after_name.is_done());
    is_open || ends_a_sentence(line, next) || (is_tail && looks_wrapped(line, next))
}

/// `1) ahead 3 2) fire`, or a list by letters, that has been typed on one line.
fn split_at_numbers(text: &str) -> Vec<&str> {
    for (labels, mark) in [("123456789", '.'), ("123456789", ')'), ("abcdefghi", ')')] {
        let mut starts = Vec::new();
        for label in labels.chars() {
            let from = starts.last().map_or(0, |start| start + 2);
            let is_a_label =
                |at: &usize| *at == 0 || (text[..*at].ends_with(' ') && (label != '1' || text[..*at].ends_with(": ")));
            let mut found =
                text[from..].match_indices(&format!("{label}{mark} ")).map(|(at, _)| from + at).collect::<Vec<_>>();
            found.retain(is_a_label);
            let Some(start) = found.first() else { break };
            starts.push(*start);
        }
        if starts.len() > 1 {
            let ends = starts.iter().copied().chain([text.len()]);
            return [0]
                .into_iter()
                .chain(starts.iter().copied())
                .zip(ends)
                .map(|(start, end)| text[start..end].trim())
                .collect();
        }
    }
    vec![text]
}

fn split_at_stops(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, stop) in text.match_indices(['.', '!', '?']) {
        let end = at + stop.len();
        let last_word = text[start..at].rsplit([' ', '\n']).next().unwrap_or_default();
        let is_numbering = text[start..at].trim().chars().all(|c| c.is_ascii_digit() || c == '.')
            || (start == 0 && at == 1 && text.starts_with(|c: char| c.is_ascii_lowercase()));
        let is_title = ["gen", "col", "brig", "capt", "st", "lt", "cdr", "ext"]
            .iter()
            .any(|title| title.eq_ignore_ascii_case(last_word));
        let is_abbreviation =
            stop == "." && (is_title || last_word.contains('.') && !last_word.ends_with(|c: char| c.is_ascii_digit()));
        let is_in_comment = text[..at].rsplit('\n').next().is_some_and(|line| line.contains(" # "));
        if text[end..].starts_with([' ', '\n']) && !is_numbering && !is_abbreviation && !is_in_comment {
            pieces.push(text[start..end].trim());
            start = end;
        }
    }
    pieces.push(text[start..].trim());
    pieces.retain(|piece| !piece.is_empty());
    pieces
}
