//! Cavalry, squares, light troops, generals and quality in the musket sets; and who fights in a melee.

use serde_json::{Value, json};

use super::{CHARGE, HUNDRED, JUNIOR, sixes, table};

fn dice(handful: &Value) -> usize {
    handful["faces"].as_array().unwrap().len()
}

fn melee_of(rules: &str, white: &str, black: &str) -> Value {
    let units = [format!("white Ours, {white} at 30 20 facing N"), format!("black Foes, {black} at 30 25 facing S")];
    let passes = (0..)
        .map(|seed| super::File(table(rules, &[&units[0], &units[1]]).0.replace("Seed: 1", &format!("Seed: {seed}"))));
    let mut melees =
        passes.filter_map(|file| file.anyhow("ours: charge", "all: hold fire").play().events("melee").pop());
    melees.next().unwrap()
}

#[test]
fn horse_ride_down_a_line_and_are_stopped_by_a_square() {
    let bonus = |rules, foes| {
        let throws = melee_of(rules, "cavalry", foes)["throws"].clone();
        if rules == JUNIOR { throws["bonus"]["white"].clone() } else { throws["bouts"][0]["bonus"]["white"].clone() }
    };
    assert_eq!([bonus(JUNIOR, "4 foot"), bonus(JUNIOR, "4 foot, square")], [2, -2]);
    assert_eq!([bonus(CHARGE, "foot"), bonus(CHARGE, "foot, square"), bonus(CHARGE, "cavalry")], [1, -1, 0]);
}

#[test]
fn a_square_fires_a_quarter_of_its_dice_every_way_and_is_an_easy_mark_for_a_gun() {
    let file = table(JUNIOR, &["white Ours, foot, square at 30 20 facing N", "black Gun, gun at 30 14 facing N"]);
    let volleys = file.turn("continue", "continue", &[1; 6]).play().last("fired")["volleys"].clone();
    assert_eq!((dice(&volleys[0]["aim"]), &volleys[1]["needs"]), (2, &json!(3)));
}

#[test]
fn quality_tells_in_fire_in_nerve_and_in_breaking() {
    let file =
        table(CHARGE, &["white Ours, elite foot at 30 20 facing N", "black Foes, 24 raw foot at 30 23 facing S"]);
    let volleys = file.turn("continue", "continue", &[1; 10]).play().last("fired")["volleys"].clone();
    assert_eq!([&volleys[0]["needs"], &volleys[1]["needs"]], [3, 5]);
    let shot_twice =
        file.turn("continue", "foes: hold fire", &[6; 6]).turn("continue", "continue", &sixes(3, 6)).play();
    assert_eq!((shot_twice.strength("Foes"), shot_twice.unit("Foes")["state"].as_str()), (15, Some("fled")));

    let file = table(JUNIOR, &["white Ours, raw foot at 30 20 facing N", "black Foes, foot at 30 23 facing S"]);
    file.turn("ours: charge", "foes: hold fire", &[5]).play().tells("needed 4 or less");
}

#[test]
fn under_charge_skirmishers_are_hard_to_hit_and_a_general_rallies_his_unit_at_once() {
    let file = table(CHARGE, &["white Ours, foot at 30 20 facing N", "black Foes, light at 30 23 facing S"]);
    assert_eq!(file.turn("continue", "foes: hold fire", &[4, 4, 4, 5, 5, 1]).play().strength("Foes"), 16);

    let units =
        ["white Ours, foot at 30 20 facing N", "white Wolfe, general, with Ours", "black Foes, foot at 30 23 facing S"];
    let game = table(CHARGE, &units).turn("ours: charge", "foes: hold fire", &[1; 72]).play();
    assert_eq!(["Ours", "Foes"].map(|it| game.unit(it)["is_rallying"].clone()), [false, true]);
}

#[test]
fn under_charge_a_base_fights_whole_with_those_behind_it() {
    let pairs = |white, black| dice(&melee_of(CHARGE, white, black)["throws"]["bouts"][0]["dice"]["white"]);
    assert_eq!([pairs("foot", "foot"), pairs("foot, column", "foot"), pairs("foot", "gun")], [36, 12, 6]);
}

#[test]
fn thirty_archers_do_not_all_fight_two_pikemen_and_only_those_who_fight_can_fall() {
    let melee = melee_of(HUNDRED, "30 archers", "2 pikes");
    assert_eq!(melee["parties"]["white"][0]["men"], 6);
    let units = ["white Ours, 18 knights at 30 20 facing E", "black Foes, 36 pikes at 38 19.5 facing N"];
    let game = table(HUNDRED, &[&["Rule: home 1"], &units[..]].concat()).anyhow("ours: charge", "continue").play();
    assert_eq!(game.last("melee")["parties"]["black"][0]["men"], 6);
    assert!(game.strength("Foes") >= 30);
    game.tells("6 of the Foes with 15 points");
}

#[test]
fn a_tangle_is_broken_into_separate_combats() {
    let units = [
        "white Dexter, 18 spears at 27 20 facing N",
        "white Sinister, 18 spears at 30.5 20 facing N",
        "black Foes, 42 pikes at 28.75 24 facing S",
    ];
    let game = table(HUNDRED, &units).anyhow("all: charge", "continue").play();
    let melees = game.events("melee");
    let men =
        |side: &str| melees.iter().map(|melee| melee["parties"][side][0]["men"].as_u64().unwrap()).collect::<Vec<_>>();
    assert_eq!((men("white"), men("black").iter().sum::<u64>()), (vec![18, 18], 42));
}

#[test]
fn a_charger_squares_up_to_the_face_that_it_strikes() {
    let units = ["white Ours, foot at 24 19 facing NE", "black Foes, foot at 30 24 facing S"];
    let game = table(CHARGE, &units).anyhow("ours: charge", "foes: hold fire").play();
    let to = &game.last("charged")["to"];
    assert_eq!((to["heading"].as_str(), to["place"]["y"].as_f64()), (Some("N"), Some(22.96)));
}
