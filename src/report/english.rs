//! The filters that keep the templates grammatical.

use minijinja::{Environment, Value};

pub fn add_filters(engine: &mut Environment) {
    engine.add_filter("a", a);
    engine.add_filter("spelt", spelt);
    engine.add_filter("count", count);
    engine.add_filter("nth", nth);
    engine.add_filter("times", times);
    engine.add_filter("listed", listed);
    engine.add_filter("quoted", |text: String| format!("\"{text}\""));
    engine.add_filter("sentence", |text: &str| sentence(text));
    engine.add_filter("literal", super::prose::literal);
    engine.add_filter("barred", super::prose::barred);
    engine.add_filter("percent", percent);
}

/// With a capital and a full stop.
pub fn sentence(text: &str) -> String {
    let mut letters = text.trim().chars();
    // An address or a square keeps its spelling.
    let is_word =
        !text.split_whitespace().next().is_some_and(|word| word.contains(|c: char| c == '@' || c.is_ascii_digit()));
    let first = is_word.then(|| letters.next()).flatten().into_iter().flat_map(char::to_uppercase);
    let stop = if text.trim().is_empty() || text.trim_end().ends_with(['.', '?', '!', ':']) { "" } else { "." };
    first.chain(letters).chain(stop.chars()).collect()
}

fn a(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O', 'U']) { "an" } else { "a" })
}

fn spelt(number: usize) -> String {
    const WORDS: [&str; 13] =
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
    WORDS.get(number).map_or_else(|| number.to_string(), |word| (*word).to_owned())
}

/// `3|count("spearman", "spearmen")` is "three spearmen".
fn count(number: usize, one: &str, many: Option<&str>) -> String {
    match (number, many) {
        (1, _) => format!("one {one}"),
        (_, Some(many)) => format!("{} {many}", spelt(number)),
        (_, None) => format!("{} {one}s", spelt(number)),
    }
}

fn nth(number: usize) -> String {
    const WORDS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";
    let word = number.checked_sub(1).and_then(|index| WORDS.split(' ').nth(index));
    let suffix = match (number % 10, number % 100 / 10) {
        (last @ 1..=3, 0 | 2..) => ["st", "nd", "rd"][last - 1],
        _ => "th",
    };
    word.map_or_else(|| format!("{number}{suffix}"), str::to_owned)
}

fn times(number: usize) -> String {
    match number {
        0 => "not at all".to_owned(),
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{} times", spelt(number)),
    }
}

/// "a, b and c"
fn listed(items: Vec<Value>, conjunction: Option<&str>) -> String {
    let items: Vec<_> = items.iter().map(Value::to_string).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {} {last}", others.join(", "), conjunction.unwrap_or("and")),
        _ => items.concat(),
    }
}

/// To the nearest whole number, but never claiming a certainty that is not one.
fn percent(chances: u64, out_of: u64) -> String {
    match (200 * chances + out_of).checked_div(2 * out_of).unwrap_or(0) {
        0 if chances > 0 => "under 1%".to_owned(),
        100 if chances < out_of => "over 99%".to_owned(),
        percent => format!("{percent}%"),
    }
}
