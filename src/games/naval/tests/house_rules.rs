use serde_json::json;

use super::*;
use crate::engine::registry;
use crate::games::naval::Naval;
use crate::notation::{Header, Level};
use crate::record::{Audit, DiceMode};
use crate::report;
use crate::rules::{Detail, Rules};
use crate::tests::{Recorder, SeededRng, assert_refused, play, refusal};

const FALCON: &str = "black cruiser Falcon at 12 34 heading E";

#[test]
fn the_sea_has_the_size_that_is_given() {
    let file = action(&["white cruiser Ajax 70 55 E", FAR], "Sea: 120x60\nAjax: ahead 8");
    assert_eq!(whereabouts(&file, "Ajax"), "78 55 E afloat");
    assert!(report::game_summary(&play(&file)).contains("A square is 7 inches"));
    let small =
        action(&["white cruiser Ajax 20 10 E", "black cruiser Falcon 2 2 N"], "Sea: 24\" by 30\"\nAjax: ahead 8");
    assert_eq!(whereabouts(&small, "Ajax"), "24 10 E withdrawn");
    assert_refused("Rules: naval\nTurns: 5\nSea: 48 by 36", "no room for the scenario's line");
}

#[test]
fn a_class_is_changed_in_part_or_made_whole() {
    let rules = "Class: Cruisers, speed 11, torpedo\nClass: light-cruiser, speed 9, turrets 2 forward, 1 aft, sinks at 4, value 7\n";
    let file = action(&[AJAX, "black light cruiser Emden 60 30 W"], rules);
    assert_eq!(
        (&ship(&file, "Ajax")["speed"], &ship(&file, "Ajax")["weapons"]),
        (&json!(11), &json!(["A", "Y", "tube"]))
    );
    assert_eq!(ship(&file, "Emden")["weapons"], json!(["A", "B", "Y"]));
    assert_eq!(fields(&file)["value"], json!({"white": 2, "black": 7}));
    assert_eq!(play(&file).state.judged().unwrap().losses()[1].what, "light cruisers");
    assert_refused(&format!("{file}Ajax: ahead 2\nEmden: ahead 10"), "speed is 9");
}

#[test]
fn a_class_takes_its_own_ranges_before_the_common_ones() {
    let file = |order| {
        action(&[AJAX, FALCON], &format!("Guns: cruiser, 4+ to 5, 6 to 11\nGuns: up to 9 inches on 5+\n{order}"))
    };
    assert_eq!(ship(&file("Ajax: ahead 2, fire Falcon [5 6 2]"), "Falcon")["speed"], 6);
    assert_refused(&file("Ajax: ahead 8, fire Falcon"), "guns carry 11");
}

#[test]
fn the_damage_table_says_what_each_die_does() {
    let file = |dice| {
        let table = "Damage: 1-3 nothing, 4 or 5: bridge, 6 magazine";
        action(&[AJAX, FALCON, FAR], &format!("{table}\nAjax: ahead 2, fire Falcon [{dice}]"))
    };
    assert_eq!(
        ship(&file("4 4 1 3"), "Falcon")["damage"],
        json!({"waterline": 0, "engine": 0, "bridge": 0, "lost": []})
    );
    assert_eq!(ship(&file("4 1 5"), "Falcon")["damage"]["bridge"], 1);
    assert_eq!(ship(&file("4 4 6"), "Falcon")["state"], "sunk");
}

#[test]
fn a_name_may_have_several_words() {
    let file = action(
        &["white battleship HMS Prince of Wales at 10 24 heading E", "black destroyer U 47 at 60 5 N"],
        "prince-of-wales: ahead 4",
    );
    assert_eq!(whereabouts(&file, "Prince-Of-Wales"), "14 24 E afloat");
    assert_eq!(ship(&file, "U-47")["class"], "destroyer");
}

#[test]
fn a_bad_house_rule_is_refused_with_the_reason() {
    for (line, words) in [
        ("Sea: 241 by 48", "from 24 to 240"),
        ("Sea: 72", "Sea: 96 by 60"),
        ("Class: cruiser, speed 8.5", "whole number from 4 to 24"),
        ("Class: cruiser, speed 8, speed 9", "given twice"),
        ("Class: cruiser, turrets A Q", "name the turrets"),
        ("Class: cruiser, 3 turrets", "name the turrets"),
        ("Class: cruiser, radar", "any of"),
        ("Class: sloop, speed 6", "needs \"turrets\", \"sinks at\" and \"value\""),
        ("Class: cruser, speed 8, turrets A, sinks at 2, value 2", "only a letter from"),
        ("Guns: 12 on 7", "from 2 to 6"),
        ("Guns: 12 on 4+, 12 on 5+", "all different"),
        ("Guns: frigate, 12 on 4+", "no class called"),
        ("Torpedo: cruiser, 12 on 4+", "carries no torpedo"),
        ("Damage: 1-5 engine", "what a 6 does"),
        ("Damage: 1-5 engine, 5-6 bridge", "a 5 twice"),
        ("Damage: 1-6 rudder", "from waterline"),
    ] {
        assert_refused(&action(&[AJAX, FAR], line), words);
    }
}

