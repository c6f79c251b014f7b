use super::*;
use crate::tests::assert_refused;

/// White's ship at 10 24 heading east, and Condor wherever she is put.
fn against(own: &str, place: &str, order: &str) -> String {
    action(&[own, &format!("black battleship Condor {place} N")], order)
}

#[track_caller]
fn engine_hits(file: &str) -> Value {
    ship(file, "Condor")["damage"]["engine"].clone()
}

#[test]
fn each_working_turret_throws_one_die() {
    for (own, order, hits) in [
        (TITAN, "Titan: fire Condor, ahead 2 [4 4 4 4 2 2 2 2]", 4),
        (AJAX, "Ajax: fire Condor, ahead 2 [4 4 2 2]", 2),
        (DART, "Dart: fire Condor, ahead 2 [4 2]", 1),
        ("white battleship Titan 10 24 E, lost B", "Titan: fire Condor, ahead 2 [4 4 4 2 2 2]", 3),
    ] {
        assert_eq!(engine_hits(&against(own, "10 30", order)), hits, "{order}");
    }
}

#[test]
fn guns_need_four_to_12_inches_five_to_24_and_six_to_36() {
    for (x, needs) in [("22", 4), ("22.01", 5), ("34", 5), ("34.01", 6), ("46", 6)] {
        let shot = |faces| against(AJAX, &format!("{x} 24"), &format!("Ajax: fire Condor, ahead 2 [{faces}]"));
        assert_eq!(engine_hits(&shot(format!("{needs} 2"))), 1, "{x}");
        assert_eq!(engine_hits(&shot(format!("{}", needs - 1))), 0, "{x}");
    }
    assert_refused(&against(AJAX, "46.01 24", "Ajax: fire Condor, ahead 2"), "36.1 inches off, and guns carry 36");
}

#[test]
fn a_slanting_range_is_exact() {
    assert_eq!(engine_hits(&against(DART, "17.2 33.6", "Dart: fire Condor, ahead 2 [4 2]")), 1);
    assert_eq!(engine_hits(&against(DART, "22 24.01", "Dart: fire Condor, ahead 2 [4]")), 0);
}

#[test]
fn a_shot_is_measured_from_its_point_of_the_move() {
    assert_eq!(engine_hits(&against(AJAX, "26 24", "Ajax: ahead 4, fire Condor, ahead 4 [4 2]")), 1);
    assert_eq!(engine_hits(&against(AJAX, "26 24", "Ajax: ahead 3.99, fire Condor, ahead 4 [4]")), 0);
}

#[test]
fn a_shot_after_the_turn_uses_the_new_heading() {
    assert_eq!(engine_hits(&against(AJAX, "20 23", "Ajax: ahead 2, fire Condor, port [4 2]")), 1);
    assert_eq!(engine_hits(&against(AJAX, "20 23", "Ajax: ahead 2, port, fire Condor [4 4 2 2]")), 2);
}

#[test]
fn aft_turrets_cannot_fire_ahead_and_a_boundary_counts_for_the_firer() {
    for (on, beyond) in [("15 29", "15.01 29"), ("15 19", "15.01 19")] {
        assert_eq!(engine_hits(&against(AJAX, on, "Ajax: fire Condor with Y, ahead 2 [4 2]")), 1);
        assert_refused(&against(AJAX, beyond, "Ajax: fire Condor with Y, ahead 2"), "lies ahead, where Y turret");
    }
    assert_refused(&against(TITAN, "20 24", "Titan: fire Condor with A X, ahead 2"), "where X turret cannot");
}

#[test]
fn forward_turrets_cannot_fire_astern_and_a_boundary_counts_for_the_firer() {
    for (on, beyond) in [("5 29", "4.99 29"), ("5 19", "4.99 19")] {
        assert_eq!(engine_hits(&against(DART, on, "Dart: fire Condor, ahead 2 [4 2]")), 1);
        assert_refused(&against(DART, beyond, "Dart: fire Condor, ahead 2"), "lies astern, where A turret");
    }
    assert_eq!(engine_hits(&against(TITAN, "2 24", "Titan: fire Condor, ahead 2 [4 4 2 2]")), 2);
}

#[test]
fn turrets_may_take_different_targets() {
    let ships = [TITAN, "black cruiser Falcon 10 30 E", "black cruiser Osprey 10 18 E"];
    for order in ["fire Falcon with A B X, fire Osprey", "fire Falcon, fire Osprey with Y"] {
        let file = action(&ships, &format!("Titan: {order}, ahead 2 [4 4 4 2 2 2 4 2]"));
        assert_eq!(["Falcon", "Osprey"].map(|name| ship(&file, name)["speed"].clone()), [2, 6], "{order}");
    }
    let file = action(&ships, "Titan: fire Falcon with forward, ahead 2, fire Osprey with aft [1 1 4 4 2 2]");
    assert_eq!(ship(&file, "Osprey")["speed"], 4);
}

