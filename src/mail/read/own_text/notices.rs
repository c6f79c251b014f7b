//! Takes out what providers, firms and phones add to a mail.

use super::banners::{mark_fenced, take_warning, warning, without_tag};
use super::footers::{footer, take_footer};
use super::line::{Line, Role, has_quote_mark, is_among, is_rule, words};
use super::notice_text::set;
use crate::mail::read::signature;

/// A mail with more lines of its own is refused anyway.
const MOST_EXAMINED: usize = 10_000;

pub fn mark(lines: &mut [Line]) {
    mark_fenced(lines);
    let mut is_top = true;
    let mut above = None;
    let filled: Vec<_> =
        (0..lines.len()).filter(|at| !lines[*at].is_blank() && !has_quote_mark(lines[*at].text)).collect();
    for at in filled.into_iter().take(MOST_EXAMINED) {
        if lines[at].role != Role::Own {
            continue;
        }
        if is_top {
            lines[at].text = without_tag(lines[at].text);
        }
        let begins_paragraph = at == 0 || !lines[at - 1].has_own_words() || is_rule(lines[at - 1].text);
        if is_rule(lines[at].text) {
            if is_top && above == Some(Role::Added) {
                lines[at].role = Role::Added;
            }
        } else if begins_paragraph && let Some(count) = warning(&lines[at..], is_top, above == Some(Role::Added)) {
            take_warning(&mut lines[at..at + count]);
            if is_top {
                set(&mut lines[..at], Role::Added, is_rule);
            }
            is_top &= lines[at + count - 1].role != Role::Own;
            above = Some(Role::Added);
        } else if let Some(count) = footer(&lines[at..], is_top, begins_paragraph, above == Some(Role::Private)) {
            take_footer(lines, at, at + count);
            above = Some(Role::Private);
        } else {
            is_top &= lines[at].is_blank();
            above = lines[at].is_blank().then_some(Role::Added);
            lines[at].text = without_phones_signature(lines[at].text);
        }
    }
}

/// "Sent from my tent" is his own.
fn without_phones_signature(text: &str) -> &str {
    let kept = signature::unsigned(text);
    let rest = &text[kept.len()..];
    let is_phones = signature::has_make(rest) || words(rest).any(|word| is_among(word, "phone smartphone mail mobile"));
    // Samsung runs the quotation on after it.
    if is_phones && words(rest).count() <= 14 && !rest.contains("---") { kept } else { text }
}