#[test]
fn version_1_has_no_house_rules_and_keeps_its_names() {
    assert!(refusal("Rules: naval\nVersion: 1\nSea: 96 by 60\nTurns: 5").1.contains("Sea"));
    assert_refused("Rules: naval\nVersion: 1\nScenario: 1942", "patrol");
    let file = action(&["white cruiser Damage 10 24 E", FAR], "Version: 1\n1. White: Damage: ahead 4");
    assert_eq!(whereabouts(&file, "Damage"), "14 24 E afloat");
}

/// Each figure is as likely to be at a limit as between them.
fn random_house_rules(luck: &mut SeededRng) -> String {
    let mut within = |least: usize, most: usize| [least, most, least + luck.below(most - least + 1)][luck.below(3)];
    let (width, depth) = (within(24, 240), within(24, 240));
    let mut lines = vec![format!("Sea: {width} by {depth}"), format!("Turns: {}", within(3, 8))];
    let classes = ["cruiser", "monitor", "motor gun boat"];
    for class in classes {
        let turrets = ["none", "Y", "A B", "A B X Y"][within(0, 3)];
        let more = ["", ", torpedo", ", unarmoured", ", torpedo, unarmoured"][within(0, 3)];
        let (speed, holes, value) = (within(4, 24), within(1, 9), within(1, 99));
        lines.push(format!("Class: {class}, speed {speed}, turrets {turrets}, sinks at {holes}, value {value}{more}"));
    }
    for key in ["Guns:", "Guns: monitor,", "Torpedo:"] {
        let bands: Vec<_> =
            (0..within(1, 5)).map(|band| format!("{} on {}", 48 * band + within(1, 48), within(2, 6))).collect();
        lines.push(format!("{key} {}", bands.join(", ")));
    }
    let harms = ["engine", "waterline", "bridge", "magazine", "nothing", "weapon"];
    let faces: Vec<_> = (1..=6).map(|face| format!("{face} {}", harms[within(0, 5)])).collect();
    lines.push(format!("Damage: {}", faces.join(", ")));
    for number in 0..within(2, 5) {
        let (side, class) = (["white", "black"][number % 2], classes[within(0, 2)]);
        let heading = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"][within(0, 7)];
        lines.push(format!("Ship: {side} {class} Hull-{number} at {} {} {heading}", 4 * number + 2, within(0, depth)));
    }
    lines.push(format!("Shoal: 21 0, {width} 0, {width} {}", within(1, depth)));
    lines.join("\n")
}

#[test]
fn random_play_on_random_house_rules_ends_and_audits() {
    let rules = registry::named("naval").unwrap();
    for seed in 0..40 {
        let mut luck = SeededRng::new(seed);
        let file = random_house_rules(&mut luck);
        let terms = rules.terms("", &Header::all_in(&file)).unwrap();
        let mut recorder = Recorder::begin(DiceMode::Judge, rules, terms, &file);
        while let Some(seat) = recorder.ledger.state().waiting().first() {
            let state = recorder.ledger.state();
            assert!(state.orders() < 100, "{file}");
            let game = state.judged().unwrap();
            assert!(state.check_order(seat, &game.example(seat).unwrap()).is_ok(), "{file}");
            let order = match luck.below(40) {
                0 => game.think(seat, Level::Hard, &mut luck.0),
                1..8 => game.think(seat, Level::Medium, &mut luck.0),
                8..16 => game.advise(seat, &mut luck.0),
                _ => game.at_random(seat, &mut luck.0),
            };
            recorder.give(seat, &order.unwrap_or_else(|| panic!("stuck on:\n{file}")));
        }
        assert!(recorder.ledger.state().outcome().is_some(), "{file}");
        recorder.ledger.state().judged().unwrap().view(None);
        let record = recorder.record();
        assert_eq!(Audit::of(&record, Some(recorder.key.public()), Detail::Story).error, None, "{record}");
    }
}

#[test]
fn the_manuals_house_rules_and_the_guides_can_be_played() {
    let block = Naval::MANUAL.split("```").find(|block| block.contains("\nSea: ")).unwrap();
    assert_eq!(ship(&format!("Rules: naval{block}"), "Ayanami")["speed"], 14);
    let guide = Naval::FORMAT.unwrap().guide().lines().filter_map(|line| line.strip_prefix("# "));
    let lines: Vec<_> = guide.filter(|line| Header::split(line).is_some()).collect();
    assert_eq!(ship(&format!("Rules: naval\nShip: {FAR}\n{}", lines.join("\n")), "Orion")["speed"], 6);
}
