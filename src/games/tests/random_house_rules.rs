//! Random play under house rules, for the games on squares to share.

use crate::engine::{GameState, registry};
use crate::notation::{Header, Level};
use crate::record::{Audit, DiceMode, Ledger};
use crate::report::{self, Article};
use crate::rules::Detail;
use crate::tests::{Recorder, SeededRng, assert_well_worded, play};

/// Plays at most so many orders, some at random and some the opponent's, and audits the record. Says whether the
/// game ended; or gives `None` if the rules were refused, which must be in words.
pub fn play_and_audit(name: &str, file: &str, most_orders: usize, luck: &mut SeededRng) -> Option<bool> {
    let rules = registry::named(name).unwrap();
    let terms = rules.terms("", &Header::all_in(file)).unwrap();
    if let Err(refused) = GameState::set_up(rules, &terms) {
        assert_well_worded(&report::message(&crate::notation::Diagnostic::general(refused.error.reason)));
        return None;
    }
    let mut recorder = Recorder::begin(DiceMode::Judge, rules, terms, file);
    for number in 0..most_orders {
        let state = recorder.ledger.state();
        let Some(seat) = state.waiting().first() else { break };
        let game = state.judged().unwrap();
        let order = match number {
            5 => game.think(seat, Level::Medium, &mut luck.0),
            _ if luck.below(2) == 0 => game.think(seat, Level::Easy, &mut luck.0),
            _ => game.at_random(seat, &mut luck.0),
        };
        let order = order.unwrap_or_else(|| panic!("stuck under:\n{file}"));
        assert!(state.check_order(seat, &order).is_ok(), "{order} is refused under:\n{file}");
        if number % 40 == 1 {
            game.view(Some(seat)).sketch.draw();
            let snapshot = serde_json::to_string(&recorder.ledger.snapshot()).unwrap();
            recorder.ledger = Ledger::restore(serde_json::from_str(&snapshot).unwrap()).unwrap();
        }
        recorder.give(seat, &order);
    }
    let record = recorder.record();
    let audit = Audit::of(&record, Some(recorder.key.public()), Detail::Rulings);
    assert_eq!(audit.error, None, "{record}");
    assert_eq!(audit.ledger.unwrap().state().fields(), recorder.ledger.state().fields());
    if luck.below(4) == 0 {
        Article::of(&play(&record)).passages().for_each(assert_well_worded);
    }
    Some(recorder.ledger.is_finished())
}
