//! The names that a player's orders go by. With no board, `Buffs dig in` is prose; to the man who
//! commands the Buffs it is an order gone wrong, and to pass it over might spend his turn.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::lex::{self, any_word};

/// With more words than this after a name, and before any comma, a line is a sentence.
const LONGEST_COMMAND: usize = 5;
/// Words that tell of a piece, and do not command it.
const REMARK_WORDS: &str = "is are was were has have had did does do will would could should can might seem seems look \
    looks need needs deserve deserves i you your my me for never broke came fell fled fought got held lost made ran \
    sank stood sunk took went won";

#[derive(Default)]
pub struct Roster {
    pub names: Vec<String>,
    /// Too short or too common to mean a piece unless a colon follows.
    pub labels: Vec<String>,
}

impl Roster {
    /// The name with which a line begins, if it goes on as an order would.
    pub fn addressee<'a>(&self, line: &'a str) -> Option<&'a str> {
        let (rest, name) = preceded(opt(any_word(&["the", "hms"])), lex::name).parse(line).ok()?;
        let is_labelled = rest.trim_start().starts_with(':');
        let is_addressed = if is_among(&self.names, name) {
            is_labelled || is_command(rest)
        } else {
            is_labelled && is_among(&self.labels, name)
        };
        is_addressed.then_some(name)
    }

    pub fn is_named_in(&self, line: &str) -> bool {
        line.split([' ', ',', '.', '!']).any(|word| is_among(&self.names, word))
    }
}

fn is_among(names: &[String], word: &str) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

fn is_command(rest: &str) -> bool {
    if rest.starts_with(['\'', '\u{2019}']) || rest.contains('?') {
        return false;
    }
    let clause = rest.trim_start_matches(|c: char| !c.is_alphanumeric()).split(',').next().unwrap_or(rest);
    let words: Vec<_> = clause.split_whitespace().map(|word| word.trim_end_matches(['.', '!'])).collect();
    let is_remark = |word: &&str| REMARK_WORDS.split(' ').any(|remark| remark.eq_ignore_ascii_case(word));
    match words[..] {
        [] => false,
        // A man may share his first name with a ship, and sign with it.
        [surname] if surname == clause && is_capitalised(surname) => false,
        [first, ..] if first.ends_with("ed") && !first.ends_with("eed") => false,
        _ => words.len() <= LONGEST_COMMAND && !words.iter().any(is_remark),
    }
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_to_a_piece_is_told_from_a_remark_about_it() {
        let roster = Roster { names: vec!["Buffs".into(), "Hector".into()], labels: vec!["A".into(), "all".into()] };
        let orders = "Buffs dig in|the buffs - entrench!|Buffs and Sikhs dig in|HECTOR CHARGE|HMS Hector: you know what \
            to do|Hector:|Hector, proceed north|Hector Charge!|a: dig in|All: dig in";
        for line in orders.split('|') {
            assert!(roster.addressee(line).is_some(), "{line}");
        }
        let remarks = "Hector|Hector Munro|Hector was lucky|Hector's a wreck|Buffs fought well!|The Buffs suffered badly|\
            Buffs for ever|Hector again?|Buffs seldom give way under fire of that sort|All the best|A fine game|\
            Zulus dig in|Bob: good luck|Buffsy dig in";
        for line in remarks.split('|') {
            assert_eq!(roster.addressee(line), None, "{line}");
        }
    }
}
