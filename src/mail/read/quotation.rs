//! Sorts lines for the search for commands: the writer's, the doubtful, and those that are passed over.
//!
//! It distrusts more than `own_text` does, for here a line such as "Ann wrote:" is never part of an order.

use super::{disclaimer, lookalike_characters, quote_headers, signature};
use crate::mail::limits::MOST_OWN_LINES;
use crate::notation::MARKER;
use crate::notation::text::looks_wrapped;

/// A text, sorted. In the first two, each line keeps its number.
#[derive(Default)]
pub struct SortedText {
    pub own: String,
    /// Lines that are as likely to be the writer's as quoted.
    pub doubtful: String,
    /// Lines that are probably not his.
    pub passed_over: String,
    pub has_quotation: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Own,
    /// It lasts until the next quotation.
    Signature,
    /// A quotation with no `>`. Nothing shows where it ends.
    Unmarked,
}

/// A quotation with no marks, whose introduction may have been taken out.
#[derive(Clone, Copy)]
pub struct Unmarked {
    pub first_line: usize,
    /// The first words of the judge's letter went with that.
    pub is_in_letter: bool,
}

/// `text` has been cleaned.
pub fn sort_lines(text: &str, unmarked: Option<Unmarked>) -> SortedText {
    let lines: Vec<_> = text.lines().collect();
    let mut sorted = SortedText::default();
    let mut zone = Zone::Own;
    let mut at = 0;
    // No line of the judge's is an order, so an order below the head of his letter was put there.
    let mut is_in_letter = false;
    let mut begins_paragraph = true;
    let mut examined = 0;
    while let Some(&line) = lines.get(at) {
        // Looking for attributions takes time, and a mail that gets so far is no reply.
        examined += usize::from(!line.trim().is_empty() && unquoted(line).is_none());
        if examined > 2 * MOST_OWN_LINES {
            zone = Zone::Unmarked;
        }
        if zone != Zone::Unmarked
            && let Some(unmarked) = unmarked.filter(|it| at >= it.first_line)
        {
            is_in_letter |= unmarked.is_in_letter;
            zone = Zone::Unmarked;
            sorted.has_quotation = true;
            begins_paragraph = true;
        }
        if zone != Zone::Unmarked
            && let Some((before, count)) = lead_in(&lines[at..])
        {
            sorted.keep(if zone == Zone::Own { before } else { "" });
            for _ in 1..count {
                sorted.keep("");
            }
            is_in_letter |= lines[at..at + count].iter().any(|line| before_marker(line).is_some());
            at += count;
            let is_marked = before_marker(line).is_none() && lines.get(at).is_some_and(|next| unquoted(next).is_some());
            zone = if is_marked { Zone::Own } else { Zone::Unmarked };
            sorted.has_quotation = true;
            begins_paragraph = true;
            continue;
        }
        if zone == Zone::Own
            && let Some(count) = disclaimer::length(&lines[at..])
        {
            for _ in 0..count {
                sorted.keep("");
            }
            at += count;
            continue;
        }
        let quoted = unquoted(line);
        match (quoted, zone) {
            (Some(words), _) => {
                sorted.pass_over(if is_in_letter { words } else { "" });
                sorted.has_quotation = true;
                if zone == Zone::Signature {
                    zone = Zone::Own;
                }
            }
            (None, Zone::Own) if signature::begins_block(line) => {
                sorted.keep("");
                zone = Zone::Signature;
            }
            (None, Zone::Own) if is_overflow(&lines, at) => sorted.doubt(line),
            (None, Zone::Own) => sorted.keep(line),
            (None, Zone::Unmarked) if begins_paragraph && is_in_letter => sorted.doubt(line),
            (None, _) => sorted.pass_over(if begins_paragraph || is_in_letter { line } else { "" }),
        }
        is_in_letter |= before_marker(line).is_some();
        begins_paragraph = line.trim().is_empty() || (zone == Zone::Signature && signature::begins_block(line));
        at += 1;
    }
    for text in [&mut sorted.own, &mut sorted.doubtful] {
        text.truncate(text.trim_end().len());
    }
    sorted
}

impl SortedText {
    fn keep(&mut self, line: &str) {
        self.own.extend([&lookalike_characters::correct(signature::unsigned(line)), "\n"]);
        self.doubtful.push('\n');
    }

    fn doubt(&mut self, line: &str) {
        self.doubtful.push_str(line);
        self.keep("");
    }

    fn pass_over(&mut self, line: &str) {
        if !line.trim().is_empty() {
            self.passed_over.extend([line, "\n"]);
        }
        self.keep("");
    }
}

/// What stands before the first line of one of the judge's letters, even if a narrow screen has broken that.
pub fn before_marker(line: &str) -> Option<&str> {
    let broken = || line.split_once("*** ").filter(|(_, rest)| rest.len() > 2 && MARKER.starts_with(rest.trim_end()));
    line.split_once(MARKER).or_else(broken).map(|(before, _)| before)
}

/// All that introduces a quotation here: the writer's words on its first line, and its length in lines.
pub fn lead_in<'a>(lines: &[&'a str]) -> Option<(&'a str, usize)> {
    let Some(first) = quote_headers::find(lines) else {
        let before = before_marker(lines[0]).filter(|_| unquoted(lines[0]).is_none())?;
        return Some((before.trim_end_matches(['*', ' ']), 1));
    };
    let past_blanks = |count: usize| count + lines[count..].iter().take_while(|line| line.trim().is_empty()).count();
    let mut count = past_blanks(first.lines);
    // A rule, a banner and headers may follow one another.
    for _ in 0..3 {
        let Some(more) = quote_headers::find(&lines[count..]).filter(|more| more.before.trim().is_empty()) else {
            break;
        };
        count = past_blanks(count + more.lines);
    }
    Some((first.before, count))
}

/// The words of a quoted line. The Bat! and Emacs put the writer's initials before the `>`.
pub fn unquoted(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let (initials, words) = line.split_once('>')?;
    let is_mark = initials.chars().take(13).count() <= 12 && initials.chars().all(char::is_alphabetic);
    is_mark.then(|| words.trim_start_matches(['>', ' ']))
}

/// Whether this may be the end of a quoted line, which a program has wrapped without marking it.
pub fn is_overflow(lines: &[&str], at: usize) -> bool {
    let is_quoted = |index: usize| lines.get(index).copied().filter(|line| unquoted(line).is_some());
    let Some(above) = at.checked_sub(1).and_then(is_quoted).map(str::trim_end) else { return false };
    // After a bar stand another player's words, which he may have chosen for this.
    let is_unfinished = !above.ends_with(['.', '!', '?', ':']) || above.contains('|');
    is_quoted(at + 1).is_some()
        && is_unfinished
        && above.split_whitespace().count() > 2
        && looks_wrapped(above, lines[at])
}
