use serde_json::json;

use super::*;
use crate::engine::{GameState, registry};
use crate::notation::Header;
use crate::tests::{assert_refused, play, refusal};

const FORCES: &str = "Rules: range-bands
Unit: white Buffs, british foot, rifle
Unit: white Gatling, british gun, machine gun
Unit: black uVe, zulu foot, spear
Unit: black uDloko, zulu foot, spear
Unit: black uMcijo, zulu foot, spear
Unit: black Scouts, zulu horse, spear
";

fn terms(options: &str, given: &str) -> Vec<Header> {
    registry::named("range-bands").unwrap().terms(options, &Header::all_in(given)).unwrap()
}

fn values<'a>(headers: &'a [Header], key: &str) -> Vec<&'a str> {
    headers.iter().filter(|header| header.key == key).map(|header| header.value.as_str()).collect()
}

#[test]
fn units_are_five_foot_three_horse_or_one_gun_and_other_ratios_keep_the_proportion() {
    for (scale, strengths) in [
        (5, [5, 3, 1]),
        (2, [2, 1, 1]),
        (6, [6, 4, 1]),
        (8, [8, 5, 2]),
        (10, [10, 6, 2]),
        (12, [12, 7, 2]),
        (20, [20, 12, 4]),
    ] {
        let file = format!("{FORCES}Scale: {scale}");
        assert_eq!(["Buffs", "Scouts", "Gatling"].map(|unit| left(&file, unit)), strengths, "scale {scale}");
    }
    assert_eq!(left(FORCES, "Buffs"), 5);
}

#[test]
fn defenders_deploy_in_the_innermost_ring_split_as_they_like() {
    let file = format!("{FORCES}deploy Buffs 1 left 4 right, Gatling centre");
    let buffs = placing(&file, "Buffs");
    assert_eq!((&buffs["band"], &buffs["zones"]), (&json!(0), &json!({"left": 1, "right": 4})));
}

#[test]
fn defenders_must_place_every_figure_and_hold_every_zone() {
    let deploying = |order: &str| format!("{FORCES}deploy {order}");
    assert_refused(&deploying("Buffs left, Gatling centre"), "at least one figure in the right");
    assert_refused(&deploying("Buffs 2 left 2 right, Gatling centre"), "four figures of the Buffs, a unit of five");
    assert_refused(&deploying("Buffs 2 left 4 right, Gatling centre"), "six figures");
    assert_refused(&deploying("Buffs 2 left 2 centre 1 right"), "add the Gatling");
    assert_refused(&deploying("Buffs left, Buffs right"), "twice");
    assert_refused(&deploying("Buffs 2 left 3 right, Gatling rear"), "Zones: 4");
    assert_refused(&deploying(", Buffs shift left to centre"), "before the attackers have moved");
    assert_refused(&format!("{FORCES}all hold"), "yet to deploy");
}

#[test]
fn defenders_with_fewer_figures_than_zones_may_leave_some_empty() {
    let file = format!(
        "{RULES}Unit: white Picket, 2 british foot, rifle\nUnit: black uVe, zulu foot, spear\ndeploy Picket left"
    );
    assert_eq!(placing(&file, "Picket")["zones"], json!({"left": 2}));
}

#[test]
fn attackers_deploy_beyond_cannon_range_whole_and_evenly() {
    let deploying = |order: &str| format!("{FORCES}deploy\ndeploy {order}");
    let file = deploying("uVe left, uDloko right, uMcijo right, Scouts centre, all hold, Scouts advance");
    assert_eq!(
        (&placing(&file, "uMcijo")["zones"], &placing(&file, "uMcijo")["band"]),
        (&json!({"right": 5}), &json!(5))
    );
    assert_eq!(placing(&file, "Scouts")["band"], 4, "the deployment is also the first move");
    assert_refused(
        &deploying("uVe left, uDloko left, uMcijo right, Scouts right"),
        "one or two units to a zone, and the centre has none",
    );
    assert_refused(&deploying("uVe 2 left 3 centre, uDloko left, uMcijo right, Scouts right"), "never split");
    assert_refused(&format!("{file}\ndeploy"), "already deployed");
}

#[test]
fn a_side_that_does_not_choose_is_spread_evenly() {
    let file = format!("{FORCES}continue\ncontinue");
    assert_eq!(placing(&file, "Buffs")["zones"], json!({"left": 2, "centre": 1, "right": 2}));
    let zones = ["Gatling", "uVe", "uDloko", "uMcijo", "Scouts"].map(|unit| placing(&file, unit)["zones"].clone());
    assert_eq!(
        zones,
        [json!({"centre": 1}), json!({"centre": 5}), json!({"left": 5}), json!({"right": 5}), json!({"centre": 3})]
    );
}

