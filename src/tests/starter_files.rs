//! A file to start from gives the very game that it was made from, in every rule set, and in its own version.

use crate::engine::{GameState, registry};
use crate::notation::{Header, InputError};
use crate::orders_file::{FileInputs, ScenarioFile};
use crate::reason::reason;
use crate::report;
use crate::rules::{HeaderError, HouseRules, JudgedRules, RuleSet, RulesKind, StarterFile};
use crate::testing::{ANN, Club, Draft};

/// All that it would be played on from.
fn whole(state: &GameState) -> serde_json::Value {
    serde_json::to_value(state.snapshot()).unwrap()
}

fn built_in(rules: &'static RuleSet, name: Option<&str>) -> GameState {
    let naming = Vec::from_iter(name.map(|name| Header::new("Scenario", name)));
    GameState::set_up(rules, &rules.terms("", &naming).unwrap()).unwrap()
}

#[test]
fn an_unchanged_file_is_the_built_in_game_in_a_file_and_by_mail() {
    let club = Club::new();
    for rules in registry::judged() {
        let names: Vec<_> = rules.scenario_names().into_iter().map(Some).collect();
        for name in if names.is_empty() { vec![None] } else { names } {
            let text = report::starter_text(&StarterFile::new(rules, name).unwrap());
            let file = ScenarioFile::read(&text, &FileInputs::NOTHING).unwrap_or_else(|it| panic!("{it:?} in {text}"));
            let usual = whole(&built_in(rules, name));
            assert_eq!(whole(&file.start.game.state), usual, "{text}");
            assert_eq!(HouseRules::of_game(rules, file.headers()).keys, [""; 0], "{text}");

            let challenge = Draft::new(ANN, &format!("challenge bob@club.test {}", rules.name));
            let invitation = club.exchange(&challenge.attach("own.txt", &*text)).remove(0);
            assert!(!invitation.expect("invitation", "The game is rated").says("House rules"), "{text}");
            let game = club.game_called(&invitation.game.parse().unwrap());
            assert_eq!(whole(game.ledger.state()), usual, "{text}");
            assert_eq!(HouseRules::of_game(rules, &game.ledger.opening().terms).keys, [""; 0], "{text}");
        }
    }
}

/// A later version of the rules, which refuses the first header of any file.
fn stricter(rules: &'static RuleSet) -> &'static RuleSet {
    let RulesKind::Judged(judged) = rules.kind else { panic!() };
    let refuse =
        |_: &[Header]| Err(HeaderError { index: 0, error: InputError::new(0..1, reason!("notation.trailing")) });
    let kind = RulesKind::Judged(JudgedRules { set_up: refuse, ..judged });
    Box::leak(Box::new(RuleSet { version: rules.version + 1, kind, ..*rules }))
}

#[test]
fn a_file_keeps_its_version_and_one_with_none_is_told_of_the_version_that_takes_it() {
    let rules = registry::judged().find(|rules| !rules.scenario_names().is_empty()).unwrap();
    let pinned = report::starter_text(&StarterFile::new(rules, None).unwrap());
    let version_line = format!("Version: {}", rules.version);
    let unpinned = pinned.replace(&version_line, "");
    let cure = format!("add \"{version_line}\"");
    registry::TEST_RULES.set(Some(stricter(rules)));

    let refusal = |text: &str| report::message(&ScenarioFile::read(text, &FileInputs::NOTHING).err().unwrap());
    assert_eq!(ScenarioFile::read(&pinned, &FileInputs::NOTHING).unwrap().rules().version, rules.version);
    assert!(refusal(&unpinned).contains(&cure), "{}", refusal(&unpinned));
    // It is no cure for a file that asks for the later version, or that the earlier one refuses too.
    assert!(!refusal(&pinned.replace(&version_line, &format!("Version: {}", rules.version + 1))).contains(&cure));
    assert!(!refusal(&format!("{unpinned}\n{}: nonsense", rules.format.unwrap().forces_key())).contains(&cure));

    let club = Club::new();
    let challenge = |file: &str| {
        club.exchange(&Draft::new(ANN, &format!("challenge bob@club.test {}", rules.name)).attach("own.txt", file))
    };
    challenge(&unpinned)[0].expect("refusal", &cure);
    let invitation = challenge(&pinned).remove(0);
    invitation.expect("invitation", "The game is not rated");
    assert_eq!(club.game_called(&invitation.game.parse().unwrap()).ledger.opening().version, rules.version);
}
