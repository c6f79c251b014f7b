//! What is said of names and of the past, in every rule set.

use super::{Recorder, SeededRng, assert_refused, assert_well_worded, play, samples};
use crate::engine::registry;
use crate::notation::{Naming, Reading, text};
use crate::record::{Audit, DiceMode, Ledger, PlayerId};
use crate::report::{self, Article};
use crate::rules::Detail;

fn naming(text: &str) -> Naming {
    let Reading::Order(naming) = Naming::read(text) else { panic!("{text}") };
    naming
}

#[test]
fn names_go_in_the_record_and_come_out_in_the_article_as_text() {
    const ODD: [&str; 3] = ["# {{ 7*7 }} <script>", "- The \"Own\" {% if", "| Zo\u{eb}; Signed: #1"];
    for rules in super::reported() {
        let mut recorder =
            Recorder::begin(DiceMode::Judge, rules, rules.terms(rules.sample_options[0], &[]).unwrap(), "names");
        let mut luck = SeededRng::new(0);
        let mut is_named = false;
        while let Some(seat) = recorder.ledger.state().waiting().first() {
            let Recorder { ledger, pending, .. } = &mut recorder;
            let side = ledger.state().side(seat).to_owned();
            let piece = ledger
                .state()
                .judged()
                .unwrap()
                .scene()
                .roll_call()
                .into_iter()
                .find(|it| it.actor.side == side && it.worth > 0);
            if let Some(piece) = piece.filter(|_| !is_named) {
                let player = ledger.player_at(seat).unwrap();
                let theirs = naming(&format!("name {} \"Thief\"", piece.at));
                assert_eq!(
                    ledger.give_name(PlayerId::from_index(1 - player.index()), &theirs, pending).unwrap_err().key,
                    "table.nobody_to_name"
                );
                for (target, name) in ["commander", "army", &piece.at].into_iter().zip(ODD) {
                    ledger
                        .give_name(player, &naming(&format!("name {target} {}", text::quote(name))), pending)
                        .unwrap();
                }
                is_named = true;
            }
            let order = ledger.state().judged().unwrap().advise(seat, &mut luck.0).unwrap();
            recorder.give(seat, &order);
        }
        let late = recorder.ledger.give_name(PlayerId::CHALLENGER, &naming("name army Late"), &mut recorder.pending);
        assert_eq!(late.unwrap_err().key, "judge.too_late_to_name");

        let record = recorder.record();
        assert!(record.is_ascii() && Audit::of(&record, None, Detail::Rulings).error.is_none(), "{record}");
        let game =
            crate::orders_file::adjudicate(&record, &crate::orders_file::FileInputs::NOTHING, Detail::Story).unwrap();
        let printed = Article::of(&game).text(&game);
        assert!(!printed.contains(report::MISSING) && printed.matches("\n== ").count() == 0, "{printed}");
        for name in ODD {
            assert!(text::one_line(&printed).contains(name), "{name} in {printed}");
        }
        assert!(!record.contains("Thief"));
    }
}

#[test]
fn a_player_may_give_only_so_many_names() {
    let rules = registry::judged().next().unwrap();
    let Recorder { mut ledger, mut pending, .. } = Recorder::begin(DiceMode::Judge, rules, Vec::new(), "many");
    let given = (0..100)
        .filter(|_| ledger.give_name(PlayerId::CHALLENGER, &naming("name army Again"), &mut pending).is_ok())
        .count();
    assert_eq!(given, 30);
}

#[test]
fn an_orders_file_may_name_things_and_is_told_what_it_cannot() {
    for rules in registry::judged() {
        let head = format!("Rules: {}\nSeed: 1\n", rules.name);
        let head = rules.terms("", &[]).unwrap().iter().fold(head, |head, term| format!("{head}{term}\n"));
        let game = play(&format!("{head}White: name commander Sir Bors\nblack: name army \"The Host\"\nwhite: resign"));
        assert_eq!((&game.commanders[0].1[0][..], &game.state.names().armies["black"][..]), ("Sir Bors", "The Host"));
        assert_eq!(game.state.orders(), 1);
        assert_refused(&format!("{head}name army Mine"), "white: name");
        assert_refused(&format!("{head}white: name z9 Nobody"), "no piece of yours");
        assert_refused(&format!("{head}white: name army me@example.org"), "address");
        assert_refused(&format!("{head}white: name army {}", "x".repeat(41)), "40");
    }
    for prose in ["Name your price", "name the day", "Name: Bob", "name me a better game"] {
        assert!(Naming::read(prose).is_prose(), "{prose}");
    }
    assert_eq!(naming("Name my army \u{201c}The Host\u{201d}.").name, "The Host");
}

/// The snapshot is only a cache: a game that was put away after every order remembers what a replay does.
#[test]
fn the_memory_survives_the_store_is_rebuilt_by_a_replay_and_does_not_grow() {
    for (rules, options) in samples() {
        let mut recorder = Recorder::begin(DiceMode::Judge, rules, rules.terms(options, &[]).unwrap(), "memory");
        let mut luck = SeededRng::new(options);
        let mut sizes = Vec::new();
        while let Some(seat) = recorder.ledger.state().waiting().first().filter(|_| sizes.len() < 60) {
            let order = luck.pick(&recorder.ledger.state().judged().unwrap().legal(seat)).clone();
            recorder.give(seat, &order);
            let snapshot = serde_json::to_value(recorder.ledger.snapshot()).unwrap();
            let careers = snapshot["state"]["kind"]["Judged"]["status"]["memory"]["careers"].as_object().unwrap().len();
            assert!(careers <= recorder.ledger.state().judged().unwrap().scene().roll_call().len());
            sizes.push(careers);
            recorder.ledger = Ledger::restore(serde_json::from_value(snapshot).unwrap()).unwrap();
        }
        let game = play(&recorder.record());
        let recalled = |steps: &[crate::record::Step]| -> Vec<_> {
            steps.iter().filter_map(|step| Some(step.story.as_ref()?.recollection.clone())).collect()
        };
        assert_eq!(recalled(&game.steps), recalled(&recorder.pending.steps), "{}", rules.name);
        assert_well_worded(&report::narrate_steps(&game).join("\n"));
    }
}
