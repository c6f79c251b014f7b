use serde_json::json;

use super::{CHARGE, File, HUNDRED, JUNIOR, pips, sixes, table};

const OURS: &str = "white Ours, foot at 30 20 facing N";
const THEIRS: &str = "black Theirs, foot at 30 25 facing S";

/// Both pass their tests, and then the melee is thrown.
fn junior(lines: &[&str], order: &str, tests: usize, melee: &[u16]) -> super::Played {
    table(JUNIOR, lines).turn(order, "all: hold fire", &[&vec![1; tests], melee].concat()).play()
}

#[test]
fn junior_the_loser_drops_a_base_and_retires_six_inches_and_a_tie_is_thrown_again() {
    let game = junior(&[OURS, THEIRS], "ours: charge", 2, &[3, 3, 4, 3]);
    assert_eq!((game.strength("Ours"), game.strength("Theirs"), game.place("Theirs")), (6, 5, "30 31 S".into()));
    game.tells("3 and 3, a tie; then 4 and 3");
}

#[test]
fn junior_each_advantage_is_worth_one() {
    let bonus = |lines: &[&str]| junior(lines, "ours: charge", 2, &[6, 1]).last("melee")["throws"]["bonus"].clone();
    let white = json!({"white": 1, "black": 0});
    let black = json!({"white": 0, "black": 1});
    assert_eq!(bonus(&[OURS, "black Theirs, 5 foot at 30 25 facing S"]), white);
    assert_eq!(bonus(&[OURS, THEIRS, "white Smith, general, with Ours"]), white);
    assert_eq!(bonus(&["white Ours, grenadiers at 30 20 facing N", THEIRS]), white);
    assert_eq!(bonus(&[OURS, "black Theirs, foot at 30 27 facing E"]), white);
    assert_eq!(bonus(&[OURS, "black Theirs, foot at 30 25 facing N"]), white);
    assert_eq!(bonus(&[OURS, THEIRS, "Village: 20 24.6, 40 24.6, 40 40, 20 40"]), black);
    assert_eq!(bonus(&[OURS, "black Theirs, light at 30 25 facing S"]), json!({"white": 0, "black": -1}));
}

#[test]
fn junior_two_units_fight_as_one_and_are_thrown_back_together() {
    let units = ["white Ours, foot at 26.5 20 facing N", "white More, 5 foot at 33 20 facing N", THEIRS];
    // The second charger finds its target in melee already, and he does not test again.
    let game = junior(&units, "all: charge", 3, &[1, 6]);
    assert_eq!((game.events("melee").len(), game.strength("Ours"), game.strength("More")), (1, 5, 5));
    assert_eq!(game.last("melee")["retreats"].as_array().unwrap().len(), 2);
}

#[test]
fn junior_a_target_that_fails_its_test_retires_without_a_fight() {
    let game = junior(&[OURS, THEIRS], "ours: charge", 1, &[6]);
    assert_eq!((game.events("melee").len(), game.strength("Theirs"), game.place("Theirs")), (0, 6, "30 31 S".into()));
}

#[test]
fn junior_canister_may_stop_a_charge_for_good() {
    let game = junior(
        &["white Ours, 2 foot at 30 20 facing N", "black Cannon, gun at 30 25 facing S"],
        "ours: charge",
        1,
        &[4, 4, 1, 1],
    );
    assert_eq!((&game.last("charged")["upshot"], game.outcome()), (&json!("shot_down"), "black swept".into()));
}

#[test]
fn a_charge_must_be_within_the_move_and_goes_on_next_turn_if_it_is_not() {
    let file = |y| table(JUNIOR, &[OURS, &format!("black Theirs, foot at 30 {y} facing N")]);
    assert_eq!(file(27.0).turn("ours: charge", "continue", &[6]).play().last("charged")["upshot"], "balked");
    let short = file(27.5).quietly("ours: charge", 1);
    short.play().tells("fell just short");
    assert_eq!(short.turn("continue", "continue", &[1, 1, 6, 1]).play().strength("Theirs"), 5);
}

#[test]
fn a_unit_that_a_charge_has_reached_cannot_slip_away() {
    let game = table(JUNIOR, &[OURS, THEIRS]).turn("ours: charge", "theirs: retire, hold fire", &[6]).play();
    assert_eq!(game.tells("had to stand and receive the charge of the Ours").place("Theirs"), "30 25 S");
}

#[test]
fn an_order_to_flank_goes_round_before_it_charges() {
    let units = ["white Ours, knights at 30 12 facing N", "black Theirs, 12 knights at 32 28 facing S"];
    let played = |order| {
        (0..3).fold(table(HUNDRED, &units), |file: File, turn| {
            if file.play().events("melee").is_empty() {
                file.anyhow(if turn == 0 { order } else { "continue" }, "continue")
            } else {
                file
            }
        })
    };
    assert_eq!(
        ["ours: flank theirs", "ours: charge theirs"]
            .map(|it| played(it).play().last("charged")["is_in_flank"].clone()),
        [true, false]
    );
}

