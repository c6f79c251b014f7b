//! A line that limits, repeats or takes back the one above it, and so is no remark when that is an order.

use super::lex::{self, any_word};

const AFTERTHOUGHTS: &[&str] = &[
    "unless",
    "provided",
    "providing",
    "assuming",
    "except",
    "excepting",
    "otherwise",
    "failing that",
    "as long as",
    "so long as",
    "only if",
    "only when",
    "only once",
    "only after",
    "but only",
    "but not",
    "but if",
    "but don't",
    "but don\u{2019}t",
    "but do not",
    "but leave",
    "but keep",
    "not until",
    "not before",
    "if not",
    "if possible",
    "same for",
    "same with",
    "same on",
    "the same for",
    "and the same",
    "same again for",
    "again for",
    "and again",
    "once more for",
    "ditto for",
    "likewise for",
    "no wait",
    "no, wait",
    "wait no",
    "wait, no",
    "make that",
    "scratch that",
    "ignore that",
    "cancel that",
    "belay that",
    "correction",
    "on second thought",
    "on second thoughts",
];
/// These begin small talk too, which seldom has figures in it.
const WITH_FIGURES: &[&str] = &["i mean", "i meant", "make it", "should be", "that should be", "or rather"];
const APOLOGIES: &[&str] = &["actually", "sorry", "oops", "oh", "ps", "p.s"];

pub fn is_an_afterthought(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '(', '*', '-', '.']);
    let line = any_word(APOLOGIES)(line).map_or(line, |(rest, ())| rest.trim_start_matches([' ', ',', '.', ':', '-']));
    // A sentence of its own would have a capital.
    let is_a_condition = line.starts_with(char::is_lowercase) && any_word(&["if", "until"])(line).is_ok();
    let is_a_good_wish = any_word(&["same for you", "same with you", "and the same to"])(line).is_ok();
    let has_figures = any_word(WITH_FIGURES)(line).is_ok() && line.contains(|c: char| c.is_ascii_digit());
    is_a_condition || has_figures || (any_word(AFTERTHOUGHTS)(line).is_ok() && !is_a_good_wish)
}

/// It goes on from the line above, and so cannot be left out of a guess.
pub fn is_a_continuation(line: &str) -> bool {
    let line = lex::bullet(line).map_or(line, |(rest, ())| rest);
    line.starts_with('(') || any_word(&["and", "but", "not", "or", "then", "only", "if"])(line).is_ok()
}
