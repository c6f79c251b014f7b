//! Rivers, roads, woods and impassable ground.

use super::{File, JUNIOR, table};

const FAR: &str = "black Theirs, foot at 68 44 facing S";
const BEYOND: [&str; 2] = ["River: Dyle, 0 20, 40 20, 72 26", "Hill: knoll, 8 30, 16 30, 16 36, 8 36"];

fn by_the_river(lines: &[&str]) -> File {
    table(JUNIOR, &[&BEYOND[..], lines, &[FAR]].concat())
}

#[test]
fn a_river_stops_a_march_at_its_bank_and_the_report_says_so() {
    let game = by_the_river(&["white Ours, foot at 12 15 facing N"]).quietly("ours: advance 10", 1).play();
    assert_eq!(game.place("Ours"), "12 18.75 N");
    game.tells("could not get past Dyle");
}

#[test]
fn a_unit_finds_the_nearer_crossing_by_itself() {
    let file = by_the_river(&["Bridge: at 30 20", "Ford: at 66 25", "white Ours, foot, column at 12 10 facing N"]);
    let after = |turns| file.quietly("ours: advance to knoll", turns).play();
    assert_eq!(after(1).unit("Ours")["facing"], "NE");
    assert!(after(2).unit("Ours")["x"].as_f64().unwrap() > 26.0);
    assert_eq!(after(5).unit("Ours")["ground"]["name"], "knoll");
}

#[test]
fn a_stream_slows_foot_and_bars_guns_but_at_a_ford() {
    let lines = ["Stream: 0 20, 72 20", "Ford: at 50 20", "white Ours, foot at 10 17 facing N", FAR];
    let guns = ["white Gun, gun at 30 17 facing N", "white Battery, gun at 50 17 facing N"];
    let game = table(JUNIOR, &[&lines[..], &guns].concat()).quietly("all: advance north", 1).play();
    assert_eq!(
        ["Ours", "Gun", "Battery"].map(|it| game.place(it)),
        ["10 20.37 N", "30 19.25 N", "50 23 N"].map(String::from)
    );
}

#[test]
fn a_column_goes_half_as_far_again_by_road_even_through_a_wood() {
    let ground = ["Road: 10 0, 10 48", "Wood: 2 8, 40 8, 40 30, 2 30", FAR];
    let units = ["white Ours, foot, column at 10 10 facing N", "white Others, foot, column at 20 10 facing N"];
    let light = ["white Rifles, light at 30 10 facing N", "white Gun, gun at 37 6 facing N"];
    let game = table(JUNIOR, &[&ground[..], &units, &light].concat()).quietly("all: advance north", 1).play();
    assert_eq!(
        ["Ours", "Others", "Rifles", "Gun"].map(|it| game.place(it)),
        ["10 28 N", "20 16 N", "30 16 N", "37 7.75 N"]
    );
}

#[test]
fn a_unit_goes_round_impassable_ground_even_out_of_a_bay() {
    let lake = "Impassable: lake, 20 10, 24 10, 24 20, 36 20, 36 10, 40 10, 40 24, 20 24";
    let file = table(JUNIOR, &[lake, "white Ours, foot, column at 30 15 facing N", FAR]);
    assert!(file.quietly("ours: advance to 30 30", 4).play().place("Ours").starts_with("30 30"));
}

#[test]
fn nobody_charges_across_a_river() {
    let file =
        by_the_river(&["white Ours, foot, column at 12 18 facing N", "black Foes, foot, column at 12 22.5 facing S"]);
    assert!(file.anyhow("ours: charge foes", "continue").play().events("melee").is_empty());
}

#[test]
fn bad_ground_is_refused_with_its_reason() {
    let file = by_the_river(&["white Ours, foot at 12 10 facing N"]);
    for (line, words) in [
        ("Bridge: at 30 30", "the nearest water is at 30 20"),
        ("Road: 10 10", "from 2 to 16 points"),
        ("Stream: 0 5, 70 5, width 40", "from 0.5 to 12"),
        ("Unit: white Wet, foot at 30 20 facing N", "where such troops cannot go"),
        ("Objective: Dyle", "cannot be held"),
        ("Objective: knoll, knoll", "an objective already"),
        ("Margin: 200", "from 1 to 99"),
    ] {
        file.refuses(line, words);
    }
}