#[test]
fn a_retirement_passes_through_friends_and_ends_off_the_table_at_its_edge() {
    let game = junior(&[OURS, THEIRS, "black Second, foot at 30 27 facing S"], "ours: charge theirs", 2, &[6, 1]);
    assert_eq!(game.place("Theirs"), "30 31 S");
    let units = ["white Ours, foot at 30 40 facing N", "black Theirs, foot at 30 45 facing S"];
    let game = junior(&units, "ours: charge", 2, &[6, 1]);
    assert_eq!(game.tells("fled over the edge of the table").unit("Theirs")["state"], "fled");
}

#[test]
fn charge_dice_are_paired_in_the_order_thrown_and_a_margin_of_two_kills() {
    let units = ["white Ours, 8 foot at 30 20 facing N", "black Theirs, foot at 30 24 facing S"];
    let fight = |faces: &[u16]| table(CHARGE, &units).turn("ours: charge", "theirs: hold fire", faces).play();
    let game = fight(&[3, 6, 2, 6, 1, 1, 1, 1, 1, 5, 4, 4, 1, 1, 1, 1]);
    assert_eq!((game.strength("Ours"), game.strength("Theirs"), game.place("Theirs")), (7, 34, "30 26 S".into()));
    // A level fight parts both.
    assert_eq!(fight(&[3; 16]).last("melee")["retreats"].as_array().unwrap().len(), 2);
}

#[test]
fn charge_a_level_fight_goes_against_the_side_taken_in_flank() {
    let units = ["white Ours, 8 foot at 30 20 facing N", "black Theirs, foot at 30 24 facing N"];
    assert_eq!(table(CHARGE, &units).turn("ours: charge", "continue", &[3; 16]).play().last("melee")["loser"], "black");
}

#[test]
fn charge_a_unit_between_two_enemies_shares_its_men_between_them() {
    let units = [OURS, "white More, foot at 30 28 facing S", "black Theirs, 20 foot at 30 24 facing S"];
    let game =
        table(CHARGE, &units).turn("all: charge", "theirs: hold fire", &[sixes(1, 20), sixes(1, 20)].concat()).play();
    assert_eq!((game.events("melee").len(), game.strength("Theirs")), (1, 18));
    game.tells("could not get clear");
}

#[test]
fn hundred_knights_need_four_against_standing_foot_and_nothing_against_foot_that_charges_them() {
    let file = table(HUNDRED, &["white Ours, 2 knights at 30 20 facing N", "black Theirs, 2 pikes at 30 26 facing S"]);
    assert_eq!(file.turn("ours: charge", "continue", &[3]).play().last("charged")["upshot"], "balked");
    assert_eq!(file.turn("ours: charge", "continue", &[4, 1, 1, 3, 3]).play().strength("Theirs"), 1);
    assert_eq!(file.turn("ours: charge", "theirs: charge", &[1, 1, 2, 4]).play().strength("Ours"), 1);
}

#[test]
fn hundred_a_melee_goes_on_and_nobody_leaves_it_or_shoots_into_it() {
    let units = [
        "white Ours, 4 spears at 30 20 facing N",
        "white Bows, 5 archers at 40 14 facing NW",
        "black Theirs, 4 pikes at 30 24 facing S",
    ];
    let round = [pips(4, 4), sixes(4, 4)].concat();
    let file = table(HUNDRED, &units).turn("ours: charge. bows: hold fire", "continue", &round);
    let game = file.turn("bows: fire at theirs", "theirs: retire", &round).play();
    game.tells("The Theirs could not leave the melee").tells("for fear of hitting friends");
    assert_eq!(game.events("melee").len(), 2);
}

#[test]
fn hundred_with_morale_a_unit_that_has_lost_two_thirds_leaves() {
    let units = ["white Ours, 10 archers at 30 20 facing N", "black Theirs, 6 pikes at 30 25 facing S"];
    let state = |morale, saved| {
        let file = table(HUNDRED, &[&[morale], &units[..]].concat());
        file.turn("continue", "continue", &[pips(4, 6), sixes(saved, 4)].concat()).play().unit("Theirs")["state"]
            .clone()
    };
    assert_eq!(
        [state("Morale: yes", 0), state("Morale: yes", 1), state("Morale: no", 0)],
        ["fled", "present", "present"]
    );
}

#[test]
fn a_charge_that_slow_ground_will_keep_from_closing_pins_nobody() {
    let units = [OURS, "black Theirs, foot at 30 24.3 facing S", "Village: 20 10, 40 10, 40 40, 20 40"];
    let game = table(JUNIOR, &units).turn("ours: hold fire, charge", "theirs: hold fire, retire 1", &[]).play();
    assert_eq!(game.tells("short of the Theirs").place("Theirs"), "30 25.3 S");
}
