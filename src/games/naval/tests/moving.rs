use serde_json::json;

use super::*;
use crate::tests::assert_refused;

const SHOAL: &str = "Shoal: 13 20, 30 20, 30 28, 13 28\n";
const SHORE: &str = "Land: 13 20, 30 20, 30 28, 13 28\n";

#[test]
fn a_ship_moves_up_to_her_speed_and_no_further() {
    for (line, name, speed) in [(TITAN, "Titan", 8), (AJAX, "Ajax", 8), (DART, "Dart", 12)] {
        let file = action(&[line, FAR], &format!("{name}: ahead {speed} []"));
        assert_eq!(whereabouts(&file, name), format!("{} 24 E afloat", 10 + speed));
        let file = action(&[line, FAR], &format!("{name}: ahead {speed}, ahead 0.01"));
        assert_refused(&file, &format!("{name}'s speed is {speed}"));
    }
}

#[test]
fn a_ship_that_can_move_must_go_two_inches() {
    assert_eq!(whereabouts(&action(&[AJAX, FAR], "Ajax: ahead 2"), "Ajax"), "12 24 E afloat");
    for order in ["ahead 1.99", "hold", "port", "fire Osprey"] {
        assert_refused(&action(&[AJAX, FAR], &format!("Ajax: {order}")), "at least 2 inches");
    }
}

#[test]
fn a_ship_with_no_speed_left_may_fire_or_hold_but_not_turn() {
    let ships = ["white cruiser Ajax 10 24 E, engine 4", "black cruiser Falcon 10 30 E"];
    assert_eq!(ship(&action(&ships, "Ajax: fire Falcon [4 1 2]"), "Falcon")["speed"], 6);
    assert_eq!(standing(&action(&ships, "Ajax: hold []")), "black to act");
    assert_refused(&action(&ships, "Ajax: ahead 0.01"), "has lost all her speed");
    assert_refused(&action(&ships, "Ajax: port"), "neither move nor turn");
}

#[test]
fn a_turn_comes_at_half_the_distance_or_later() {
    let after = |order| whereabouts(&action(&[AJAX, FAR], order), "Ajax");
    assert_eq!(after("Ajax: ahead 3, port, ahead 3"), "15.12 26.12 NE afloat");
    assert_eq!(after("Ajax: ahead 3, starboard, ahead 3"), "15.12 21.88 SE afloat");
    assert_eq!(after("Ajax: ahead 6, port"), "16 24 NE afloat");
    assert_refused(&action(&[AJAX, FAR], "Ajax: ahead 2.99, port, ahead 3"), "after 2.99 of 5.99 inches; go 3 first");
    assert_refused(&action(&[AJAX, FAR], "Ajax: port, ahead 4"), "half-way");
}

#[test]
fn there_is_one_turn_in_a_move() {
    assert_refused(&action(&[AJAX, FAR], "Ajax: ahead 4, port, ahead 1, starboard"), "one turn");
}

#[test]
fn dividing_a_diagonal_leg_adds_no_rounding() {
    let ships = ["white cruiser Ajax 10 10 NE", FAR];
    assert_eq!(whereabouts(&action(&ships, "Ajax: ahead 2, ahead 2"), "Ajax"), "12.83 12.83 NE afloat");
}

#[test]
fn ships_collide_at_one_inch_and_not_beyond() {
    let passing = |y| action(&[AJAX, &format!("black cruiser Falcon 14 {y} N")], "Ajax: ahead 8 []");
    assert_eq!(whereabouts(&passing("25"), "Ajax"), "14 24 E fouled");
    assert_eq!(whereabouts(&passing("25.01"), "Ajax"), "18 24 E afloat");
    let stopping = |run| action(&[AJAX, "black cruiser Falcon 14 24 N"], &format!("Ajax: ahead {run}"));
    assert_eq!(whereabouts(&stopping("3"), "Ajax"), "13 24 E fouled");
    assert_eq!(whereabouts(&stopping("2.99"), "Ajax"), "12.99 24 E afloat");
}

#[test]
fn ramming_holes_both_ships_and_halts_the_rammer_before_her_turn() {
    let file = action(&[AJAX, "black battleship Condor 14 24 N"], "Ajax: ahead 5, port, ahead 3 []");
    assert_eq!(whereabouts(&file, "Ajax"), "13 24 E fouled");
    assert_eq!(ship(&file, "Ajax")["fouling"], json!(["Condor"]));
    assert_eq!(["Ajax", "Condor"].map(|name| ship(&file, name)["damage"]["waterline"].clone()), [1, 1]);
}

#[test]
fn the_rammer_stays_until_the_other_has_moved_clear() {
    let ships = [AJAX, "black cruiser Falcon 14 24 W"];
    let alongside = "Ajax: ahead 4\nFalcon: ahead 2 [1 1]\n";
    assert_eq!(whereabouts(&action(&ships, alongside), "Falcon"), "12 24 W afloat");
    assert_refused(&action(&ships, &format!("{alongside}Ajax: ahead 2")), "has rammed Falcon");
    let clear = "Ajax: ahead 4\nFalcon: ahead 2.01 [1 1]\nAjax: ahead 2";
    assert_eq!(whereabouts(&action(&ships, clear), "Ajax"), "15 24 E afloat");
}

