//! Cuts a text into lines, and parts the writer's last word from what his program put right after it.
//!
//! Evolution leaves the cursor at the head of its attribution, and then wraps the two as one paragraph.

use nom::Offset;

use super::introduction::{JUDGE, has_address, has_modern_date, has_time, is_modern_year, is_short_date};
use super::line::{Line, Role, has_quote_mark, words};
use super::writer::Writer;
use crate::mail::read::html::IN_SIGNATURE;
use crate::mail::read::quotation::before_marker;
use crate::mail::read::quote_headers::{self, OPENINGS, OUTLOOKS_RULE, says_wrote};

const MORE_OPENINGS: [&str; 5] = ["At ", "Na ", "În ", "В ", "Στις "];
/// In bytes.
const LONGEST_ATTRIBUTION: usize = 400;
/// No program breaks a shorter line.
const NARROWEST: usize = 30;

pub fn lines<'a>(text: &'a str, writer: &Writer) -> Vec<Line<'a>> {
    let texts: Vec<_> = text.lines().collect();
    let mut lines = Vec::new();
    for (at, whole) in texts.iter().enumerate() {
        let signed = whole.strip_prefix(IN_SIGNATURE);
        let line = Line { text: signed.unwrap_or(whole), role: Role::Own, is_in_signature: signed.is_some() };
        if let Some((head, quoted)) = run_on_attribution(line.text, writer) {
            lines.push(Line { text: head, ..line });
            mark_attribution(text, &mut lines, true, writer);
            lines.push(Line { text: quoted, ..line });
            continue;
        }
        lines.push(line);
        if whole.trim_end().ends_with(':') {
            let next = texts[at + 1..].iter().take(4).find(|next| !next.trim().is_empty());
            let is_above_quotation = next.is_some_and(|next| has_quote_mark(next) || before_marker(next).is_some());
            mark_attribution(text, &mut lines, is_above_quotation, writer);
        } else if !has_quote_mark(whole) {
            part_from_headers(&mut lines, &texts[at + 1..]);
        }
    }
    for at in 1..lines.len() {
        mend_banner(text, &mut lines[at - 1..=at]);
    }
    lines
}

/// Yahoo runs the quotation on after the colon. Gives the line as far as that, and the rest with one space before it.
fn run_on_attribution<'a>(text: &'a str, writer: &Writer) -> Option<(&'a str, &'a str)> {
    let colon = text.match_indices(": ").map(|(at, _)| at).take(20).find(|at| text[..*at].ends_with("> wrote"))?;
    let (head, rest) = text.split_at(colon + 1);
    let span = &head[head.ceil_char_boundary(head.len().saturating_sub(LONGEST_ATTRIBUTION))..];
    let is_programs = has_time(span) && dated_start(span, writer).is_some() && !has_quote_mark(text);
    (is_programs && !rest.trim().is_empty()).then(|| (head, &rest[rest.len() - rest.trim_start().len() - 1..]))
}

/// The one that ends on the last line, if there is one.
fn mark_attribution<'a>(text: &'a str, lines: &mut Vec<Line<'a>>, is_above_quotation: bool, writer: &Writer) {
    let last = lines.len() - 1;
    let may_run_on =
        |line: &&Line| line.role == Role::Own && line.text.len() >= NARROWEST && !has_quote_mark(line.text);
    let first = last - lines[..last].iter().rev().take(2).take_while(may_run_on).count();
    // The bracket that closes an address may be wrapped to the head of a line.
    let is_in_address = first < last && lines[last - 1].text.rfind('<') > lines[last - 1].text.rfind('>');
    if has_quote_mark(lines[last].text) && !is_in_address {
        return;
    }
    let end = text.offset(lines[last].text) + lines[last].text.len();
    let from = text.offset(lines[first].text).max(text.ceil_char_boundary(end.saturating_sub(LONGEST_ATTRIBUTION)));
    let span = text[from..end].replace('\n', " ");
    let Some(start) = dated_start(&span, writer).or_else(|| named_start(&span, writer)) else { return };
    let Some(at) = (first..=last).rfind(|at| text.offset(lines[*at].text) <= from + start) else { return };
    let (before, rest) = lines[at].text.split_at(from + start - text.offset(lines[at].text));
    let names_sender =
        has_address(&span[start..]) || span[start..].contains(JUDGE) || writer.is_named_in(&span[start..]);
    // "say On 3 May 2026 you wrote:" is talk, and Zoho puts dashes first.
    let is_apart = before.ends_with(' ') && !before.trim().is_empty();
    if (is_apart && !is_above_quotation && !names_sender) || before.trim_end().ends_with("---") {
        return;
    }
    for line in &mut lines[at..] {
        line.role = Role::Attribution;
    }
    if !before.trim().is_empty() {
        lines[at].text = rest;
        lines.insert(at, Line { text: before, role: Role::Own, ..lines[at] });
    }
}

