//! The figures of the three battle reports.

use serde_json::{Value, json};

use super::{CHARGE, HUNDRED, JUNIOR, pips, sixes, table};

fn dice(handful: &Value) -> usize {
    handful["faces"].as_array().unwrap().len()
}

#[test]
fn green_fields_thirty_archers_throw_six_dice_after_a_half_move_and_21_quartered_is_five_hits() {
    // The scenario itself: the crossbows come 15 inches and cannot shoot, and two of the five are saved.
    let faces = [pips(6, 21), sixes(2, 5)].concat();
    let game = table(HUNDRED, &[]).turn("archers: advance 6", "crossbows: advance 15. all: advance 12", &faces).play();
    let volleys = game.last("fired")["volleys"].clone();
    assert_eq!((volleys.as_array().unwrap().len(), dice(&volleys[0]["effect"])), (1, 6));
    assert_eq!((&volleys[0]["harm"]["hits"], game.strength("Crossbows")), (&json!(5), 21));
    assert_eq!(["Crossbows", "Pikes", "Chivalry"].map(|it| game.place(it)), ["44 28 S", "32 31 S", "20 31 S"]);
    game.tells("21 pips on 6 dice, quartered for range; 5 hits, 2 saved");
}

#[test]
fn green_fields_standing_archers_throw_twelve_dice_and_21_crossbows_make_nine_hits_of_13_pips() {
    let units = [
        "white Archers, 30 archers at 45 10 facing N",
        "white Spears, 36 spears at 36 22.13 facing N",
        "black Crossbows, 21 crossbows at 40 27 facing S",
    ];
    let faces = [pips(12, 43), sixes(0, 10), pips(4, 13), sixes(1, 9)].concat();
    let game = table(HUNDRED, &units).turn("continue", "crossbows: retire 3", &faces).play();
    assert_eq!(game.last("fired")["volleys"].as_array().unwrap().len(), 2);
    game.tells("43 pips on 12 dice, quartered for range; 10 hits");
    game.tells("range 6.0: 13 pips on 4 dice, times three quarters for range; 9 hits, 1 saved on 4 or more");
    assert_eq!((game.strength("Spears"), game.strength("Crossbows")), (28, 11));
}

#[test]
fn green_fields_the_knights_meet_in_the_centre_and_throw_eleven_dice_a_side() {
    let units = ["white Knights, 18 knights at 30 14 facing N", "black Chivalry, 18 knights at 30 34 facing S"];
    let faces = [pips(11, 43), pips(11, 40), sixes(29, 40), sixes(23, 43)].concat();
    let game = table(HUNDRED, &units).turn("knights: charge", "knights: charge knights", &faces).play();
    assert_eq!(["white", "black"].map(|side| dice(&game.last("melee")["throws"]["dice"][side])), [11, 11]);
    assert_eq!((game.strength("Knights"), game.unit("Chivalry")["state"].as_str()), (7, Some("destroyed")));
    assert!((22.0..24.0).contains(&game.unit("Knights")["y"].as_f64().unwrap()));
}

#[test]
fn green_fields_twenty_spears_and_24_pikes_throw_ten_dice_and_twelve_while_the_knights_rest_on_a_one() {
    let units = [
        "white Spears, 20 spears at 30 20 facing N",
        "white Knights, 7 knights at 40 24 facing W",
        "black Pikes, 24 pikes at 30 24 facing S",
    ];
    let faces = [vec![1], pips(10, 38), pips(12, 43), sixes(17, 43), sixes(19, 38)].concat();
    let game = table(HUNDRED, &units).turn("all: charge pikes", "continue", &faces).play();
    assert_eq!(["white", "black"].map(|side| dice(&game.last("melee")["throws"]["dice"][side])), [10, 12]);
    assert_eq!(["Spears", "Pikes", "Knights"].map(|it| game.strength(it)), [0, 5, 7]);
    assert_eq!(game.last("charged")["upshot"], "balked");
}

#[test]
fn green_fields_32_points_against_40_throw_six_dice_and_eight() {
    let units = [
        "white Archers, 12 archers at 28 20 facing N",
        "white Spears, 8 spears at 30.25 19.62 facing N",
        "black Crossbows, 10 crossbows at 27.75 24 facing S",
        "black Pikes, 12 pikes at 30 24.37 facing S",
    ];
    let faces = [pips(6, 17), pips(8, 34), sixes(0, 34), sixes(17, 17)].concat();
    let game = table(HUNDRED, &units)
        .turn("archers: charge crossbows. spears: charge pikes", "crossbows: hold fire", &faces)
        .play();
    let melee = game.last("melee");
    assert_eq!(melee["throws"]["points"], json!({"white": 32, "black": 40}));
    assert_eq!(["white", "black"].map(|side| dice(&melee["throws"]["dice"][side])), [6, 8]);
    // The report shares the 34 hits out in just this way.
    game.tells("on the Spears 21 hits, none saved on 4 or more; on the Archers 13 hits");
}

#[test]
fn sawmill_two_casualties_apiece_are_halved_for_the_cover_between() {
    let units = [
        "Wall: 20 22.5, 40 22.5, 40 23.5, 20 23.5",
        "white Kempstons, foot at 30 20 facing N",
        "black Bourbon, foot at 30 26 facing S",
    ];
    let faces = [sixes(2, 6), sixes(2, 6)].concat();
    let open = table(CHARGE, &units[1..]).turn("continue", "continue", &faces).play();
    let covered = table(CHARGE, &units).turn("continue", "continue", &faces).play();
    assert_eq!(
        [&open, &covered].map(|game| ["Kempstons", "Bourbon"].map(|it| game.strength(it))),
        [[34, 34], [35, 35]]
    );
}

