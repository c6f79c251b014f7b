use super::{CHARGE, File, HUNDRED, JUNIOR, table};

/// With an enemy far out of the way.
fn alone(rules: &str, lines: &[&str]) -> File {
    let far = if rules == HUNDRED { "black Far, pikes at 66 46 facing N" } else { "black Far, foot at 66 46 facing N" };
    table(rules, &[lines, &[far]].concat())
}

#[test]
fn each_kind_of_troops_has_its_pace() {
    for (rules, troops, pace) in [
        (JUNIOR, "foot, line", 6),
        (JUNIOR, "foot, column", 12),
        (JUNIOR, "light", 6),
        (JUNIOR, "gun", 12),
        (CHARGE, "foot, line", 4),
        (CHARGE, "foot, column", 10),
        (CHARGE, "gun, limbered", 10),
        (CHARGE, "gun, unlimbered", 4),
        (HUNDRED, "knights", 12),
        (HUNDRED, "spears", 12),
        (HUNDRED, "crossbows", 15),
    ] {
        let file = alone(rules, &[&format!("white Ours, {troops} at 10 5 facing N")]);
        assert_eq!(
            file.quietly("ours: advance north", 1).play().place("Ours"),
            format!("10 {} N", 5 + pace),
            "{troops}"
        );
    }
}

#[test]
fn terrain_halves_the_pace_from_where_it_begins() {
    let file = alone(CHARGE, &["Village: 0 12, 20 12, 20 30, 0 30", "white Ours, foot at 10 10 facing N"]);
    assert_eq!(
        [1, 2].map(|turns| file.quietly("ours: advance 20", turns).play().place("Ours")),
        ["10 13 N", "10 15 N"]
    );
    file.quietly("ours: advance 20", 1).play().tells("moved 3 inches, slowed by the village");
}

#[test]
fn an_order_stands_until_it_is_done_and_the_rest_of_the_move_goes_to_the_next() {
    let file = alone(CHARGE, &["Hill: 6 15, 14 15, 14 25, 6 25", "white Ours, foot, column at 10 4 facing N"]);
    let game = |turns| file.quietly("ours: advance to hill, form line", turns).play();
    assert_eq!([1, 2, 3, 4].map(|turns| game(turns).place("Ours")), ["10 14 N", "10 20 N", "10 20 N", "10 20 N"]);
    assert_eq!([2, 3].map(|turns| game(turns).unit("Ours")["frontage"].clone()), [2, 9]);
    game(2).tells("the Ours reached the hill");
    let halted = file.quietly("ours: advance to hill", 1).quietly("ours: hold", 1);
    assert_eq!(halted.play().place("Ours"), "10 14 N");
    let aimed = file.quietly("ours: advance to hill", 1).quietly("ours: hold fire", 1);
    assert_eq!(aimed.play().place("Ours"), "10 20 N");
}

#[test]
fn a_wheel_costs_a_line_a_quarter_of_its_move_and_a_column_nothing() {
    let place = |formation, order| {
        alone(JUNIOR, &[&format!("white Ours, foot, {formation} at 20 20 facing N")])
            .quietly(order, 1)
            .play()
            .place("Ours")
    };
    assert_eq!(place("line", "ours: wheel right 90, advance 20"), "23 20 E");
    assert_eq!(place("line", "ours: about face, advance 20"), "20 15.5 S");
    assert_eq!(place("line", "ours: wheel left"), "20 20 NW");
    assert_eq!(place("line", "ours: face far"), "20 20 NE");
    assert_eq!(place("column", "ours: advance west"), "8 20 W");
}

#[test]
fn a_change_of_formation_costs_half_a_move_and_retiring_goes_at_half_pace() {
    let file = alone(JUNIOR, &["white Ours, foot at 20 20 facing N"]);
    assert_eq!(file.quietly("ours: form column, advance 20", 1).play().place("Ours"), "20 26 N");
    assert_eq!(file.quietly("ours: retire", 2).play().place("Ours"), "20 17 N");
}

#[test]
fn a_unit_finds_its_way_round_a_friend_and_round_slow_ground() {
    let units = ["white Ours, foot, column at 20 6 facing N", "white Screen, foot at 21 12 facing N"];
    let game = alone(JUNIOR, &units).quietly("ours: advance 12", 2).play();
    assert_eq!((game.place("Ours"), game.place("Screen")), ("20 18 N".into(), "21 12 N".into()));
    let ground = ["Orchard: 18 8, 22 8, 22 24, 18 24", "Hill: 18 26, 22 26, 22 30, 18 30", units[0]];
    // Straight through would take more than three moves.
    assert_eq!(alone(JUNIOR, &ground).quietly("ours: advance to hill", 3).play().place("Ours"), "20 28 N");
}

