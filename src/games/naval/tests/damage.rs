use serde_json::json;

use super::*;
use crate::tests::assert_refused;

/// The target's fields after one order, with her six inches to port.
#[track_caller]
fn struck(own: &str, class: &str, notes: &str, order: &str) -> Value {
    ship(&action(&[own, &format!("black {class} Falcon 10 30 E {notes}"), FAR], order), "Falcon")
}

fn damage(waterline: u8, engine: u8, bridge: u8, lost: &[&str]) -> Value {
    json!({"waterline": waterline, "engine": engine, "bridge": bridge, "lost": lost})
}

#[test]
fn each_face_of_the_damage_die_has_its_result() {
    for (faces, result) in [
        ("1", damage(1, 0, 0, &[])),
        ("2", damage(0, 1, 0, &[])),
        ("3", damage(0, 1, 0, &[])),
        ("4 1", damage(0, 0, 0, &["A"])),
        ("5 2", damage(0, 0, 0, &["Y"])),
        ("6", damage(0, 0, 1, &[])),
    ] {
        assert_eq!(struck(DART, "cruiser", "", &format!("Dart: fire Falcon, ahead 2 [4 {faces}]"))["damage"], result);
    }
}

#[test]
fn three_holes_sink_a_battleship_two_a_cruiser_and_one_a_destroyer() {
    for (class, faces, state) in [
        ("battleship", "4 4 1 1 1 1", "afloat"),
        ("battleship", "4 4 4 1 1 1 1", "sunk"),
        ("cruiser", "4 1 1 1 1", "afloat"),
        ("cruiser", "4 4 4 4 1 1", "sunk"),
        ("destroyer", "4 4 4 4 1", "sunk"),
    ] {
        assert_eq!(struck(TITAN, class, "", &format!("Titan: fire Falcon, ahead 2 [{faces}]"))["state"], state);
    }
}

#[test]
fn a_destroyer_takes_two_damage_dice_from_a_heavier_ship_only() {
    assert_eq!(struck(TITAN, "destroyer", "", "Titan: fire Falcon, ahead 2 [4 1 1 1 2 2]")["speed"], 8);
    assert_eq!(struck(AJAX, "destroyer", "", "Ajax: fire Falcon, ahead 2 [4 4 2 2 2 2]")["speed"], 4);
    assert_eq!(struck(DART, "destroyer", "", "Dart: fire Falcon, ahead 2 [4 2]")["speed"], 10);
    assert_eq!(struck(TITAN, "cruiser", "", "Titan: fire Falcon, ahead 2 [4 1 1 1 2]")["speed"], 6);
}

#[test]
fn a_torpedo_hit_is_a_hole_and_a_damage_die_besides() {
    assert_eq!(struck(DART, "cruiser", "", "Dart: torpedo Falcon, ahead 2 [4 6]")["damage"], damage(1, 0, 1, &[]));
    assert_eq!(struck(DART, "cruiser", "", "Dart: torpedo Falcon, ahead 2 [4 1]")["state"], "sunk");
    assert_eq!(struck(DART, "destroyer", "", "Dart: torpedo Falcon, ahead 2 [4]")["state"], "sunk");
}

#[test]
fn a_die_chooses_among_the_weapons_that_work() {
    let lost = |class, notes, faces| {
        struck(DART, class, notes, &format!("Dart: fire Falcon, ahead 2 [4 4 {faces}]"))["damage"]["lost"].clone()
    };
    assert_eq!(lost("battleship", "", "4"), json!(["Y"]));
    assert_eq!(lost("battleship", "lost B", "2"), json!(["B", "X"]));
    assert_eq!(lost("destroyer", "", "2"), json!(["tube"]));
    assert_eq!(lost("destroyer", "lost tube", ""), json!(["A", "tube"]));
    assert_eq!(lost("cruiser", "lost A Y", ""), json!(["A", "Y"]));
}

#[test]
fn each_engine_hit_takes_two_inches_until_none_is_left() {
    let ships = [DART, "black cruiser Falcon 10 30 E"];
    let then = |run| action(&ships, &format!("Dart: fire Falcon, ahead 2 [4 2]\nFalcon: ahead {run}"));
    assert_eq!(whereabouts(&then("6 [1]"), "Falcon"), "16 30 E afloat");
    assert_refused(&then("6.01"), "speed is 6 with her engines damaged");
    assert_eq!(struck(DART, "cruiser", "engine 4", "Dart: fire Falcon, ahead 2 [4 2]")["damage"]["engine"], 4);
}

/// Falcon makes 7 inches and turns north-east; then Ajax hits her with these dice.
fn bridge_hit(faces: &str, then: &str) -> String {
    let ships = [AJAX, "black cruiser Falcon 4 30 E"];
    action(&ships, &format!("Ajax: ahead 2\nFalcon: ahead 7, port\nAjax: fire Falcon, ahead 2 [{faces}]\n{then}"))
}

#[test]
fn after_a_bridge_hit_the_judge_takes_her_straight_on_at_her_last_speed() {
    let file = bridge_hit("4 1 6", "");
    assert_eq!(whereabouts(&file, "Falcon"), "15.95 34.95 NE afloat");
    assert_eq!((standing(&file), fields(&file)["turn"].clone()), ("white to act".to_owned(), json!(3)));
    assert_eq!(standing(&bridge_hit("4 1 6", "Ajax: ahead 2 []")), "black to act");
}