#[test]
fn sawmill_six_casualties_to_three_mean_a_retirement_of_an_inch_in_the_village_and_both_rally() {
    let units = [
        "Village: 20 10, 40 10, 40 21, 20 21",
        "white Kempstons, foot at 30 20 facing N",
        "black Bourbon, foot at 30 23 facing S",
    ];
    let faces = [sixes(3, 36), vec![1; 3], sixes(6, 33)].concat();
    let file = table(CHARGE, &units).turn("kempstons: hold fire", "bourbon: charge kempstons", &faces);
    let game = file.play();
    assert_eq!((game.strength("Kempstons"), game.strength("Bourbon")), (30, 33));
    assert_eq!(
        (game.place("Kempstons"), &game.last("melee")["retreats"][0]["distance"]),
        ("30 19 N".into(), &json!(1))
    );
    // No die is thrown, though they are an inch apart.
    let game = file.turn("kempstons: fire at will, advance", "bourbon: charge", &[]).play();
    game.tells("The Kempstons could not move while rallying").tells("The Bourbon could not move while rallying");
    assert_eq!(["Kempstons", "Bourbon"].map(|it| game.unit(it)["is_rallying"].clone()), [false, false]);
}

#[test]
fn sawmill_a_regiment_down_to_sixteen_breaks_and_one_down_to_eighteen_does_not() {
    let file = table(CHARGE, &["white Kempstons, foot at 30 20 facing N", "black Bourbon, foot at 30 23 facing S"]);
    let after = |fallen| {
        let faces = [vec![1; 36], sixes(fallen, 36)].concat();
        file.turn("kempstons: hold fire", "bourbon: charge", &faces).play().unit("Kempstons")
    };
    let (broken, steady) = (after(20), after(18));
    assert_eq!((&broken["strength"], &broken["state"]), (&json!(16), &json!("fled")));
    assert_eq!((&steady["strength"], &steady["state"]), (&json!(18), &json!("present")));
}

#[test]
fn second_sawmill_seventeen_dice_need_sixes_against_skirmishers_and_one_six_takes_one_base() {
    let units = [
        "white Highlanders, light at 30 20 facing N",
        "black Ecossais, foot at 24 25 facing S",
        "black Bulkeley, foot at 36 25 facing S",
        "black Borderers, 1 light at 29 25 facing S",
        "black Cannon, gun at 31.5 25 facing S",
    ];
    let faces = [vec![5; 16], vec![6], vec![1]].concat();
    let game = table(JUNIOR, &units).turn("highlanders: hold fire", "continue", &faces).play();
    let volleys = game.last("fired")["volleys"].as_array().unwrap().clone();
    assert_eq!(volleys.iter().map(|it| dice(&it["aim"])).sum::<usize>(), 17);
    assert!(volleys.iter().all(|it| it["needs"] == 6));
    assert_eq!(game.strength("Highlanders"), 5);
}

#[test]
fn second_sawmill_reserves_come_on_a_six_and_then_on_five_or_more() {
    // The first turn's calls come before any order, so they are the seed's.
    let files = (0..).map(|seed| super::File(format!("Rules: {JUNIOR}\nSeed: {seed}\n")));
    let first_calls = |file: &super::File| file.play().last("reserves")["calls"].as_array().unwrap().clone();
    let file = files.clone().find(|file| first_calls(file).iter().all(|call| call["roll"]["face"] != 6)).unwrap();
    assert!(first_calls(&file).iter().all(|call| call["roll"]["least"] == 6 && call["arrived"].is_null()));
    let game = file.turn("continue", "continue", &[5, 4]).play();
    let states = ["Ecossais", "Forgeron", "Bulkeley", "Scots", "Smith"].map(|it| game.unit(it)["state"].clone());
    assert_eq!(states, ["present", "present", "reserve", "present", "present"]);
    game.tells("To arrive, the Bulkeley needed 5 or more (33%), and threw 4");
    let lucky = files.clone().find(|file| first_calls(file)[0]["roll"]["face"] == 6).unwrap();
    assert_eq!(lucky.play().unit("Ecossais")["state"], "present");
}

#[test]
fn second_sawmill_a_failed_test_stops_a_charge_and_next_turn_the_gunners_miss_stand_and_hold() {
    let file = table(JUNIOR, &["white Gun, gun at 30 20 facing N", "black Bulkeley, foot at 36 20 facing W"]);
    let file = file.turn("gun: hold fire", "bulkeley: charge gun", &[6]);
    let game = file.play();
    assert_eq!((&game.last("charged")["upshot"], game.events("melee").len()), (&json!("balked"), 0));
    // The test, the canister, the gunners' test; and 6 less one beats 2 with numbers and flank.
    let game = file.turn("continue", "continue", &[5, 1, 2, 3, 3, 2, 6, 2]).play();
    assert_eq!(
        (game.last("melee")["loser"].as_str(), game.strength("Bulkeley"), game.place("Gun")),
        (Some("black"), 5, "30 20 N".into())
    );
}
