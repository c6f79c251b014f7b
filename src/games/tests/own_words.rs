//! Orders in players' own words, each read in a known position. The cases in `tests/cases/` are model-written, and
//! what must come of each is model-labelled.

use std::fs;

use crate::dice::Stream;
use crate::engine::{GameState, StepLog};
use crate::notation::{Command, MailTexts};
use crate::reading::{Reader, read_mail, with_names_for_titles};
use crate::report;
use crate::rules::{Detail, Seat};
use crate::tests::{SeededRng, play, samples};

fn position(name: &str) -> GameState {
    let file = fs::read_to_string(format!("{}/tests/cases/positions/{name}.txt", env!("CARGO_MANIFEST_DIR")));
    play(&file.unwrap_or_else(|_| panic!("no position {name}"))).state
}

/// The columns of each row below the heading.
fn rows(name: &str) -> Vec<Vec<String>> {
    let file = fs::read_to_string(format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    file.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

enum Outcome {
    Commands(Vec<Command>),
    Doubt { guess: Option<Vec<String>> },
}

fn read(state: &GameState, seat: Seat, body: &str) -> Outcome {
    let texts = MailTexts { body: body.to_owned(), ..MailTexts::default() };
    let reading =
        read_mail(&texts, &Reader { writer: "Ann", game: Some(state), seat: Some(seat), ..Reader::new("", None) });
    reading.account.doubts().for_each(|doubt| assert!(!report::message(doubt).contains(report::MISSING), "{doubt:?}"));
    match reading.reply {
        Some(reply) => Outcome::Commands(reply.instructions.into_iter().map(|one| one.command).collect()),
        None => Outcome::Doubt { guess: reading.account.guess.map(|guess| guess.commands) },
    }
}

/// Holds each row's last column against its reading, and gives the readings.
fn check(name: &str) -> Vec<String> {
    let rows = rows(name);
    let mut faults = Vec::new();
    let mut readings = Vec::new();
    for group in rows.chunk_by(|one, next| one[0] == next[0]) {
        let state = position(&group[0][0]);
        for row in group {
            let reading = match read(&state, state.waiting().first().unwrap(), &row[1].replace(" / ", "\n")) {
                Outcome::Commands(commands) if commands.is_empty() => "remark".to_owned(),
                Outcome::Commands(commands) => commands.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ; "),
                Outcome::Doubt { guess: None } => "doubt".to_owned(),
                Outcome::Doubt { guess: Some(guess) } => format!("doubt, offers {}", guess.join(" ; ")),
            };
            if row.last() != Some(&reading) {
                faults.push(format!("{}\n  read as {reading}", row.join(" | ")));
            }
            readings.push(reading);
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    readings
}

#[test]
fn plain_orders_are_obeyed_wherever_the_rules_have_a_command() {
    let readings = check("plain-orders.tsv");
    let rows = rows("plain-orders.tsv");
    let possible: Vec<_> = rows.iter().zip(&readings).filter(|(row, _)| row[3] == "yes").collect();
    let obeyed = possible.iter().filter(|(_, reading)| !reading.starts_with("doubt")).count();
    assert!(obeyed * 10 >= possible.len() * 9 && possible.len() > 100, "{obeyed} of {}", possible.len());
    assert!(!readings.iter().any(|reading| reading == "remark"));
}

#[test]
fn orders_remarks_and_doubts_are_told_apart() {
    assert!(check("own-words.tsv").len() > 250);
}

#[test]
fn a_line_with_a_units_name_and_a_verb_changes_the_order_or_stops_it() {
    const VERBS: &str = "advance 3|retire|hold|charge|fire|stay where they are|dig in|skulk|sit tight|turn about|keep back|\
        make for home|scarper|hang back a bit|ahead 3|look after the flank|see what is there|get going|\
        mind the gap|lie low for now|wait and see|have a rest|be ready|take it easy|go|stop|run away|probe|attack him";
    const SHAPES: [&str; 14] = [
        "N V",
        "The N will V.",
        "N: V",
        "N, V!",
        "I want the N to V",
        "and N should V as well",
        "PS N V",
        "- N - V",
        "Could the N V?",
        "Tell the N to V, thank you",
        "Oh, and let my N V.",
        "N must not V",
        "Meanwhile the N are to V",
        "That was close, so N V",
    ];
    let verbs: Vec<_> = VERBS.split('|').collect();
    let mut tried = 0;
    let mut dropped = Vec::new();
    for (rules, options) in samples() {
        let mut rng = SeededRng::new(format!("{} {options}", rules.name));
        let mut dice = Stream::new(Default::default());
        let mut state = GameState::set_up(rules, &rules.terms(options, &[]).unwrap()).unwrap();
        state.begin(&mut dice, &mut StepLog::new(Detail::Nothing));
        for _ in 0..4 {
            let Some(seat) = state.waiting().first() else { break };
            let game = state.judged().unwrap();
            let sound = game.advise(seat, &mut dice).unwrap();
            let own =
                game.roll_call().into_iter().filter(|piece| piece.actor.side == state.side(seat) && piece.figures > 0);
            let names: Vec<_> = own.map(|piece| piece.at).collect();
            for _ in 0..if names.is_empty() { 0 } else { 25 } {
                let name = rng.pick(&names);
                let line = rng.pick(&SHAPES).replacen('V', rng.pick::<&str>(&verbs), 1).replacen('N', name, 1);
                let body = if rng.below(2) == 0 { format!("{sound}\n{line}") } else { format!("{line}\n\n{sound}") };
                tried += 1;
                let Outcome::Commands(commands) = read(&state, seat, &body) else { continue };
                let entered: Vec<_> =
                    commands.iter().map(|command| state.spell(seat, &command.to_string()).ok()).collect();
                let is_unchanged = entered == [state.spell(seat, &sound).ok()];
                // A line may ask for just what the unit is to do anyway.
                let is_read = match read(&state, seat, &line) {
                    Outcome::Commands(alone) => !alone.is_empty(),
                    Outcome::Doubt { guess } => guess.is_some(),
                };
                if is_unchanged && !is_read {
                    dropped.push(format!("{} {options}: {body:?}", rules.name));
                }
            }
            state = state.copy_after(seat, &sound, &mut dice);
        }
    }
    assert!(dropped.is_empty() && tried > 1000, "of {tried}:\n{}", dropped.join("\n"));
}

#[test]
fn no_jumble_of_words_stops_the_reader() {
    for name in ["charge", "naval", "bands-black", "bands-deploy", "chessboard-war"] {
        let state = position(name);
        let rows = rows("own-words.tsv");
        let words: Vec<_> = rows.iter().filter(|row| row[0] == name).flat_map(|row| row[1].split(' ')).collect();
        let words =
            [&words[..], &["\n", "\n\n", "99999", "-128", "0", "\u{e9}\u{301}", "#", "keep", "have", "do not", "with"]]
                .concat();
        let mut rng = SeededRng::new(name);
        let mut orders = 0;
        for _ in 0..600 {
            let body = (0..=rng.below(9)).map(|_| *rng.pick(&words)).collect::<Vec<_>>().join(" ");
            let outcome = read(&state, state.waiting().first().unwrap(), &body);
            orders += usize::from(matches!(outcome, Outcome::Commands(commands) if !commands.is_empty()));
        }
        assert!(orders < 300, "{name}: {orders}");
    }
}

#[test]
fn a_title_is_read_wherever_a_game_is_named() {
    for (written, meant) in [
        ("challenge bob@club.test Chessboard War as white", "challenge bob@club.test chessboard-war as white"),
        ("Challenge bob@club.test to a game of Charge!, 8 turns", "Challenge bob@club.test to charge, 8 turns"),
        ("challenge bob@club.test The Hundred\nYears War\nAnn", "challenge bob@club.test hundred-years\nAnn"),
        (
            "Hello\nseek naval action narrows\nrules of Junior General.",
            "Hello\nseek naval narrows\nrules junior-general.",
        ),
        ("tournament \"Range Bands\" for 4", "tournament range-bands for 4"),
        ("ladder Battle\nsay Chessboard War is best", "ladder Battle\nsay Chessboard War is best"),
        ("Rules: Chessboard War\nrules\nRange Bands", "Rules: Chessboard War\nrules\nRange Bands"),
    ] {
        assert_eq!(with_names_for_titles(written), meant);
    }
}