#[test]
fn each_further_bridge_hit_adds_a_turn() {
    let file = bridge_hit("4 4 6 6 1", "Ajax: ahead 2 []");
    assert_eq!((whereabouts(&file, "Falcon"), standing(&file)), ("20.9 39.9 NE afloat".into(), "white to act".into()));
}

#[test]
fn she_runs_on_no_faster_than_her_engines_allow() {
    assert_eq!(whereabouts(&bridge_hit("4 4 6 2 1", ""), "Falcon"), "15.24 34.24 NE afloat");
}

#[test]
fn before_her_first_move_she_is_making_half_speed() {
    let file = action(&[AJAX, "black destroyer Kestrel 40 40 E, bridge 1"], "Ajax: ahead 2 []");
    assert_eq!(whereabouts(&file, "Kestrel"), "46 40 E afloat");
}

#[test]
fn a_ship_out_of_control_takes_no_order_and_goes_after_her_consorts() {
    let ships = ["white cruiser Hector 10 40 E, bridge 1", AJAX, FAR];
    assert_refused(&action(&ships, "Hector: ahead 2"), "out of control");
    assert_eq!(whereabouts(&action(&ships, "Ajax: ahead 2"), "Hector"), "10 40 E afloat");
    assert_eq!(whereabouts(&action(&ships, "Ajax: ahead 2\nOsprey: ahead 2 []"), "Hector"), "14 40 E afloat");
}

#[test]
fn a_ship_out_of_control_can_ground_sink_ram_or_leave() {
    let after = |falcon: &str| {
        let ships = [AJAX, &format!("black cruiser Falcon {falcon}, bridge 1")];
        ship(&action(&ships, "Shoal: 42 30, 50 30, 42 44\nAjax: ahead 2"), "Falcon")["state"].clone()
    };
    let states = ["40 40 E, making 4", "40 40 E, making 4.01", "12 27 S", "20 46 N"].map(after);
    assert_eq!(states, ["aground", "sunk", "fouled", "withdrawn"]);
}

/// Ajax has one of everything wrong with her; Hector keeps White's orders coming.
fn repaired(orders: &str) -> Value {
    let ships =
        ["white cruiser Ajax 10 24 E, waterline 1, engine 1, bridge 2, lost Y A", "white cruiser Hector 10 40 E", FAR];
    ship(&action(&ships, orders), "Ajax")["damage"].clone()
}

#[test]
fn a_six_at_the_end_of_the_turn_mends_one_result() {
    assert_eq!(repaired("Hector: ahead 2 []\nOsprey: ahead 2 [5]"), damage(1, 1, 1, &["A", "Y"]));
    assert_eq!(repaired("Hector: ahead 2 []\nOsprey: ahead 2 [6]"), damage(0, 1, 1, &["A", "Y"]));
}

#[test]
fn the_usual_preference_is_waterline_bridge_turret_engine() {
    let ships =
        [FAR, "white cruiser Ajax 10 24 E, waterline 1, engine 1, bridge 3, lost Y A", "white cruiser Hector 10 40 E"];
    let after = |turns| {
        let turn = |turn| {
            if turn == 0 { "Hector: ahead 2\nOsprey: ahead 2 [6]\n" } else { "Osprey: ahead 2\nHector: ahead 2 [6]\n" }
        };
        ship(&action(&ships, &(0..turns).map(turn).collect::<String>()), "Ajax")["damage"].clone()
    };
    assert_eq!([after(1), after(2)], [damage(0, 1, 2, &["A", "Y"]), damage(0, 1, 0, &["A", "Y"])]);
    let ships = ["white cruiser Ajax 10 24 E, engine 1, lost Y A", FAR];
    let after =
        |turns| ship(&action(&ships, &"Ajax: ahead 2\nOsprey: ahead 2 [6]\n".repeat(turns)), "Ajax")["damage"].clone();
    assert_eq!([1, 2, 3].map(after), [damage(0, 1, 0, &["Y"]), damage(0, 1, 0, &[]), damage(0, 0, 0, &[])]);
}

#[test]
fn the_owner_may_change_his_preference_without_losing_his_activation() {
    assert_eq!(repaired("repair engine []\nHector: ahead 2\nOsprey: ahead 2 [6]"), damage(1, 0, 1, &["A", "Y"]));
    let file = action(&[AJAX, FAR], "repair turret, engine\nAjax: ahead 2\nOsprey: ahead 2");
    let standing = json!({"white": ["turret", "engine", "waterline", "bridge"], "black": ["waterline", "bridge", "turret", "engine"]});
    assert_eq!(fields(&file)["repair"], standing);
    assert_refused(&action(&[AJAX, FAR], "repair engine\nrepair turret"), "now give an order to a ship");
}

#[test]
fn each_damaged_ship_has_her_own_repair_die_in_the_scenarios_order() {
    let ships = ["black cruiser Osprey 70 2 N, engine 1", "white cruiser Ajax 10 24 E, engine 1"];
    let file = action(&ships, "Ajax: ahead 2\nOsprey: ahead 2 [6 1]");
    assert_eq!(["Osprey", "Ajax"].map(|name| ship(&file, name)["speed"].clone()), [8, 6]);
}