#[test]
fn a_square_of_four_zones_has_a_rear_to_hold_and_to_attack() {
    let square = format!("{FORCES}Zones: 4\n");
    assert_refused(&format!("{square}deploy Buffs 2 left 3 right, Gatling front"), "in the rear");
    let held = format!("{square}deploy Buffs 2 left 2 right 1 rear, Gatling front\n");
    assert_refused(&format!("{held}deploy uVe left, uDloko left, uMcijo right, Scouts front"), "one unit to a zone");
    assert_eq!(placing(&format!("{held}deploy"), "Scouts")["zones"], json!({"rear": 3}));
}

#[test]
fn an_ambush_starts_the_attackers_nearer() {
    assert_eq!(placing(&format!("{FORCES}Start: 2\ndeploy\ndeploy, all hold"), "uVe")["band"], 2);
}

#[test]
fn only_a_rules_line_gives_the_post_and_a_scenario_may_be_named_and_altered() {
    assert_eq!(left(RULES, "Borderers"), 5);
    let file = format!("{RULES}Scenario: Square\nUnit: black Ansar, 7 dervish foot, sword");
    let units = fields(&file)["losses"].as_array().unwrap().clone();
    assert_eq!(units.iter().filter(|row| row["side"] == "black").count(), 1);
    assert_eq!((left(&file, "Ansar"), left(&file, "Gardner")), (7, 1));
}

#[test]
fn a_challenge_pins_every_setting_and_row_but_those_that_the_challenger_replaces() {
    let given = "Fire: spear, range 1, 9 9 9 9\nTurns: 7\nUnit: black Impi, zulu foot, spear";
    let headers = terms("square, auto scale 10", given);
    assert_eq!(values(&headers, "Scenario"), [""; 0]);
    assert_eq!(
        ["Play", "Scale", "Zones", "Turns", "Tables"].map(|key| values(&headers, key)),
        [["auto"], ["10"], ["4"], ["7"], ["own"]]
    );
    let fire = values(&headers, "Fire");
    assert_eq!((fire.len(), fire.last()), (11, Some(&"spear, range 1, 9 9 9 9")));
    assert_eq!(values(&headers, "Unit").iter().filter(|unit| unit.starts_with("black")).count(), 1);
    assert!(GameState::set_up(registry::named("range-bands").unwrap(), &headers).is_ok());
}

#[test]
fn pinned_terms_set_up_the_same_battle_as_the_short_form() {
    let rules = registry::named("range-bands").unwrap();
    let position =
        |headers: &[Header]| serde_json::to_value(GameState::set_up(rules, headers).unwrap().snapshot()).unwrap();
    for name in crate::games::range_bands::scenarios::SCENARIOS.names() {
        let short = format!("Scenario: {name}");
        assert_eq!(position(&terms(name, "")), position(&Header::all_in(&short)), "{name}");
        assert_eq!(position(&terms("", &short)), position(&Header::all_in(&short)), "{name}");
    }
}

#[test]
fn turns_are_counted_either_way_round_and_an_option_is_never_overruled_in_silence() {
    for options in ["turns 12", "post, 12 turns", "scale 8 12 turns"] {
        assert_eq!(values(&terms(options, ""), "Turns"), ["12"], "{options}");
    }
    for (options, given) in [("auto", "Play: turns"), ("square", "Scenario: post"), ("cards", "Casualties: halves")] {
        let error = registry::named("range-bands").unwrap().terms(options, &Header::all_in(given)).unwrap_err();
        assert_eq!(error.reason.key, "table.chosen_twice", "{options}");
    }
}

#[test]
fn bad_options_are_refused() {
    let rules = registry::named("range-bands").unwrap();
    for (options, key) in [
        ("sqare", "unknown_option"),
        ("post square", "repeated_option"),
        ("scale", "option_number"),
        ("scale 21", "out_of_range"),
        ("?", "unknown_option"),
    ] {
        let error = rules.terms(options, &[]).unwrap_err();
        assert_eq!(error.reason.key, format!("range-bands.{key}"));
        crate::tests::assert_well_worded(&crate::report::message(&crate::notation::Diagnostic::general(error.reason)));
    }
}

