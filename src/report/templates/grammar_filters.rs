//! The filters that keep the templates grammatical.

use minijinja::{Environment, Value};

pub fn add_filters(environment: &mut Environment) {
    environment.add_filter("a", with_article);
    environment.add_filter("spelt", spelt);
    environment.add_filter("count", count);
    environment.add_filter("nth", nth);
    environment.add_filter("times", times);
    environment.add_filter("listed", listed);
    environment.add_filter("quoted", |text: String| format!("\"{text}\""));
    environment.add_filter("sentence", |text: &str| sentence(text));
    environment.add_filter("percent", percent);
}

/// With a capital and a full stop.
pub fn sentence(text: &str) -> String {
    let text = text.trim();
    let Some(first) = text.chars().next() else { return String::new() };
    // An address or a square keeps its spelling.
    let first_word = text.split_whitespace().next().unwrap_or_default();
    let mut sentence = if first_word.contains(|c: char| c == '@' || c.is_ascii_digit()) {
        text.to_owned()
    } else {
        format!("{}{}", first.to_uppercase(), &text[first.len_utf8()..])
    };
    if !sentence.ends_with(['.', '?', '!', ':']) {
        sentence.push('.');
    }
    sentence
}

fn with_article(noun: &str) -> String {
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
    const WORDS: [&str; 12] = [
        "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh",
        "twelfth",
    ];
    if (1..=WORDS.len()).contains(&number) {
        return WORDS[number - 1].to_owned();
    }
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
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
