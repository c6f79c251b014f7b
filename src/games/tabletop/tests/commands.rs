//! Following, supporting, forming on a flank, closing and lining an edge; and knowing whether a charge will reach.

use serde_json::Value;

use super::{CHARGE, JUNIOR, table};
use crate::report;
use crate::rules::Seat;

const FAR: &str = "black Theirs, foot at 68 44 facing S";
const PAIR: [&str; 3] = ["white Lead, foot at 30 10 facing N", "white Second, foot at 30 6 facing N", FAR];

#[test]
fn a_follower_keeps_behind_its_leader_turn_after_turn() {
    let game = table(JUNIOR, &PAIR).quietly("second: follow lead. lead: advance 15", 4).play();
    assert_eq!([game.place("Lead"), game.place("Second")], ["30 25 N", "30 22 N"]);
}

#[test]
fn a_unit_forms_on_a_flank_with_its_front_level() {
    let units = ["white Lead, foot at 30 10 facing N", "white Second, foot, column at 20 4 facing N", FAR];
    let game = table(JUNIOR, &units).quietly("second: form on the left of lead", 2).play();
    assert_eq!(game.place("Second"), "25.5 9 N");
}

#[test]
fn a_unit_in_support_charges_an_enemy_who_comes_near_its_friend() {
    let units = ["white Lead, foot at 30 10 facing N", "white Hussars, cavalry at 20 6 facing N"];
    let file = table(JUNIOR, &[&units[..], &["black Foes, foot at 30 19 facing S"]].concat());
    let file = file.turn("lead: hold fire. hussars: support lead", "foes: hold fire", &[]);
    assert!(file.play().events("charged").is_empty());
    let game = file.turn("continue", "foes: advance 6", &[]).anyhow("continue", "continue").play();
    assert_eq!(game.last("charged")["unit"]["name"], "Hussars");
}

#[test]
fn a_unit_closes_to_a_distance_and_no_nearer() {
    let file = table(CHARGE, &["white Ours, foot at 30 10 facing N", "black Foes, foot, column at 30 25 facing S"]);
    assert_eq!(file.quietly("ours: hold fire, close to within 3 of foes", 4).play().place("Ours"), "30 19.25 N");
    file.refuses("white: ours: close to 1", "only a charge");
}

#[test]
fn a_unit_lines_an_edge_and_faces_out_or_lines_a_bank_and_faces_the_water() {
    let ground = ["Village: 24 14, 40 14, 40 22, 24 22", "River: 0 30, 72 30"];
    let file = table(JUNIOR, &[&ground[..], &PAIR].concat());
    let game = file.quietly("lead: advance to the east edge of the village. second: advance to river", 8).play();
    assert_eq!(game.place("Lead"), "39.5 18 E");
    assert!(game.place("Second").ends_with(" 28.25 N"), "{}", game.place("Second"));
}

#[test]
fn version_1_has_none_of_them() {
    let file = table(JUNIOR, &[&["Version: 1"], &PAIR[..]].concat());
    file.refuses("white: second: follow lead", "version 1 of the rules");
    file.refuses("Road: 1 1, 9 9", "version 1 of these rules has no");
}

#[test]
fn the_roster_and_a_preview_say_whether_a_charge_will_reach() {
    // Both are five inches off, but one is behind a wall.
    let foes = ["black Open, foot at 30 16 facing S", "black Walled, foot at 50 16 facing S"];
    let own = ["white Ours, foot at 30 10 facing N", "white Others, foot at 50 10 facing N"];
    let played = table(JUNIOR, &[&["Wall: 40 11, 60 11, 60 13, 40 13"], &own[..], &foes].concat()).play();
    let game = played.0.state.judged().unwrap();
    let forces = &game.view(Some(Seat(0))).facts["forces"]["white"];
    assert_eq!([0, 1].map(|unit| forces[unit]["enemies"][0]["is_in_reach"].clone()), [true, false].map(Value::from));
    let warnings: Vec<_> = game.warnings(Seat(0), "all: charge").iter().map(report::reason).collect();
    assert!(warnings[0].contains("the Ours will reach the Open, unless they move away"), "{warnings:?}");
    assert!(
        warnings[1].contains("will not reach the Walled this turn") && warnings[1].contains("1.3 inches"),
        "{warnings:?}"
    );
}