#[test]
fn a_bad_header_is_refused_with_its_line_and_the_reason() {
    for (header, words) in [
        ("Scenario: sqare", "did you mean \"square\""),
        ("Play: quickly", "\"turns\" or \"auto\""),
        ("Defender: red", "\"white\" or \"black\""),
        ("Zones: 5", "from 3 to 4"),
        ("Formation: column", "\"line\" or \"square\""),
        ("Works: rear", "Zones: 4"),
        ("Works: high", "a list of zones"),
        ("Rough: bands 3 to 6", "from 0 to 5"),
        ("Rough: boggy", "patches"),
        ("Start: 0", "from 1 to 5"),
        ("Withdrawal: 3", "then escape"),
        ("Withdrawal: 6 bands, then stand", "from 1 to 5"),
        ("Scale: 21", "from 2 to 20"),
        ("Turns: 41", "from 1 to 40"),
        ("Turns: 99999999999999999999", "from 1 to 40"),
        ("Turns: 5\nTurns: 6", "given twice"),
        ("Tables: mine", "\"house\" or \"own\""),
        ("Unit: Sikhs, indian foot, rifle", "\"white\" or \"black\""),
        ("Unit: white Sikhs, indian foot", "the weapon"),
        ("Unit: white Sikhs, indain foot, rifle", "did you mean \"indian\""),
        ("Unit: white Sikhs, indian foot, bow", "no \"Fire:\" row"),
        ("Unit: white Sikhs, 21 indian foot, rifle", "from 1 to 20"),
        ("Unit: white Sikhs, 0 indian foot, rifle", "from 1 to 20"),
        ("Unit: white Sikhs, 6 of 5 indian foot, rifle", "cannot have 6"),
        ("Unit: white Battery, 5 indian guns, cannon", "four guns at most"),
        ("Unit: white BUFFS, indian foot, rifle", "already a unit"),
        ("Unit: white Hold, indian foot, rifle", "another name"),
        ("Unit: white Left-Half, indian foot, rifle", "another name"),
        ("Unit: white Thirteenchars, indian foot, rifle", "2 to 12"),
        ("Orders: white uVe hold", "one of Black's units"),
        ("Orders: white Buffs dig in", "I expect a unit"),
        ("Orders: white Buffs shift left to centre", "no standing order"),
        ("Orders: black deploy uVe left", "add the uDloko, uMcijo and Scouts"),
        ("Place: Buffs left, band 0", "Gatling must have a \"Place:\" line"),
        ("Place: Buffs left, band 5", "from 0 to 4"),
        ("Place: Buffs left, band 2\nPlace: uVe left, band 2", "level with the Buffs"),
        ("Fire: spear, range 1, 4 4 2", "four numbers"),
        ("Fire: spear, range 1, 4 4 2 2 2", "four numbers"),
        ("Fire: spear, range 5, 4 4 2 2", "from 1 to 4"),
        ("Fire: spear, range 1, 21 4 2 2", "from 0 to 20"),
        ("Fire: rifle, range 2, 4 4 2 2", "no row of its own"),
        ("Fire: bow, range 1, 4 4 2 2\nFire: bow, range 1, 4 4 2 1", "given twice"),
        ("Morale: zulu 5 4 4 4 7", "from 0 to 6"),
        ("Morale: seventeen-letters 5 4 4 4 3", "at most 16"),
        ("Morale: sikh 5 4 4 4 3\nUnit: white Sikhs, sikh foot, rifle", "which rifle"),
        ("Rifle: zulu, musket", "no \"Fire:\" row"),
        ("Melee: lader 1", "\"lader\" will not do"),
        ("Melee: killed 3", "higher than the face that wounds"),
        ("Leaderless: much", "from 0 to 6"),
        ("Tables: own", "\"Melee: leader\" row"),
    ] {
        assert_refused(&format!("{FORCES}{header}"), words);
    }
    assert_refused(&format!("{RULES}Unit: white Buffs, british foot, rifle"), "Black has no units");
}

#[test]
fn the_limits_on_units_rows_and_headers_hold_from_both_sides() {
    let lines =
        |count: usize, line: &dyn Fn(usize) -> String| format!("{FORCES}{}", (0..count).map(line).collect::<String>());
    let units = |count| lines(count, &|n| format!("Unit: white Coy{n}, 20 british foot, rifle\n"));
    assert_eq!(left(&units(10), "Coy9"), 20);
    assert_refused(&units(11), "may have 12 units");
    let rows = |count| lines(count, &|n| format!("Morale: kind{n} 1 1 1 1 1\n"));
    assert_eq!(left(&rows(66), "Buffs"), 5);
    assert_refused(&rows(67), "100 rows");
    let headers = |count| lines(count, &|_| "Orders: white all hold\n".to_owned());
    assert_eq!(left(&headers(294), "Buffs"), 5);
    assert_refused(&headers(295), "300 headers");
    let commands = |count| format!("{FORCES}deploy{}", ", all hold".repeat(count));
    assert_eq!(play(&commands(100)).state.orders(), 1);
    assert_refused(&commands(101), "100 commands");
}

#[test]
fn tables_may_be_replaced_whole() {
    let own = "Tables: own\nMorale: militia 1 1 1 1 6\nFire: musket, range 3, 9 9 9 9\nMelee: leader 0\nMelee: works 0\n\
        Melee: horse 0\nMelee: killed 1\nMelee: wounded 1\nLeaderless: 0";
    let units = ["white Town, 1 militia foot, musket @ left, band 0", "black Raid, militia foot, sword @ left, band 3"];
    assert_eq!(left(&format!("{}continue\ncontinue [9 10 2]", field(own, &units)), "Raid"), 4);
    let (line, message) = refusal(&format!("{RULES}Scenario: post\n{own}"));
    assert_eq!((line, message.contains("no \"Morale:\" row for \"british\"")), (3, true), "{message}");
}