#[test]
fn those_in_front_move_first_and_several_can_share_a_place() {
    let units = ["white Rear, foot, column at 20 4 facing N", "white Van, foot, column at 20 8 facing N"];
    let file = alone(JUNIOR, &[&["Village: 13 25, 27 25, 27 35, 13 35"], &units[..]].concat());
    let game = file.quietly("all: advance to village", 1).play();
    assert_eq!([game.place("Rear"), game.place("Van")], ["20 16 N", "20 20 N"]);
    let game = file.quietly("all: advance to village", 3).play();
    assert_eq!(["Rear", "Van"].map(|it| game.unit(it)["ground"]["name"].clone()), ["village", "village"]);
}

#[test]
fn what_can_be_only_partly_obeyed_is_carried_as_far_as_it_can_be_and_the_report_says_why() {
    let edge = alone(JUNIOR, &["white Ours, foot at 20 44 facing N"]).quietly("ours: advance 6", 1).play();
    assert_eq!(edge.tells("moved 3.5 inches, but halted at the edge of the table").place("Ours"), "20 47.5 N");

    let units = ["white Ours, spears at 20 20 facing N", "black Theirs, pikes at 20 28 facing S"];
    let enemy = table(HUNDRED, &units).quietly("ours: advance 12", 1).play();
    assert_eq!(enemy.tells("but found the Theirs in the way").place("Ours"), "20 24.74 N");

    let lane = [
        "white Ours, foot, column at 20 20 facing N",
        "white Fence, 99 foot, column at 17 20 facing N",
        "white Hedge, 99 foot, column at 23 20 facing N",
    ];
    alone(CHARGE, &lane).quietly("ours: form line", 1).play().tells("The Ours had no room to form line");

    let late = ["white Ours, foot at 20 20 facing N", "black Late, foot at 20 46 facing S, turn 5"];
    alone(JUNIOR, &late).quietly("ours: charge late", 1).play().tells("had to wait for the Late, not yet on the table");
}

#[test]
fn a_line_shuffles_to_find_room_to_form() {
    let game = alone(CHARGE, &["white Ours, foot, column at 2 20 facing N"]).quietly("ours: form line", 1).play();
    assert_eq!((game.place("Ours"), game.unit("Ours")["formation"].as_str()), ("4.5 20 N".into(), Some("line")));
}

#[test]
fn an_advance_on_the_enemy_halts_when_it_can_shoot() {
    let units = ["white Ours, foot at 20 10 facing N", "black Theirs, foot at 20 21 facing N"];
    let game = table(JUNIOR, &units).turn("ours: advance", "continue", &[1; 6]).play();
    assert_eq!(game.tells("range 6.0").place("Ours"), "20 14 N");
}

#[test]
fn in_a_simultaneous_move_both_stop_where_they_meet_and_the_faster_has_gone_further() {
    let units = ["white Ours, spears at 20 10 facing N", "black Theirs, crossbows at 20 30 facing S"];
    let game = table(HUNDRED, &units).turn("ours: advance 12", "theirs: advance 15", &[]).play();
    assert_eq!([game.place("Ours"), game.place("Theirs")], ["20 17.5 N", "20 20.75 S"]);
    game.tells("found the Theirs in the way").tells("found the Ours in the way");
}

#[test]
fn a_general_joins_a_unit_goes_with_it_and_can_leave_it() {
    let file = alone(JUNIOR, &["white Ours, foot at 20 10 facing N", "white Smith, general at 28 10 facing N"]);
    let joined = file.quietly("smith: join ours", 1).quietly("all: advance 6", 1);
    assert_eq!(
        (joined.play().place("Smith"), joined.play().unit("Smith")["with"].as_str()),
        ("20 16 N".into(), Some("Ours"))
    );
    let parted = joined.quietly("smith: advance west 12. ours: advance 6", 1).play();
    assert_eq!((parted.place("Smith"), parted.unit("Smith")["with"].as_str()), ("8 16 W".into(), None));
}

#[test]
fn a_reserve_can_be_given_orders_and_waits_if_its_place_is_taken() {
    let units = ["white Early, 90 foot, column at 20 6 facing N", "white Late, foot at 20 6 facing N, turn 2"];
    let file = alone(CHARGE, &units).quietly("late: advance 4", 1);
    file.play().tells("The Late had no room to come on");
    assert_eq!(file.quietly("early: advance 20", 2).play().place("Late"), "20 10 N");
}
