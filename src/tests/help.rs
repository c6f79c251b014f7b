//! Every command in the grammar has a page, and a slip in one is known from prose.

use std::collections::{BTreeSet, HashMap};

use crate::engine::{AnyRules, RuleSet};
use crate::notation::vocabulary::{self, Misspelling};
use crate::report;

/// The symbols of each rule. A terminal keeps its quotation marks.
fn productions(mut ebnf: &str) -> HashMap<&str, Vec<&str>> {
    let mut symbols = Vec::new();
    while let Some(first) = ebnf.chars().next() {
        let length = match first {
            '(' if ebnf.starts_with("(*") => ebnf.find("*)").unwrap() + 2,
            '"' | '\'' | '?' => ebnf[1..].find(first).unwrap() + 2,
            _ => ebnf.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap().max(first.len_utf8()),
        };
        symbols.push(&ebnf[..length]);
        ebnf = ebnf[length..].trim_start();
    }
    symbols.retain(|symbol| !symbol.starts_with("(*"));
    symbols.split(|symbol| *symbol == ";").filter_map(|rule| Some((*rule.first()?, rule[2..].to_vec()))).collect()
}

/// The terminals with which a rule can begin.
fn openings<'a>(rule: &str, grammar: &HashMap<&str, Vec<&'a str>>, found: &mut BTreeSet<&'a str>) {
    let (mut is_first, mut groups) = (true, vec![true]);
    for symbol in grammar.get(rule).into_iter().flatten() {
        match *symbol {
            "," => {}
            "(" | "[" | "{" => groups.push(is_first),
            "|" => is_first = groups[groups.len() - 1],
            "]" | "}" => is_first = groups.pop().unwrap(),
            ")" => is_first = groups.pop().is_none(),
            _ if !std::mem::take(&mut is_first) => {}
            terminal if terminal.starts_with('"') => _ = found.insert(terminal.trim_matches('"')),
            inner => openings(inner, grammar, found),
        }
    }
}

#[test]
fn every_command_in_the_grammar_has_a_page() {
    let mut found = BTreeSet::new();
    openings("command", &productions(include_str!("../../grammar/mail.ebnf")), &mut found);
    assert!(["challenge", "luck", "I resign"].iter().all(|word| found.contains(word)) && !found.contains("add"));
    let first_words = found.iter().filter_map(|terminal| terminal.split(' ').find(|word| *word != "I"));
    let unlisted: Vec<_> = first_words.filter(|word| vocabulary::commands().all(|known| known != *word)).collect();
    assert!(unlisted.is_empty(), "add {unlisted:?} to src/notation/vocabulary.rs, and to templates/phrases/help.toml");
    let unwritten: Vec<_> = vocabulary::commands().filter(|it| !report::exists(&format!("help.page.{it}"))).collect();
    assert!(unwritten.is_empty(), "add {unwritten:?} to templates/phrases/help.toml");
}

fn suggestion(text: &str) -> Option<String> {
    Misspelling::find(text, "Ann Strat ann@club.test", &AnyRules).map(|slip| slip.meant)
}

#[test]
fn a_slip_in_a_command_is_put_right() {
    for (written, meant) in [
        ("resing", "resign"),
        ("Hello judge,\n\nBord.\n\nAnn", "board."),
        ("boatd kqm472", "board kqm472"),
        ("chalenge bob@x.test some-game as white", "challenge bob@x.test some-game as white"),
        ("Chalange bob@x.test", "challenge bob@x.test"),
        ("acept the ford at dawn", "accept the ford at dawn"),
        ("sya well fought", "say well fought"),
        ("hlep", "help"),
        ("drraw", "draw"),
        ("help remach", "help rematch"),
    ] {
        assert_eq!(suggestion(written).as_deref(), Some(meant), "{written}");
    }
}

#[test]
fn prose_and_signatures_are_not_taken_for_slips() {
    let lines = "Lucy|Drew|John|Jon|Stuart|Stan|Jules|Gomes|Strat|Chuck|Regards|Resigned.|Moved|Reign|Hello|Star|\
        Sam is away|May the best man win|Stay there|Accent on the left|Except on Sundays|Sent from my phone|\
        Andres andres@club.test|Challenged by bob@club.test|Bord of Trade|resign|help yourself|R\u{e9}sum\u{e9}|\
        say I have thought for a long time about it, and I do not believe I shall\nresing";
    for line in lines.split('|') {
        assert_eq!(suggestion(line), None, "{line}");
    }
    // Each word of the manuals, as if it stood alone on a line.
    let words = RuleSet::all().flat_map(|rules| rules.manual.split(|c: char| !c.is_alphabetic()));
    let taken: BTreeSet<_> = words.filter(|word| suggestion(word).is_some()).collect();
    assert!(taken.is_empty(), "add {taken:?} to ENGLISH in src/notation/vocabulary.rs");
}
