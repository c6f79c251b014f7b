//! A mail's lines and how each was read, as the template facts of a letter.

use serde_json::{Value, json};

use crate::notation::text::one_line;
use crate::reading::{Account, Line, Verdict};
use crate::report;

const MOST_LINES: usize = 40;
/// In characters. He needs only to know a remark again.
const LONGEST_REMARK: usize = 50;
const LONGEST_LINE: usize = 300;

pub fn facts(account: &Account, may_confirm: bool) -> Value {
    // If there are too many, remarks are the first to be left out.
    let mut shown: Vec<_> = account.lines.iter().enumerate().collect();
    shown.sort_by_key(|(_, line)| match line.verdict {
        Verdict::Doubt(_) => 0,
        Verdict::Order(_) => 1,
        Verdict::Remark => 2,
    });
    shown.truncate(MOST_LINES);
    shown.sort_by_key(|(place, _)| *place);
    json!({
        "lines": shown.iter().map(|(_, line)| line_facts(line)).collect::<Vec<_>>(),
        "more": account.lines.len() - shown.len(),
        "doubts": account.doubts().count(),
        "leaves_out": account.doubts().filter(|doubt| doubt.guess.as_deref() == Some("")).count(),
        "guess": account.guess.as_ref().map(|guess| guess.commands.iter().map(|it| one_line(it)).collect::<Vec<_>>()),
        "may_confirm": may_confirm,
    })
}

fn line_facts(Line { text, verdict }: &Line) -> Value {
    match verdict {
        Verdict::Order(order) => json!({"text": clipped(text, LONGEST_LINE), "order": clipped(order, LONGEST_LINE)}),
        Verdict::Remark => json!({"text": clipped(text, LONGEST_REMARK)}),
        Verdict::Doubt(doubt) => json!({"text": clipped(text, LONGEST_LINE), "doubt": report::reason(&doubt.reason)}),
    }
}

fn clipped(text: &str, longest: usize) -> String {
    let line = one_line(text);
    match line.char_indices().nth(longest) {
        Some((end, _)) => format!("{}...", line[..end].trim_end()),
        None => line,
    }
}
