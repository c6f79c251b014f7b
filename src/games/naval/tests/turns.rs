use serde_json::json;

use super::*;
use crate::tests::assert_refused;

const HECTOR: &str = "white cruiser Hector at 10 40 heading E";

#[test]
fn players_take_turns_to_activate_one_ship_until_each_has_acted() {
    let ships = [AJAX, HECTOR, FAR, "black cruiser Falcon 60 2 N"];
    let orders = ["Hector: ahead 2", "Falcon: ahead 2", "Ajax: ahead 2", "Osprey: ahead 2"];
    let after = |count| {
        let file = action(&ships, &orders[..count].join("\n"));
        format!("{} in turn {}", standing(&file), fields(&file)["turn"])
    };
    let expected =
        ["black to act in turn 1", "white to act in turn 1", "black to act in turn 1", "white to act in turn 2"];
    assert_eq!([1, 2, 3, 4].map(after), expected);
    assert_refused(&action(&ships, "Hector: ahead 2\nAjax: ahead 2"), "Ajax is not Black's ship");
    assert_refused(&action(&ships, "Hector: ahead 2\nFalcon: ahead 2\nHector: ahead 2"), "give an order to Ajax");
    assert_refused(&action(&ships, "Nelson: ahead 2"), "choose Ajax or Hector");
}

#[test]
fn the_larger_fleet_finishes_the_turn_and_the_other_opens_the_next() {
    let ships = [AJAX, HECTOR, "white destroyer Dart 10 10 E", FAR];
    assert_eq!(standing(&action(&ships, "Ajax: ahead 2; Osprey: ahead 2; Dart: ahead 2")), "white to act");
    assert_eq!(
        standing(&action(&ships, "Ajax: ahead 2; Osprey: ahead 2; Dart: ahead 2; Hector: ahead 2")),
        "black to act"
    );
}

#[test]
fn a_toss_settles_who_begins_unless_the_scenario_does() {
    let first: Vec<_> = (0..8).map(|seed| standing(&format!("Rules: naval\nSeed: {seed}"))).collect();
    assert!(first.contains(&"white to act".to_owned()) && first.contains(&"black to act".to_owned()));
    assert_eq!(standing("Rules: naval\nFirst: black"), "black to act");
}

#[test]
fn the_judge_passes_for_a_ship_that_can_neither_move_nor_fire() {
    let file = action(&[AJAX, "black cruiser Osprey 70 2 N, engine 4"], "Ajax: ahead 2 [1]");
    assert_eq!((standing(&file), fields(&file)["turn"].clone()), ("white to act".to_owned(), json!(2)));
}

#[test]
fn a_game_in_which_nobody_can_act_plays_itself_to_the_end() {
    let ships = ["white cruiser Ajax 10 24 E", "black destroyer Kestrel 60 24 W"];
    let file = action(&ships, "Turns: 100\nShoal: 12 0, 58 0, 58 48, 12 48\nAjax: ahead 2\nKestrel: ahead 2 []");
    assert_eq!((standing(&file), fields(&file)["turn"].clone()), ("white turn-limit".to_owned(), json!(100)));
}

#[test]
fn the_last_side_afloat_wins_at_once() {
    let file =
        action(&["white cruiser Ajax 2 24 W", "black destroyer Kestrel 2 30 E"], "Ajax: fire Kestrel, ahead 8 [4 1 1]");
    assert_eq!((standing(&file), whereabouts(&file, "Ajax")), ("white last-afloat".into(), "2 24 W afloat".into()));
}

#[test]
fn a_side_that_withdraws_its_last_ship_loses() {
    let file = action(&["white battleship Titan 1 24 W", "black destroyer Kestrel 60 24 W"], "Titan: ahead 2");
    assert_eq!(standing(&file), "black last-afloat");
}

#[test]
fn when_the_last_ships_sink_each_other_value_decides() {
    let kestrel = "black destroyer Kestrel 16 24 N";
    assert_eq!(standing(&action(&[DART, kestrel], "Dart: ahead 6")), "draw empty-sea");
    let orders = "Ajax: ahead 2\nKestrel: ahead 2\nDart: ahead 6";
    assert_eq!(
        standing(&action(&[DART, "white cruiser Ajax 1 40 W", "black destroyer Kestrel 16 22 N"], orders)),
        "white empty-sea"
    );
}

#[test]
fn at_the_turn_limit_the_greater_surviving_value_wins() {
    for (own, name, value, result) in
        [(TITAN, "Titan", 4, "white"), (AJAX, "Ajax", 2, "draw"), (DART, "Dart", 1, "black")]
    {
        let after = |turns| {
            action(&[own, FAR], &format!("Turns: 2\n{}", format!("{name}: ahead 2\nOsprey: ahead 2\n").repeat(turns)))
        };
        assert_eq!(
            [standing(&after(1)), standing(&after(2))],
            ["white to act".to_owned(), format!("{result} turn-limit")]
        );
        assert_eq!(fields(&after(2))["value"], json!({"white": value, "black": 2}));
    }
}

#[test]
fn a_ship_that_has_withdrawn_survives_and_one_that_has_sunk_does_not() {
    let after = |dart| {
        let orders = "Turns: 1\nShoal: 30 0, 40 0, 40 9\nAjax: ahead 2\nOsprey: ahead 2\nDart: ahead 12";
        standing(&action(&[AJAX, &format!("white destroyer Dart {dart}"), FAR], orders))
    };
    assert_eq!(
        [after("28 2 W"), after("28 2 S"), after("28 2 E")],
        ["white turn-limit", "white turn-limit", "draw turn-limit"]
    );
}