#[test]
fn a_rammer_is_free_once_the_other_has_sunk() {
    let file = action(&[AJAX, "black destroyer Kestrel 14 24 N", FAR], "Ajax: ahead 8");
    assert_eq!([whereabouts(&file, "Ajax"), whereabouts(&file, "Kestrel")], ["13 24 E afloat", "14 24 N sunk"]);
    let file = action(&[AJAX, "black cruiser Falcon 14 24 N", FAR], "Ajax: ahead 8, fire Falcon [4 1]");
    assert_eq!(whereabouts(&file, "Ajax"), "13 24 E afloat");
}

#[test]
fn friends_collide_too_and_two_ships_can_be_rammed_at_once() {
    let file = action(&[TITAN, "white cruiser Ajax 14 25 E", "black cruiser Falcon 14 23 E"], "Titan: ahead 8");
    assert_eq!(["Titan", "Ajax", "Falcon"].map(|name| ship(&file, name)["damage"]["waterline"].clone()), [2, 1, 1]);
}

#[test]
fn a_ship_sails_on_over_one_that_she_has_just_sunk() {
    let ships = [AJAX, "black destroyer Kestrel 14 24 N", "black cruiser Falcon 8 44 E"];
    let order = |faces| action(&ships, &format!("Ajax: fire Kestrel, ahead 8, fire Falcon with Y [{faces}]"));
    assert_eq!(whereabouts(&order("4 1 1"), "Ajax"), "18 24 E afloat");
    assert_eq!(whereabouts(&order("3 1"), "Ajax"), "13 24 E afloat");
}

#[test]
fn a_shot_that_no_longer_bears_after_sailing_on_is_wasted() {
    let ships = [TITAN, "black destroyer Kestrel 14 24 N", "black cruiser Falcon 13 27 E"];
    let file = action(&ships, "Titan: fire Kestrel with A, ahead 8, fire Falcon with B [4 1]");
    assert_eq!(whereabouts(&file, "Titan"), "18 24 E afloat");
}

#[test]
fn at_half_speed_a_ship_grounds_and_any_faster_she_sinks() {
    for ground in [SHOAL, SHORE] {
        for (line, name, half) in [(AJAX, "Ajax", 4), (DART, "Dart", 6)] {
            let after = |run| whereabouts(&action(&[line, FAR], &format!("{ground}{name}: ahead {run}")), name);
            assert_eq!(after(format!("{half}")), "12.99 24 E aground");
            assert_eq!(after(format!("{half}.01")), "12.99 24 E sunk");
        }
    }
}

#[test]
fn touching_a_shoal_is_striking_it() {
    let after = |run| whereabouts(&action(&[AJAX, FAR], &format!("{SHOAL}Ajax: ahead {run}")), "Ajax");
    assert_eq!([after("2.99"), after("3")], ["12.99 24 E afloat", "12.99 24 E aground"]);
}

#[test]
fn half_speed_is_reckoned_on_sound_engines() {
    let file = action(&["white cruiser Ajax 10 24 E, engine 2", FAR], &format!("{SHOAL}Ajax: ahead 4"));
    assert_eq!(ship(&file, "Ajax")["state"], "aground");
}

#[test]
fn a_ship_ashore_still_fires_and_is_fired_on_but_never_moves() {
    let ships = [AJAX, "black cruiser Falcon 8 34 W"];
    let turn = format!("{SHORE}Ajax: ahead 4, fire Falcon [1 1]\nFalcon: fire Ajax, ahead 2 [1 1]\n");
    assert_eq!(ship(&action(&ships, &format!("{turn}Ajax: fire Falcon [5 1 1]")), "Falcon")["damage"]["waterline"], 1);
    assert_refused(&action(&ships, &format!("{turn}Ajax: ahead 2")), "is aground");
}

#[test]
fn a_shot_after_the_ship_would_be_lost_is_refused() {
    let falcon = "black cruiser Falcon 14 24 N";
    let wrecked = action(&[AJAX, "black cruiser Falcon 8 34 W"], &format!("{SHOAL}Ajax: ahead 5, fire Falcon"));
    assert_refused(&wrecked, "run aground at speed and sink after 2.99 inches");
    assert_refused(&action(&[DART, falcon], "Dart: ahead 5, fire Falcon"), "collide");
    assert_refused(&action(&["white cruiser Ajax 1 24 W", falcon], "Ajax: ahead 2, fire Falcon"), "leave the table");
}

#[test]
fn a_ship_may_reach_the_edge_and_withdraws_beyond_it() {
    let after = |run| whereabouts(&action(&["white cruiser Ajax 10 44 N", FAR], &format!("Ajax: ahead {run}")), "Ajax");
    assert_eq!([after("4"), after("4.01")], ["10 48 N afloat", "10 48 N withdrawn"]);
}
