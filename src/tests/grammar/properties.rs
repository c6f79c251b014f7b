//! What holds of the readers on any text: they do not panic, their errors point into the text, and what is
//! displayed reads back.

use proptest::collection;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::examples::examples;
use super::readers::{Read, UMPIRED_GAME, free_reader, grammar_name, read_file, read_mail};
use super::sentences::config;
use crate::dice::Digest;
use crate::engine::{AnyRules, registry};
use crate::notation::{Address, Dialect, Reading, Square, lex, text};
use crate::report;
use crate::rules::Seat;

/// Signs that mean something to a reader, and letters whose case or width has tripped parsers.
const MARKS: &str = "\n ;#\"[]:,.?+-xd9\\\u{e9}\u{212a}\u{130}\u{2014}\u{201c}\u{1f3b2}";

#[derive(Clone, Debug)]
enum Edit {
    Truncate,
    Remove,
    Insert(String),
}

/// An example of one of these grammars, cut short, spliced with others, or with marks added and letters lost.
fn mangled(grammars: &[String]) -> BoxedStrategy<String> {
    let written: Vec<_> = grammars.iter().flat_map(|name| examples(name)).map(|(written, _)| written).collect();
    let marks: Vec<_> = MARKS.chars().map(String::from).collect();
    let edit = prop_oneof![
        Just(Edit::Truncate),
        Just(Edit::Remove),
        select(written.clone()).prop_map(Edit::Insert),
        select(marks).prop_map(Edit::Insert),
    ];
    let apply = |(text, edits): (String, Vec<(Index, Edit)>)| {
        let mut letters: Vec<_> = text.chars().collect();
        for (place, edit) in edits {
            let at = place.index(letters.len() + 1);
            letters = match edit {
                Edit::Truncate => letters[..at].to_vec(),
                Edit::Remove => [&letters[..at], letters.get(at + 1..).unwrap_or_default()].concat(),
                Edit::Insert(more) => [&letters[..at], &more.chars().collect::<Vec<_>>(), &letters[at..]].concat(),
            };
        }
        String::from_iter(letters)
    };
    (select(written), collection::vec((any::<Index>(), edit), 1..=3)).prop_map(apply).boxed()
}

fn mangled_order() -> BoxedStrategy<String> {
    mangled(&registry::judged().map(grammar_name).chain(["mail".to_owned()]).collect::<Vec<_>>())
}

fn any_text() -> impl Strategy<Value = String> {
    collection::vec(any::<char>(), 0..80).prop_map(String::from_iter)
}

/// A refusal must show a line of the text, point into it, and have its words.
#[track_caller]
fn assert_explained(written: &str, read: Read) {
    let Err(diagnostic) = read else { return };
    assert!(text::clean(written).contains(&diagnostic.source), "{diagnostic:?}");
    assert!(diagnostic.column <= diagnostic.source.chars().count() + 1, "{diagnostic:?}");
    assert!(!report::diagnostic("mail", &diagnostic).contains(report::MISSING), "{diagnostic:?}");
}

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn a_mangled_mail_is_read_or_explained(mail in mangled_order()) {
        assert_explained(&mail, read_mail(&mail, &AnyRules));
    }
}

#[test]
fn a_mangled_mail_of_an_umpires_is_read_or_explained() {
    let read = free_reader(UMPIRED_GAME, Seat(0));
    proptest!(config(10_000), |(mail in mangled(&["free".to_owned()]))| assert_explained(&mail, read(&mail)));
}

#[test]
fn a_mangled_mail_at_a_table_is_read_or_explained() {
    let read = free_reader("Rules: dice\nPlayers: 3\ntable weather d6: 1-6 rain\n", Seat(0));
    proptest!(config(10_000), |(mail in mangled(&["rolls".to_owned()]))| assert_explained(&mail, read(&mail)));
}

#[test]
fn a_mangled_order_has_its_error_inside_it_or_reads_back() {
    for rules in registry::judged() {
        proptest!(config(2_000), |(written in mangled(&[grammar_name(rules)]))| match rules.read(&written) {
            // An accent in a name is spelt so. No unit has such a name, so the order never reaches a record.
            Reading::Order(order) if order.contains('_') => {}
            Reading::Order(order) => prop_assert_eq!(rules.read(&order), Reading::Order(order)),
            Reading::Malformed(error) => prop_assert!(written.get(error.span).is_some()),
            Reading::Prose => {}
        });
    }
}

proptest! {
    #![proptest_config(config(1_000))]

    #[test]
    fn any_text_is_read_or_explained(mail in any_text()) {
        assert_explained(&mail, read_mail(&mail, &AnyRules));
    }

    #[test]
    fn any_orders_file_is_played_or_explained(orders in prop_oneof![mangled_order(), any_text()], rules in any::<Index>()) {
        let names: Vec<_> = registry::all().map(|rules| rules.name).collect();
        let file = format!("Rules: {}\nSeed: 1\n{}", rules.get(&names), text::clean(&orders));
        assert_explained(&file, read_file(&file));
    }

    #[test]
    fn any_bytes_become_text_that_is_clean(bytes in any::<Vec<u8>>()) {
        let cleaned = text::clean(&text::decode(&bytes)).into_owned();
        prop_assert!(cleaned.chars().all(|c| c == '\n' || !c.is_control()));
        prop_assert_eq!(text::clean(&cleaned), &*cleaned);
    }

    #[test]
    fn any_text_reads_back_from_its_quotation(written in any_text()) {
        let quoted = text::quote(&written);
        prop_assert!(quoted.is_ascii());
        prop_assert_eq!(lex::quoted(&quoted), Ok(("", written)));
    }

    #[test]
    fn a_square_reads_back(file in 1..=26_u8, rank: u8) {
        let square = Square::new(file, rank);
        let written = square.to_string();
        prop_assert_eq!(Square::parse(&written), Ok(("", square)));
    }

    #[test]
    fn a_digest_reads_back(bytes: [u8; 32]) {
        prop_assert_eq!(Digest(bytes).to_string().parse(), Ok(Digest(bytes)));
    }

    #[test]
    fn an_address_reads_back(written in "[a-zA-Z0-9.+\u{e9}\u{416}]{1,8}@[a-zA-Z.\u{fc}-]{1,12}") {
        if let Ok(address) = written.parse::<Address>() {
            prop_assert_eq!(address.to_string().parse(), Ok(address));
        }
    }
}
