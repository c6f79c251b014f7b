//! Leaves what the writer wrote, and takes out what his mail program added.

use crate::notation::MARKER;

/// What phones sign a mail with. Some glue it to the last word.
const SIGNATURES: [&str; 3] = ["Sent from my ", "Sent from Samsung", "Get Outlook for "];

/// `text` has been cleaned. A quoted line becomes a blank one, for some people answer underneath.
pub fn new_text(text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    let mut kept = String::new();
    for (index, line) in lines.iter().enumerate() {
        if !is_quoted(line) {
            if line.trim_end() == "--" || begins_unmarked_quotation(line, &lines[index + 1..]) {
                break;
            }
            let quotation = [MARKER, "-----Original", "----- Original", "----- Forwarded"]
                .iter()
                .filter_map(|mark| line.find(mark))
                .min();
            let signature = SIGNATURES.iter().filter_map(|mark| line.find(mark)).min();
            let end = quotation.into_iter().chain(signature).min();
            kept.push_str(
                end.map_or(*line, |end| line[..end].trim_end_matches(|c| quotation == Some(end) && "-* ".contains(c))),
            );
            if quotation.is_some() {
                break;
            }
        }
        kept.push('\n');
    }
    kept
}

/// Joins the lines that `format=flowed` broke (RFC 3676).
pub fn unflow(text: &str, deletes_space: bool) -> String {
    let mut joined = String::new();
    let mut is_open = false;
    for line in text.lines() {
        if is_open && line.starts_with('>') {
            joined.push('\n');
        }
        is_open = line.ends_with(' ') && line != "-- " && !line.starts_with('>');
        let line = line.strip_prefix(' ').unwrap_or(line);
        joined.push_str(line.strip_suffix(' ').filter(|_| is_open && deletes_space).unwrap_or(line));
        if !is_open {
            joined.push('\n');
        }
    }
    joined
}

fn is_quoted(line: &str) -> bool {
    line.trim_start().starts_with('>')
}

/// Outlook's rule or block of headers, or an "On ... wrote:" in any language with no `>` to follow.
fn begins_unmarked_quotation(line: &str, below: &[&str]) -> bool {
    let line = line.trim();
    let Some(next) = below.iter().map(|line| line.trim()).find(|line| !line.is_empty()).filter(|_| !line.is_empty())
    else {
        return false;
    };
    let is_header = |line: &str| line.split_once(':').is_some_and(|(name, _)| (1..=12).contains(&name.chars().count()));
    let is_rule = line.len() >= 16 && line.bytes().all(|byte| byte == b'_');
    let names_a_sender =
        line.contains('@') && line.contains(['<', '[']) && !line.to_ascii_lowercase().starts_with("challenge");
    !is_quoted(next)
        && ((is_rule && is_header(next))
            || (names_a_sender && (line.ends_with(':') || (is_header(line) && is_header(next)))))
}
