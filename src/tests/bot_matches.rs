//! A small sample of the games that `galloper spar` plays.

use crate::engine::registry;
use crate::notation::Level;
use crate::orders_file::{PracticeMatch, Score, SparringPartner};
use crate::rules::RuleSet;

/// On the second of the sample terms, which make the shorter games.
fn scores(rules: &'static RuleSet, level: Level, games: u32) -> Vec<Score> {
    let practice = PracticeMatch::new(rules, rules.sample_options[1], level, None).unwrap();
    (0..games).map(|n| practice.play(n, |think| think()).unwrap()).collect()
}

/// They come first in the registry.
fn games_on_squares() -> impl Iterator<Item = &'static RuleSet> {
    registry::judged().take(2)
}

#[test]
fn the_medium_level_beats_random_play_with_either_side() {
    for rules in games_on_squares() {
        assert_eq!(scores(rules, Level::Medium, 2), [Score::Won; 2], "{}", rules.name);
    }
}

#[test]
fn the_hard_level_beats_random_play() {
    for rules in games_on_squares() {
        assert_eq!(scores(rules, Level::Hard, 1), [Score::Won], "{}", rules.name);
    }
}

#[test]
fn a_search_gives_legal_orders_to_the_end_of_every_game() {
    for (rules, options) in super::samples() {
        let easy = SparringPartner::Level(Level::Easy);
        let practice = PracticeMatch::new(rules, options, Level::Medium, Some(easy)).unwrap();
        assert!(practice.play(0, |think| think()).is_ok(), "{} {options}", rules.name);
    }
}
