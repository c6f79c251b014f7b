//! Every command in the grammar has a page, and a typo in one is known from prose.

use std::collections::BTreeSet;

use super::grammar::ebnf::Grammar;
use crate::engine::{AnyRules, registry};
use crate::notation::{Misspelling, vocabulary};
use crate::report;

#[test]
fn every_command_in_the_grammar_has_a_page() {
    let mut grammar = Grammar::load("mail");
    // An order is the game's own, and what stands before it is no command.
    grammar.rules.get_mut("clause").unwrap().alternatives.clear();
    let found = grammar.first_terminals("command");
    assert!(["challenge", "luck", "I resign"].iter().all(|word| found.contains(*word)) && !found.contains("add"));
    let first_words = found.iter().filter_map(|terminal| terminal.split(' ').find(|word| *word != "I"));
    let unlisted: Vec<_> = first_words.filter(|word| vocabulary::commands().all(|known| known != *word)).collect();
    assert!(
        unlisted.is_empty(),
        "add {unlisted:?} to src/notation/commands/vocabulary.rs, and to templates/phrases/help.toml"
    );
    let unwritten: Vec<_> =
        vocabulary::commands().filter(|it| !report::has_phrase(&format!("help.page.{it}"))).collect();
    assert!(unwritten.is_empty(), "add {unwritten:?} to templates/phrases/help.toml");
}

fn suggestion(text: &str) -> Option<String> {
    Misspelling::find(text, "Ann Strat ann@club.test", &AnyRules).map(|misspelling| misspelling.meant)
}

#[test]
fn a_typo_in_a_command_is_put_right() {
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
fn prose_and_signatures_are_not_taken_for_typos() {
    let lines = "Lucy|Drew|John|Jon|Stuart|Stan|Jules|Gomes|Strat|Chuck|Regards|Resigned.|Moved|Reign|Hello|Star|\
        Sam is away|May the best man win|Stay there|Accent on the left|Except on Sundays|Sent from my phone|\
        Andres andres@club.test|Challenged by bob@club.test|Bord of Trade|resign|help yourself|R\u{e9}sum\u{e9}|\
        say I have thought for a long time about it, and I do not believe I shall\nresing";
    for line in lines.split('|') {
        assert_eq!(suggestion(line), None, "{line}");
    }
    // Each word of the manuals, as if it stood alone on a line.
    let words = registry::all().flat_map(|rules| rules.manual.split(|c: char| !c.is_alphabetic()));
    let taken: BTreeSet<_> = words.filter(|word| suggestion(word).is_some()).collect();
    assert!(taken.is_empty(), "add {taken:?} to ENGLISH in src/notation/misspelling.rs");
}
