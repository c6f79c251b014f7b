//! Runs `grammar/free.examples` and `grammar/rolls.examples`.

use std::fs;

use crate::dice::TableDice;
use crate::free::{self, Act, FreeGame, Reader};
use crate::notation::Diagnostic;
use crate::report;
use crate::rules::Seat;
use crate::tests::{assert_well_worded, play};

fn game() -> FreeGame {
    let sides = "Side: Blue: Ney, Reille\nSide: Red: Duke of Wellington, Duke of Brunswick";
    play(&format!("Rules: umpired\n{sides}\nunit Uhlans: Blue")).state.free().unwrap().clone()
}

fn table(version: u32) -> FreeGame {
    let file = format!("Rules: dice\nVersion: {version}\nPlayers: 3\ntable weather d6: 1-6 rain");
    play(&file).state.free().unwrap().clone()
}

fn examples(name: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(format!("grammar/{name}.examples")).unwrap();
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let pairs = lines.map(|line| line.split_once(" => ").unwrap());
    pairs.map(|(written, meant)| (written.replace("\\n", "\n"), meant.to_owned())).collect()
}

fn read(game: &FreeGame, mail: &str) -> Result<Vec<String>, Box<Diagnostic>> {
    let mut after = game.clone();
    let mut spelt = Vec::new();
    for written_act in Reader::new(game, Seat(0)).read(mail, mail)? {
        let checked = free::check(&after, Seat(0), &written_act.act, &[])
            .map_err(|it| Diagnostic::at(mail, written_act.source, it))?;
        assert_eq!(
            Act::parse(&checked.to_string()).as_ref(),
            Some(&checked.act),
            "{mail:?} reads back from the record"
        );
        spelt.push(checked.to_string());
        free::apply(&mut after, checked, &mut TableDice::new(&[]));
    }
    Ok(spelt)
}

/// As the examples give it.
fn reading(game: &FreeGame, mail: &str) -> String {
    read(game, mail).map(|acts| acts.join(" ; ").replace("\\n\\n", "\\n")).unwrap_or_else(|diagnostic| {
        assert_well_worded(&report::message(&diagnostic));
        let guess = diagnostic.guess.iter().map(|guess| format!(" -> {}", guess.replace('\n', "\\n")));
        format!("refused {}{}", diagnostic.reason.key.rsplit('.').next().unwrap(), guess.collect::<String>())
    })
}

#[track_caller]
fn assert_reads_as_its_examples(game: &FreeGame, name: &str) {
    let wrong = examples(name).into_iter().filter_map(|(written, meant)| {
        let found = reading(game, &written);
        (found != meant).then(|| format!("{} => {found}", written.replace('\n', "\\n")))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_umpires_mail_reads_as_its_examples() {
    assert_reads_as_its_examples(&game(), "free");
}

#[test]
fn a_mail_at_a_table_reads_as_its_examples() {
    assert_reads_as_its_examples(&table(2), "rolls");
}

#[test]
fn every_guess_is_obeyed_in_the_place_of_its_line() {
    for (game, name) in [(game(), "free"), (table(2), "rolls")] {
        for (written, _) in examples(name) {
            let Err(diagnostic) = read(&game, &written) else { continue };
            let Some(guess) = &diagnostic.guess else { continue };
            let mut lines: Vec<_> = written.lines().collect();
            assert_eq!(std::mem::replace(&mut lines[diagnostic.line - 1], guess), diagnostic.source);
            assert!(read(&game, &lines.join("\n")).is_ok(), "{written}");
        }
    }
}

#[test]
fn every_roll_of_the_cases_is_thrown_as_meant_or_asked_about() {
    let examples = examples("rolls");
    for row in fs::read_to_string("tests/cases/rolls.tsv").unwrap().lines().skip(1) {
        let [typed, right, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let typed = typed.replace(" / ", "\n");
        let found = reading(&table(2), &typed);
        assert!(examples.contains(&(typed, found.clone())), "{row}");
        let dice = right.split(',').next().unwrap();
        if found.starts_with("refused") {
            assert!(right.contains("question"), "{row}");
        } else if free::is_roll(&format!("roll {dice}")) && !dice.contains(' ') {
            assert!(found.starts_with(&format!("roll {dice} ")), "{row}");
        }
    }
}

#[test]
fn a_table_of_version_1_takes_all_that_it_can_spell_and_nothing_else() {
    let [old, new] = [1, 2].map(table);
    let is_in_version_1 = |act: &str| {
        let dice = act.strip_prefix("roll ").and_then(|roll| roll.split(' ').next()).filter(|dice| *dice != "on");
        !dice.is_some_and(|dice| dice.contains(['!', 'e', 'r', 'x', 'F', 'A']))
    };
    for (written, _) in examples("rolls") {
        let expected = match read(&new, &written) {
            Ok(acts) if !acts.iter().all(|act| is_in_version_1(act)) => "refused newer_dice".to_owned(),
            _ => reading(&new, &written),
        };
        // A guess is not offered if it would be refused.
        let (refusal, guess) = expected.split_once(" -> ").unwrap_or((&expected, ""));
        let needs_version_2 = read(&new, guess).is_ok_and(|acts| !acts.iter().all(|act| is_in_version_1(act)));
        let found = reading(&old, &written);
        assert!(found == refusal || (found == expected && !needs_version_2), "{written}: {found}");
    }
    assert_eq!(reading(&old, "table t d6!: 1-5 a; else b"), "refused newer_dice");
}

#[test]
fn a_modifier_anywhere_in_a_roll_changes_it_or_is_a_doubt() {
    let game = table(2);
    let words = ["roll", "2d6", "fire", "on", "the", "mill,", "turn", "4"];
    for modifier in ["+2", "-2", "(+2)", "DRM -2", "-2DRM", "plus two", "minus 2", "\n+2 leader", "\n-2 for woods"] {
        for place in 2..=words.len() {
            let mail = [&words[..place], &[modifier], &words[place..]].concat().join(" ");
            let found = reading(&game, &mail);
            assert!(
                ["refused", "roll 2d6+2 ", "roll 2d6-2 "].iter().any(|it| found.starts_with(it)),
                "{mail}: {found}"
            );
        }
    }
}

#[test]
fn a_mail_that_0_1_0_obeyed_can_still_be_read_as_it_was_then() {
    let game = table(1);
    let mail = "whisper hello\nRoll two dice\nroll 2d6 +1 attack at +2, x2";
    let mut reader = Reader::new(&game, Seat(0));
    reader.is_literal = true;
    let acts: Vec<_> = reader.read(mail, mail).unwrap().iter().map(|written| written.act.to_string()).collect();
    assert_eq!(acts, [r#"note "whisper hello\nRoll two dice""#, r#"roll 2d6+1 "attack at +2, x2""#]);
}
