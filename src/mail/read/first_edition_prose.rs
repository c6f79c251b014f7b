//! A mail's prose as release 0.1.0 found it, with its banners and signatures.
//!
//! Records of that release have such prose, so an audit of them needs it. The judge does not, and it must not change.

use super::quotation::{before_marker, is_overflow, lead_in, unquoted};
use super::signature;
use crate::notation::END_MARKER;

/// No introduction to a quotation has more lines.
const LONGEST_LEAD_IN: usize = 24;
/// Looking for one takes time.
const MOST_LEAD_INS: usize = 20;

/// `text` has been cleaned. Gives the prose, and the signature below it.
pub fn whole(text: &str) -> (String, String) {
    let lines: Vec<_> = text.lines().collect();
    // Some programs put the writer's initials before the mark, as the line with the judge's first words shows.
    let initials = lines.iter().find(|line| before_marker(line).is_some() && unquoted(line).is_some());
    let initials = initials.and_then(|line| line.trim_start().split_inclusive('>').next()).unwrap_or(">");
    let is_marked = |at: usize| lines[at].trim_start().starts_with('>') || lines[at].trim_start().starts_with(initials);
    let is_end = |line: &&str| line.trim_matches(['*', ' ']) == END_MARKER;

    // Above the judge's letter, or with none, a mark may be the writer's own: "> 2:1".
    let letter = lines.iter().position(|line| before_marker(line).is_some()).unwrap_or(lines.len());
    let mut own = Vec::new();
    let mut at = 0;
    let mut since = 0;
    let mut sought = 0;
    let mut is_quoting = false;
    while at < lines.len() {
        let glued = before_marker(lines[at]).filter(|_| !is_marked(at));
        let is_fresh = is_marked(at) && !(at > 0 && is_marked(at - 1));
        let is_sought = (glued.is_some() || is_fresh || lines[at].contains('@')) && sought < MOST_LEAD_INS;
        sought += usize::from(is_sought);
        let from = since.max(at.saturating_sub(LONGEST_LEAD_IN));
        let lead = if is_sought { introduction(&lines, from, at) } else { None };
        let names_a_sender = lead
            .is_some_and(|(start, _)| lines[start..=at].iter().any(|it| it.contains('@') || it.contains("Galloper")));
        // The headers of another mail, such as his own last, with that mail below them and unmarked.
        let is_block =
            names_a_sender && !is_marked(at) && lead.is_some_and(|(start, _)| is_header_block(&lines[start..]));
        is_quoting |= is_marked(at) && (at == letter || names_a_sender);
        let is_barred = is_marked(at) && lines[at].trim_start_matches(['>', ' ']).starts_with('|');
        let is_quoted = is_barred || (is_quoting && (is_marked(at) || is_overflow(&lines, at)));
        if glued.is_none() && !is_block && !is_quoted {
            own.push(lines[at]);
            at += 1;
            continue;
        }
        match lead {
            Some((start, before)) => {
                own.truncate(own.len() - (at - start));
                own.push(before);
            }
            None => own.push(glued.map_or("", |_| lead_in(&lines[at..]).unwrap_or_default().0)),
        }
        at += if glued.is_some() || is_block {
            lines[at..].iter().rposition(is_end).map_or(lines.len(), |end| end + 1)
        } else {
            1
        };
        since = at;
    }
    own.dedup_by(|line, above| line.trim().is_empty() && above.trim().is_empty());
    while own.pop_if(|line| line.trim().is_empty()).is_some() {}
    let is_phones = own.last().is_some_and(|line| signature::unsigned(line).trim().is_empty());
    let end = own.iter().rposition(|line| signature::begins_block(line)).unwrap_or(own.len() - usize::from(is_phones));
    (own[..end].join("\n"), own[end..].join("\n"))
}

/// Where the words begin that lead up to the quotation at `at`, and the writer's own on that line.
fn introduction<'a>(lines: &[&'a str], from: usize, at: usize) -> Option<(usize, &'a str)> {
    let reaches =
        |start: usize| lead_in(&lines[start..]).filter(|(_, count)| start + count >= at).map(|it| (start, it.0));
    let found: Vec<_> = (from..=at).filter_map(reaches).collect();
    let is_a_programs = |(start, _): &&(usize, &str)| {
        let line = lines[*start].trim_start();
        let is_dated = line.contains(" 20") && line.contains([':', ',']) && !line.contains(": ");
        line.contains('@') || line.contains("Galloper") || line.starts_with(['-', '_', '=']) || is_dated
    };
    found.iter().find(is_a_programs).or(found.last()).copied()
}

fn is_header_block(lines: &[&str]) -> bool {
    let length = lead_in(lines).map_or(0, |(_, count)| count);
    let is_marked = lines.get(length).is_some_and(|next| unquoted(next).is_some());
    !is_marked && lines[..length].iter().filter(|line| line.contains(": ")).count() >= 3
}
