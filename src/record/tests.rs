use super::entry::Entry;
use super::*;
use crate::dice::Digest;
use crate::report;
use crate::rules::{Detail, RuleSet};
use crate::tests::{Luck, Recorder};

/// A short finished game with every sort of entry that play can make, signed after each order.
fn record() -> String {
    let rules = RuleSet::all().next().unwrap();
    let mut recorder = Recorder::begin(rules, rules.terms("", &[]).unwrap(), "record");
    let mut luck = Luck::new("record");
    while let Some(seat) = recorder.ledger.table().waiting().first() {
        let advice = recorder.ledger.table().advise(seat, &mut luck.0).unwrap();
        recorder.sign();
        recorder.give(seat, if recorder.ledger.throws() < 5 { &advice } else { "resign" });
    }
    recorder.record()
}

fn fault(record: &str) -> Option<(usize, String)> {
    Audit::of(record, None, Detail::Rulings).fault.map(|slip| (slip.line, report::message(&slip)))
}

#[test]
fn every_entry_reads_back_as_it_was_written() {
    let record = record();
    let lines = lines::unfold(&record);
    let mut page = String::new();
    for line in &lines {
        assert_eq!(Entry::parse(&line.text).unwrap().to_string(), line.text);
        lines::fold(&line.text, &mut page);
    }
    assert_eq!(page, record);
    let mixed = format!("Throw: 7 d6 [1 2] d20 [17] d6 [3] link {0} link {0}", Digest::default());
    for text in ["Declined: 2", "Challenger: black", &mixed] {
        assert_eq!(Entry::parse(text).unwrap().to_string(), text);
    }
}

#[test]
fn changing_a_character_or_losing_a_line_fails_the_audit() {
    let record = record();
    assert_eq!(fault(&record), None);
    let mut luck = Luck::new("tamper");
    for _ in 0..400 {
        let at = luck.below(record.len());
        let letter = *luck.pick(&["0", "1", "a", "f", "x", "\u{e9}"]);
        let changed = format!("{}{letter}{}", &record[..at], &record[at + 1..]);
        assert!(changed == record || fault(&changed).is_some(), "byte {at} became {letter}");
    }
    let lines: Vec<_> = record.lines().collect();
    for lost in 0..lines.len() {
        assert!(fault(&[&lines[..lost], &lines[lost + 1..]].concat().join("\n")).is_some(), "line {lost}");
    }
}

#[test]
fn a_record_cut_at_a_signature_is_sound_but_unfinished_and_cut_anywhere_else_is_not_sound() {
    let record = record();
    let lines: Vec<_> = record.lines().collect();
    for kept in 1..lines.len() {
        let audit = Audit::of(&lines[..kept].join("\n"), None, Detail::Rulings);
        assert_eq!(audit.fault.is_none(), kept > 3 && lines[kept - 3].starts_with("Signed:"), "{kept} lines");
        assert!(audit.fault.is_some() || !audit.ledger.unwrap().is_finished());
    }
}

#[test]
fn the_first_bad_line_is_named_with_what_is_wrong() {
    let record = record();
    let other = Digest::of("other").to_string();
    let tampered = |start: &str, change: &dyn Fn(&str) -> String| {
        let index = record.lines().position(|line| line.starts_with(start)).unwrap();
        let lines =
            record.lines().enumerate().map(|(at, line)| if at == index { change(line) } else { line.to_owned() });
        let (line, message) = fault(&lines.collect::<Vec<_>>().join("\n")).unwrap();
        (line - index - 1, message)
    };
    let flip = |line: &str| if line.contains("[1") { line.replace("[1", "[2") } else { line.replace("[2", "[1") };
    for ((below, message), (expected_below, words)) in [
        (tampered("Throw: 1", &flip), (0, "not the dice that link 1 gives")),
        (tampered("Ruling:", &|line| format!("{line} not")), (0, "this line should say")),
        (tampered("white: deploy", &|_| "white: deploy skirmish".to_owned()), (0, "not the order that was sealed")),
        (tampered("Genesis:", &|_| format!("Genesis: {other}")), (0, "this line should say")),
        (tampered("Commitment:", &|_| format!("Commitment: {other}")), (1, "not the ones that were signed")),
        (tampered("Record:", &|_| "Record: galloper/2".to_owned()), (0, "needs a newer galloper")),
    ] {
        assert!(below == expected_below && message.contains(words), "{below}: {message}");
    }
}

#[test]
fn prose_above_a_record_and_its_spacing_are_no_part_of_it() {
    let record = record();
    assert_eq!(
        fault(&format!("Here is our game.\n\n{}", record.replace('\n', "  \n\n").replace("white: ", "white:  "))),
        None
    );
}
