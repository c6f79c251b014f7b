use super::{CHARGE, File, HUNDRED, JUNIOR, sixes, table};

/// White's unit faces a line whose front is so far from its own. The enemy has his back turned, and never answers.
fn at_range(rules: &str, troops: &str, half_depths: f32, range: f32, more: &[&str]) -> File {
    let target = if rules == HUNDRED { "pikes" } else { "foot" };
    let ours = format!("white Ours, {troops} at 30 4 facing N");
    let theirs = format!("black Theirs, {target} at 30 {:.2} facing N", 4.0 + half_depths + range);
    table(rules, &[&[&*ours, &*theirs], more].concat())
}

fn left(file: &File, faces: &[u16]) -> u64 {
    file.turn("continue", "continue", faces).play().strength("Theirs")
}

const VILLAGE: &str = "Village: 20 7, 40 7, 40 20, 20 20";

#[test]
fn junior_muskets_reach_six_inches_and_hit_on_five_or_on_six_against_cover() {
    let volley = [6, 5, 4, 3, 2, 1, 1];
    assert_eq!(left(&at_range(JUNIOR, "foot", 1.0, 6.0, &[]), &volley), 4);
    assert_eq!(left(&at_range(JUNIOR, "foot", 1.0, 6.01, &[]), &[]), 6);
    assert_eq!(left(&at_range(JUNIOR, "foot", 1.0, 6.0, &[VILLAGE]), &volley), 5);
}

#[test]
fn junior_guns_throw_two_dice_a_base_and_not_after_moving() {
    let salvo = [5, 4, 3, 1, 1];
    assert_eq!([6.0, 12.0].map(|range| left(&at_range(JUNIOR, "gun", 1.5, range, &[]), &salvo)), [4, 5]);
    assert_eq!(left(&at_range(JUNIOR, "gun", 1.5, 12.5, &[]), &[]), 6);
    let moved = at_range(JUNIOR, "gun", 1.5, 8.0, &[]).quietly("ours: advance 1, fire at theirs", 1);
    moved.play().tells("could not fire at the Theirs, having moved too far");
}

#[test]
fn junior_a_loss_brings_a_test_at_or_under_the_bases_left_and_a_six_always_fails() {
    let place = |troops: &str, general: &[&str], hits, test| {
        let theirs = format!("black Theirs, {troops} at 30 9 facing N");
        let file = table(JUNIOR, &[&["white Ours, foot at 30 4 facing N", &*theirs], general].concat());
        file.turn("continue", "continue", &[sixes(hits, 6), vec![test]].concat()).play().place("Theirs")
    };
    let stood = "30 9 N";
    let ran = "30 15 N";
    let general = &["black Forgeron, general, with Theirs"][..];
    assert_eq!([place("foot", &[], 3, 3), place("foot", &[], 3, 4)], [stood, ran]);
    assert_eq!([place("grenadiers", &[], 3, 4), place("foot", general, 3, 4)], [stood, stood]);
    assert_eq!([place("grenadiers", general, 3, 5), place("grenadiers", general, 1, 6)], [stood, ran]);
}

#[test]
fn charge_muskets_throw_a_die_for_each_base_and_each_success_kills_one_man() {
    assert_eq!(left(&at_range(CHARGE, "36 foot", 1.0, 3.0, &[]), &[1, 2, 3, 4, 5, 6]), 33);
    assert_eq!(left(&at_range(CHARGE, "31 foot", 1.0, 3.01, &[]), &[1, 2, 3, 4, 5, 6]), 34);
    assert_eq!(left(&at_range(CHARGE, "30 foot", 1.0, 6.0, &[VILLAGE]), &[6, 6, 6, 6, 6]), 34);
}

#[test]
fn in_version_1_charge_muskets_throw_a_die_for_eight_men_and_half_a_die_for_four_more() {
    let at_range = |rules, troops, depths, range, more: &[&str]| {
        at_range(rules, troops, depths, range, &[more, &["Version: 1"]].concat())
    };
    assert_eq!(left(&at_range(CHARGE, "36 foot", 1.0, 3.0, &[]), &[1, 2, 3, 4, 5]), 24);
    assert_eq!(left(&at_range(CHARGE, "35 foot", 1.0, 3.0, &[]), &[1, 2, 3, 4]), 26);
    assert_eq!(left(&at_range(CHARGE, "35 foot", 1.0, 3.01, &[]), &[1, 2, 3, 4]), 31);
    assert_eq!(left(&at_range(CHARGE, "35 foot", 1.0, 6.0, &[VILLAGE]), &[1, 2, 3, 4]), 34);
    assert_eq!(left(&at_range(CHARGE, "3 foot", 1.0, 3.0, &[]), &[]), 36);
}

#[test]
fn charge_guns_need_more_with_each_six_inches_and_a_hit_is_halved_beyond_nine() {
    let gun = |range| at_range(CHARGE, "gun", 1.5, range, &[]);
    assert_eq!([left(&gun(6.0), &[6]), left(&gun(9.0), &[2, 6]), left(&gun(9.5), &[2, 6])], [30, 30, 33]);
    for (range, needs) in [(12.0, 2), (18.0, 3), (24.0, 4), (30.0, 5), (36.0, 6)] {
        assert_eq!([left(&gun(range), &[needs, 5]), left(&gun(range), &[needs - 1])], [34, 36], "{range}");
    }
    assert_eq!(left(&gun(36.5), &[]), 36);
}