#[test]
fn a_turret_fires_once_and_only_if_it_works() {
    let refused = |own, order, words| assert_refused(&against(own, "10 30", order), words);
    refused(AJAX, "Ajax: fire Condor, ahead 2, fire Condor", "no turret is left");
    refused(DART, "Dart: fire Condor, ahead 2, fire Condor", "one working turret");
    refused(AJAX, "Ajax: fire Condor with A, ahead 2, fire Condor with forward", "A turret is given two shots");
    refused(AJAX, "Ajax: ahead 2, fire Condor with B", "has no B turret; she can fire with A and Y");
    refused("white cruiser Ajax 10 24 E, lost Y", "Ajax: ahead 2, fire Condor with aft", "has lost her aft turret");
    refused("white cruiser Ajax 10 24 E, lost AY", "Ajax: ahead 2, fire Condor", "no working turret");
}

#[test]
fn land_blocks_the_line_and_a_shoal_does_not() {
    let past =
        |key, y| against(AJAX, "22 24", &format!("{key}: 16 {y}, 18 30, 14 30\nAjax: fire Condor, ahead 2 [4 2]"));
    assert_refused(&past("Land", "24"), "land blocks the line to Condor");
    assert_eq!(engine_hits(&past("Land", "24.01")), 1);
    assert_eq!(engine_hits(&past("Shoal", "20")), 1);
}

#[test]
fn a_ship_of_either_side_within_half_an_inch_blocks_the_line() {
    for (side, order) in [("white", "fire Condor, ahead 2 [4 2]"), ("black", "torpedo Condor, ahead 2 [4 2]")] {
        let past = |x| {
            let ships = [DART, "black battleship Condor 10 36 N", &format!("{side} cruiser Hector {x} 30 N")];
            action(&ships, &format!("Dart: {order}"))
        };
        assert_refused(&past("10.5"), "Hector blocks the line");
        assert_eq!(engine_hits(&past("10.51")), 1);
    }
}

#[test]
fn a_torpedo_runs_18_inches_and_needs_a_four() {
    assert_eq!(engine_hits(&against(DART, "10 42", "Dart: torpedo Condor, ahead 2 [4 2]")), 1);
    assert_eq!(ship(&against(DART, "10 26", "Dart: torpedo Condor, ahead 2 [3]"), "Condor")["damage"]["waterline"], 0);
    assert_refused(
        &against(DART, "10 42.01", "Dart: torpedo Condor, ahead 2"),
        "18.1 inches off, and a torpedo runs 18",
    );
}

#[test]
fn a_torpedo_goes_only_to_port_or_starboard() {
    for (on, beyond) in [("15 29", "15.01 29"), ("5 29", "4.99 29"), ("15 19", "15.01 19"), ("5 19", "4.99 19")] {
        assert_eq!(engine_hits(&against(DART, on, "Dart: torpedo Condor, ahead 2 [4 2]")), 1);
        assert_refused(&against(DART, beyond, "Dart: torpedo Condor, ahead 2"), "only to port or starboard");
    }
}

#[test]
fn only_a_destroyer_with_her_tube_has_a_torpedo_and_one_in_each_turn() {
    let refused = |own, order, words| assert_refused(&against(own, "10 30", order), words);
    refused(AJAX, "Ajax: ahead 2, torpedo Condor", "carries no torpedoes");
    refused("white destroyer Dart 10 24 E, lost tube", "Dart: ahead 2, torpedo Condor", "lost her torpedo tube");
    refused(DART, "Dart: torpedo Condor, ahead 2, torpedo Condor", "one torpedo shot");
    let two_turns = "Dart: torpedo Condor, ahead 2 [1]\nCondor: ahead 2\nDart: torpedo Condor, ahead 2 [4 2]";
    assert_eq!(engine_hits(&against(DART, "10 30", two_turns)), 1);
}

#[test]
fn the_target_is_an_enemy_on_the_table() {
    let ships = [AJAX, "white cruiser Hector 10 30 E", "black destroyer Kestrel 10 18 E", FAR];
    assert_refused(&action(&ships, "Ajax: ahead 2, fire Hector"), "your own ship");
    assert_refused(&action(&ships, "Ajax: ahead 2, fire Kestral"), "did you mean Kestrel?");
    let sunk = "Ajax: ahead 2, fire Kestrel [4 1 1]\nOsprey: ahead 2\nHector: ahead 2, fire Kestrel";
    assert_refused(&action(&ships, sunk), "Kestrel has sunk");
}

#[test]
fn a_shot_at_a_ship_that_has_meanwhile_sunk_is_wasted() {
    let ships = [DART, "black destroyer Kestrel 12 32 E", FAR];
    let order =
        |faces| action(&ships, &format!("Dart: ahead 4, fire Kestrel, port, ahead 3, torpedo Kestrel [{faces}]"));
    assert_eq!(
        [ship(&order("4 1"), "Kestrel")["state"].clone(), ship(&order("1 1"), "Kestrel")["state"].clone()],
        ["sunk", "afloat"]
    );
    assert_eq!(whereabouts(&order("4 1"), "Dart"), "16.12 26.12 NE afloat");
}

#[test]
fn the_whole_order_is_checked_before_any_die() {
    let ships = [TITAN, "black destroyer Kestrel 10 28 E", "black cruiser Falcon 10 34 E"];
    for faces in ["4 1 4 2", "1 4 2"] {
        let file = action(&ships, &format!("Titan: fire Kestrel with A, fire Falcon with B, ahead 2 [{faces}]"));
        assert_refused(&file, "Kestrel blocks the line to Falcon");
    }
}
