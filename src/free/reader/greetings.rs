//! Greetings and signings off, which are neither orders nor rulings.

use crate::notation::lex::any_word;

const GREETINGS: [&str; 6] = ["hi", "hello", "hey", "dear", "good morning", "good evening"];
const CLOSINGS: [&str; 10] = [
    "thanks",
    "thank you",
    "many thanks",
    "regards",
    "kind regards",
    "best",
    "all the best",
    "cheers",
    "yours",
    "sincerely",
];
const POLITE: [&str; 9] = ["judge", "galloper", "umpire", "all", "wishes", "regards", "again", "sincerely", "please"];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_his(word: &str, writer: &str) -> bool {
    words(writer).any(|his| his.eq_ignore_ascii_case(word))
}

/// A blank line, a greeting or thanks, whoever wrote it.
pub fn is_greeting(line: &str) -> bool {
    is_courtesy(line, "") || any_word(&GREETINGS)(line).is_ok_and(|(rest, ())| words(rest).count() <= 2)
}

/// Too little to say what a roll is for.
pub fn is_slight(line: &str) -> bool {
    is_greeting(line) || words(line).count() < 2
}

/// It has nothing but politeness and his own name. `writer` is that, and his address.
pub fn is_courtesy(line: &str, writer: &str) -> bool {
    let rest = any_word(&GREETINGS)(line).or(any_word(&CLOSINGS)(line)).map_or(line, |(rest, ())| rest);
    words(rest).count() <= 4 && words(rest).all(|word| is_his(word, writer) || POLITE.contains(&&*word.to_lowercase()))
}

/// Whether a signature may begin here.
pub fn is_sign_off(line: &str, writer: &str) -> bool {
    let is_name = words(line).count() <= 3 && words(line).all(|word| word.starts_with(char::is_uppercase));
    (any_word(&CLOSINGS)(line).is_ok() && is_courtesy(line, writer))
        || (is_name && words(line).any(|it| is_his(it, writer)))
}