/// Of "On Tue, 2026-12-29 at 04:14 +0000, Galloper wrote:".
fn dated_start(span: &str, writer: &Writer) -> Option<usize> {
    let is_attribution = |at: &usize| {
        let rest = &span[*at..];
        let is_date = |word: &str| is_short_date(word.trim_end_matches(',')) || words(word).any(is_modern_year);
        let lead = rest.split_whitespace().skip(1).take_while(|word| !is_date(word));
        let is_stamped = has_time(rest) && (rest.contains(JUDGE) || writer.is_named_in(rest));
        lead.filter(|word| word.starts_with(char::is_alphabetic)).count() <= 4
            && has_modern_date(rest)
            && (says_wrote(rest) || has_address(rest) || is_stamped)
    };
    let starts = OPENINGS.iter().chain(&MORE_OPENINGS).flat_map(|opening| span.match_indices(opening));
    starts.map(|(at, _)| at).filter(is_attribution).max()
}

/// Of `"Galloper" <judge@example.org> writes:`, where that does not begin its line.
fn named_start(span: &str, writer: &Writer) -> Option<usize> {
    let names = [JUDGE, &writer.name].into_iter().filter(|name| !name.is_empty());
    let at = names.filter_map(|name| span.rfind(name)).max()?;
    let before = span[..at].trim_end_matches('"');
    let rest = &span[before.len()..];
    let is_glued = before.ends_with(|c: char| c.is_ascii_alphanumeric() || ".!?".contains(c));
    (is_glued && !has_modern_date(before) && says_wrote(rest)).then_some(before.len())
}

/// `c2-c4From: Galloper`, with the other headers below; or the same with Outlook's rule.
fn part_from_headers(lines: &mut Vec<Line>, below: &[&str]) {
    let Some(line) = lines.last_mut() else { return };
    let Some(at) = line.text.find(OUTLOOKS_RULE).or_else(|| line.text.find("From: ")) else { return };
    let (before, rest) = line.text.split_at(at);
    let is_glued = before.ends_with(|c: char| c.is_alphanumeric() || ".!?".contains(c));
    let block: Vec<_> = [rest].into_iter().chain(below.iter().copied().take(12)).collect();
    if is_glued && block.iter().any(|text| has_address(text)) && quote_headers::find(&block).is_some() {
        line.text = before;
        let headers = Line { text: rest, ..*line };
        lines.push(headers);
    }
}

/// `routs-----Original` and `Message-----`: the whole banner goes to the second line.
fn mend_banner<'a>(text: &'a str, pair: &mut [Line<'a>]) {
    let [first, second] = pair else { return };
    let (Some(at), true) = (first.text.find("--"), second.text.trim_end().ends_with("---")) else { return };
    if first.text.len() < NARROWEST || has_quote_mark(first.text) || quote_headers::find(&[first.text]).is_some() {
        return;
    }
    let banner = &text[text.offset(first.text) + at..text.offset(second.text) + second.text.len()];
    let title = banner.trim_matches(['-', '\n', ' ']).replace('\n', " ");
    if !title.contains("--")
        && words(&title).count() <= 3
        && quote_headers::find(&[&format!("--- {title} ---")]).is_some()
    {
        first.text = &first.text[..at];
        second.text = "-----Original Message-----";
    }
}
