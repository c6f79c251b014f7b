//! The template facts about scenarios: a game's house rules, the list of scenarios, and a file to start from.

use serde_json::{Value, json};

use crate::engine::registry;
use crate::judge::{ClubScenario, ClubScenarios, Game, RequestedScenario};
use crate::report;
use crate::rules::RuleSet;

pub fn house_rules(game: &Game) -> Value {
    let (origin, rules) = (&game.private.origin, game.ledger.state().rules());
    json!({
        "club_scenario": origin.club_scenario,
        "differences": origin.house_rules,
        // A game that was opened before differences were kept has only the lines.
        "given": origin.house_rules.is_none().then_some(&origin.given),
        "version": rules.version,
        "newest_version": registry::newest(rules).version,
    })
}

pub fn list(club: &ClubScenarios) -> Value {
    let of_club = |it: &ClubScenario| json!({"name": it.name, "title": it.title, "rules": it.rules.name, "keys": it.house_rules.keys});
    let built_in = |rules: &RuleSet| json!({"rules": rules.name, "names": rules.scenario_names()});
    json!({
        "club": club.all().iter().map(of_club).collect::<Vec<_>>(),
        "built_in": registry::judged().map(built_in).collect::<Vec<_>>(),
    })
}

pub fn requested(scenario: &RequestedScenario) -> Value {
    let (rules, name, differences) = match scenario {
        RequestedScenario::BuiltIn(starter) => (starter.rules, starter.scenario, None),
        RequestedScenario::Club(club) => (club.rules, Some(club.name.as_str()), Some(&club.house_rules)),
    };
    json!({"scenario": {"rules": rules.name, "name": name, "file": file_name(scenario), "differences": differences}})
}

/// Its name and its text.
pub fn file(scenario: &RequestedScenario) -> (String, String) {
    let text = match scenario {
        RequestedScenario::BuiltIn(starter) => report::starter_text(starter),
        RequestedScenario::Club(club) => club.text.clone(),
    };
    (file_name(scenario), text)
}

fn file_name(scenario: &RequestedScenario) -> String {
    match scenario {
        RequestedScenario::BuiltIn(starter) => format!("{}.txt", starter.scenario.unwrap_or(starter.rules.name)),
        RequestedScenario::Club(club) => format!("{}.txt", club.name),
    }
}
