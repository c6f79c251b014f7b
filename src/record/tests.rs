use super::entry::Entry;
use super::*;
use crate::dice::Digest;
use crate::engine::registry;
use crate::report;
use crate::rules::{Detail, Seat};
use crate::tests::{Recorder, SeededRng};

/// A short finished game with every sort of entry that play can make, signed after each order.
fn record() -> String {
    record_with(DiceMode::Judge)
}

fn record_with(dice: DiceMode) -> String {
    let rules = registry::judged().next().unwrap();
    let mut recorder = Recorder::begin(dice, rules, rules.terms("", &[]).unwrap(), "record");
    let mut luck = SeededRng::new("record");
    while let Some(seat) = recorder.ledger.state().waiting().first() {
        let advice = recorder.ledger.state().judged().unwrap().advise(seat, &mut luck.0).unwrap();
        recorder.sign();
        let throws = recorder.pending.steps.iter().filter(|step| step.throw.is_some()).count();
        recorder.give(seat, if throws < 5 { &advice } else { "resign" });
    }
    recorder.record()
}

fn fault(record: &str) -> Option<(usize, String)> {
    Audit::of(record, None, Detail::Rulings).error.map(|diagnostic| (diagnostic.line, report::message(&diagnostic)))
}

#[test]
fn every_entry_reads_back_as_it_was_written() {
    let record = record();
    let lines = line_folding::unfold(&record);
    for line in &lines {
        assert_eq!(Entry::parse(&line.text).unwrap().to_string(), line.text);
    }
    assert_eq!(fold(&lines.iter().map(|line| line.text.to_string()).collect::<Vec<_>>()), record);
    let mixed = format!("Throw: 7 d6 [1 2] d20 [17] d6 [3] link {0} link {0}", Digest::default());
    for text in ["Declined: 2", "Challenger: black", &mixed] {
        assert_eq!(Entry::parse(text).unwrap().to_string(), text);
    }
}

/// One of the things that an editor, a mail program or a cheat might do.
fn change(record: &str, luck: &mut SeededRng) -> String {
    let mut lines: Vec<_> = record.split_inclusive('\n').collect();
    let at = luck.below(record.len());
    let line = luck.below(lines.len());
    let other = luck.below(lines.len());
    let mark = *luck.pick(&["0", "1", "a", "F", "x", "\u{e9}", " ", "\n", "\n  ", "#", ">", ":", "\nwhite: resign\n"]);
    match luck.below(8) {
        0 => return format!("{}{mark}{}", &record[..at], &record[at + 1..]),
        1 => return format!("{}{mark}{}", &record[..at], &record[at..]),
        2 => return format!("{}{}", &record[..at], &record[(at + 1 + luck.below(90)).min(record.len())..]),
        3 => return record[..at].to_owned(),
        4 => _ = lines.remove(line),
        5 => lines.insert(other, lines[line]),
        6 => lines.swap(line, other),
        _ => lines.truncate(line),
    }
    lines.concat()
}

#[test]
fn any_change_fails_the_audit_or_means_nothing_or_is_a_clean_cut_and_none_is_blamed_on_the_judge() {
    let mut luck = SeededRng::new("tamper");
    for record in [record(), record_with(DiceMode::Sealed)] {
        let whole = Transcript::of(&record);
        let mut outcomes = [0; 3];
        for _ in 0..600 {
            let copy = change(&record, &mut luck);
            let audit = Audit::of(&copy, None, Detail::Rulings);
            assert_ne!(audit.blame, Blame::Judge, "{copy}");
            let Some(ledger) = audit.ledger.filter(|_| audit.error.is_none()) else {
                outcomes[0] += 1;
                continue;
            };
            let (entries, head) = ledger.head();
            assert_eq!(whole.head(entries), Some(head), "{copy}");
            assert_eq!(ledger.is_finished(), entries == whole.len() as u64, "{copy}");
            outcomes[1 + usize::from(ledger.is_finished())] += 1;
        }
        assert!(outcomes.iter().all(|count| *count > 0), "{outcomes:?}");
    }
}

#[test]
fn no_rule_set_has_a_header_that_is_the_records_own() {
    for rules in registry::judged() {
        assert!(rules.headers.iter().all(|header| !KEYS.contains(header)), "{}", rules.name);
    }
}

#[test]
fn a_throw_after_a_renewal_is_audited_and_walked_through() {
    THROWS_IN_A_ROUND.set(2);
    for dice in [DiceMode::Judge, DiceMode::Sealed] {
        let audit = Audit::of(&record_with(dice), None, Detail::Rulings);
        assert_eq!(audit.error, None);
        assert_eq!(audit.throws().map(|throw| throw.n).collect::<Vec<_>>(), [1, 2, 1, 2, 1]);
        let walk = report::explain_throw(&audit.trace(4).unwrap());
        assert!(walk.contains("genesis tst001/2") && walk.contains("throw 2 of round 2"), "{walk}");
    }
}

#[test]
fn a_record_cut_at_a_signature_is_sound_but_unfinished_and_cut_anywhere_else_is_not_sound() {
    let record = record();
    let lines: Vec<_> = record.lines().collect();
    for kept in 1..lines.len() {
        let audit = Audit::of(&lines[..kept].join("\n"), None, Detail::Rulings);
        assert_eq!(audit.error.is_none(), kept > 3 && lines[kept - 3].starts_with("Signed:"), "{kept} lines");
        assert!(audit.error.is_some() || !audit.ledger.unwrap().is_finished());
    }
}

#[test]
fn a_record_cut_within_its_opening_is_called_cut_short() {
    let record = record();
    for end in "Record: galloper/".len()..record.find("\nSalt:").unwrap() {
        let audit = Audit::of(&record[..end], None, Detail::Rulings);
        let key = audit.error.unwrap().reason.key;
        assert_eq!((key, audit.blame), ("audit.cut_short", Blame::Copy), "{}", &record[..end]);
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
        (tampered("Ruling:", &|line| format!("{line} not")), (0, "the line should say")),
        (tampered("white: deploy", &|_| "white: deploy skirmish".to_owned()), (0, "not the order that was sealed")),
        (tampered("Genesis:", &|_| format!("Genesis: {other}")), (0, "this line should say")),
        (tampered("Commitment:", &|_| format!("Commitment: {other}")), (1, "not the ones that were signed")),
        (tampered("Record:", &|_| "Record: galloper/3".to_owned()), (0, "needs a newer galloper")),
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

#[test]
fn a_seal_is_final_in_the_first_format_and_may_be_changed_only_so_often_since() {
    let rules = registry::judged().next().unwrap();
    for (format, changes) in [(Format::First, 0), (Format::NEWEST, 20)] {
        let mut recorder = Recorder::in_format(format, DiceMode::Judge, rules, Vec::new(), "seals");
        let mut pending = Pending::new(Detail::Rulings);
        let mut seal = || recorder.ledger.seal(Seat(0), Digest::default(), &mut pending).is_ok();
        assert_eq!((0..30).take_while(|_| seal()).count(), 1 + changes);
        assert_eq!((recorder.ledger.state().orders(), recorder.ledger.seals().len()), (1, 1));
    }
}
