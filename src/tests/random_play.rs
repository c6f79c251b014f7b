//! Seeded random play of every rule set, written to a record and read back.

use super::{Recorder, SeededRng, play, samples};
use crate::notation::{Dialect, Reading};
use crate::record::{Audit, DiceMode, Ledger};
use crate::rules::{Detail, RuleSet};

const GAMES: usize = 6;
/// No game may take more orders than this, however aimlessly it is played.
const LONGEST_GAME: usize = 40_000;

/// Even games are played at random, and odd ones mostly by the built-in player. One in three has sealed dice.
fn play_out(rules: &'static RuleSet, options: &str, game: usize) -> Recorder {
    let name = format!("{} {options:?} game {game}", rules.name);
    let mut luck = SeededRng::new(&name);
    let dice = if game % 3 == 1 { DiceMode::Sealed } else { DiceMode::Judge };
    let mut recorder = Recorder::begin(dice, rules, rules.terms(options, &[]).unwrap(), &name);
    let rows = |ledger: &Ledger| {
        ledger.state().judged().unwrap().losses().into_iter().map(|loss| (loss.side, loss.what)).collect::<Vec<_>>()
    };
    let first_rows = rows(&recorder.ledger);
    for turn in 0.. {
        assert!(turn < LONGEST_GAME, "{name} does not end");
        let state = recorder.ledger.state();
        let waiting: Vec<_> = state.waiting().iter().collect();
        if waiting.is_empty() {
            assert!(state.outcome().is_some(), "{name} waits for nobody");
            break;
        }
        let seat = *luck.pick(&waiting);
        let order = if game % 2 == 1 && luck.below(5) > 0 {
            state.judged().unwrap().advise(seat, &mut luck.0).unwrap_or_else(|| panic!("{name}: no advice"))
        } else {
            let legal = state.judged().unwrap().legal(seat);
            assert!(!legal.is_empty(), "{name} is stuck");
            luck.pick(&legal).clone()
        };
        assert_eq!(rules.read(&order), Reading::Order(order.clone()), "{name}: an order reads as it was written");

        if turn % 50 == 0 {
            for order in
                state.judged().unwrap().legal(seat).into_iter().chain([state.judged().unwrap().example(seat).unwrap()])
            {
                assert!(state.check_order(seat, &order).is_ok(), "{name}: {order} is offered, and refused");
            }
            assert_eq!(rows(&recorder.ledger), first_rows, "{name}: the casualty return changes its shape");
            // As the store does between mails.
            let snapshot = serde_json::to_string(&recorder.ledger.snapshot()).unwrap();
            recorder.ledger = Ledger::restore(serde_json::from_str(&snapshot).unwrap()).unwrap();
            recorder.sign();
        }
        recorder.give(seat, &order);
    }
    recorder
}

#[test]
fn every_game_ends_and_its_record_replays_to_the_same_position() {
    for (rules, options) in samples() {
        for game in 0..GAMES {
            let mut recorder = play_out(rules, options, game);
            let record = recorder.record();
            assert!(record.is_ascii() && record.lines().all(|line| line.len() <= 76), "{record}");

            let audit = Audit::of(&record, Some(recorder.key.public()), Detail::Story);
            assert_eq!(audit.error, None, "{record}");
            let snapshot_of = |ledger: &Ledger| serde_json::to_value(ledger.snapshot()).unwrap();
            assert_eq!(snapshot_of(&audit.ledger.unwrap()), snapshot_of(&recorder.ledger));
            if game < 2 {
                assert_eq!(play(&record).state.fields(), recorder.ledger.state().fields());
            }
        }
    }
}