#[test]
fn charge_a_gun_needs_four_crew_and_does_not_fire_limbered_or_in_the_turn_of_unlimbering() {
    assert_eq!(
        [left(&at_range(CHARGE, "4 gun", 1.5, 5.0, &[]), &[6]), left(&at_range(CHARGE, "3 gun", 1.5, 5.0, &[]), &[])],
        [30, 36]
    );
    let file = at_range(CHARGE, "gun, limbered", 1.5, 5.0, &[])
        .quietly("ours: fire at theirs", 1)
        .quietly("ours: unlimber", 1);
    file.play().tells("being limbered").tells("having only just unlimbered");
    assert_eq!(left(&file, &[6]), 30);
}

#[test]
fn hundred_hits_are_three_quarters_a_half_or_a_quarter_of_the_pips() {
    for (range, hits) in [(6.0, 15), (12.0, 10), (24.0, 5)] {
        let file = at_range(HUNDRED, "24 crossbows", 1.87, range, &[]);
        assert_eq!(left(&file, &[vec![5; 4], vec![3; hits - 1], vec![4]].concat()), 37 - hits as u64);
    }
    assert_eq!(left(&at_range(HUNDRED, "crossbows", 1.87, 24.5, &[]), &[]), 36);
}

#[test]
fn hundred_archers_shoot_twice_standing_once_after_half_a_move_and_not_after_more() {
    let file = at_range(HUNDRED, "9 archers", 1.87, 20.0, &[]);
    for (order, dice) in [("continue", 2), ("ours: advance 6", 1), ("ours: advance 6.5", 0)] {
        file.turn(order, "continue", &vec![1; dice]).play();
    }
}

#[test]
fn a_unit_fires_within_45_degrees_of_its_front_and_turns_to_a_target_that_it_is_given() {
    let file =
        |x| table(JUNIOR, &["white Ours, foot at 30 10 facing N", &format!("black Theirs, 1 foot at {x} 13 facing E")]);
    file(36.0).turn("continue", "continue", &[1; 6]).play();
    file(37.0).turn("continue", "continue", &[]).play();
    assert_eq!(file(37.0).turn("ours: fire at theirs", "continue", &[1; 6]).play().place("Ours"), "30 10 NE");
}

#[test]
fn hills_villages_and_orchards_block_sight_and_so_do_troops_unless_the_firer_is_on_a_hill() {
    let gun = |more: &[&str]| at_range(CHARGE, "gun", 1.5, 20.0, more);
    for kind in ["Hill", "Village", "Orchard"] {
        let game = gun(&[&format!("{kind}: 20 12, 40 12, 40 16, 20 16")]).quietly("ours: fire at theirs", 1).play();
        game.tells(&format!("with the {} in the way", kind.to_lowercase()));
    }
    assert_eq!(left(&gun(&["Wall: 20 12, 40 12, 40 13, 20 13"]), &[6, 6]), 33);
    let screen = "white Screen, foot at 30 12 facing N";
    gun(&[screen]).quietly("ours: fire at theirs", 1).play().tells("with the Screen in the way");
    assert_eq!(left(&gun(&[screen, "Hill: 26 1, 34 1, 34 7, 26 7"]), &[6, 6]), 33);
}

#[test]
fn a_unit_that_lines_a_wall_has_cover_and_gives_none() {
    let units = [
        "Wall: 20 19.5, 40 19.5, 40 20.5, 20 20.5",
        "white Ours, 8 foot at 30 20 facing N",
        "black Theirs, 8 foot at 30 23 facing S",
    ];
    let game = table(CHARGE, &units).turn("continue", "continue", &[4; 4]).play();
    assert_eq!([game.strength("Ours"), game.strength("Theirs")], [7, 6]);
}

#[test]
fn losses_come_off_together_and_the_nearest_is_shot_unless_another_is_named() {
    let units = [
        "white Ours, 2 foot at 30 10 facing N",
        "black Near, 2 foot at 29 13 facing S",
        "black Far, 2 foot at 34 15 facing N",
    ];
    let game = table(JUNIOR, &units).turn("continue", "continue", &[6; 4]).play();
    assert_eq!(["Ours", "Near", "Far"].map(|it| game.strength(it)), [0, 0, 2]);
    let game = table(JUNIOR, &units).turn("ours: fire at far", "continue", &[6; 4]).play();
    assert_eq!(["Ours", "Near", "Far"].map(|it| game.strength(it)), [0, 2, 0]);
}

#[test]
fn a_unit_that_is_still_on_its_way_makes_no_complaint_of_its_target() {
    let file =
        at_range(CHARGE, "gun, limbered", 1.5, 30.0, &[]).quietly("ours: advance 15, unlimber, fire at theirs", 1);
    assert_eq!(file.play().events("fired").len(), 0);
}

#[test]
fn a_column_does_not_fire() {
    at_range(JUNIOR, "foot, column", 2.0, 3.0, &[]).quietly("ours: fire at theirs", 1).play().tells("being in column");
}
