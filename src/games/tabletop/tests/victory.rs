use super::{CHARGE, HUNDRED, JUNIOR, table};

const GROUND: [&str; 3] = ["Turns: 2", "Village: 20 18, 50 18, 50 30, 20 30", "Objective: village"];
const FAR: &str = "black Theirs, foot at 60 44 facing S";

#[test]
fn whoever_held_the_objective_last_wins_and_if_nobody_ever_did_it_is_a_draw() {
    let file = table(JUNIOR, &[&GROUND[..], &["white Ours, foot at 30 15 facing N", FAR]].concat());
    assert_eq!(file.quietly("continue", 2).play().outcome(), "draw unheld");
    let taken = file.quietly("ours: advance 4", 1);
    assert_eq!(taken.play().tells("White now held the village").outcome(), "");
    assert_eq!(taken.quietly("ours: retire", 1).play().outcome(), "white held");
}

#[test]
fn with_both_in_the_objective_the_stronger_holds_it() {
    let units = ["white Ours, 20 foot at 25 24 facing W", "black Theirs, 21 foot at 45 24 facing E"];
    assert_eq!(table(CHARGE, &[&GROUND[..], &units].concat()).quietly("continue", 2).play().outcome(), "black held");
}

#[test]
fn with_no_objective_the_greater_share_of_an_army_wins() {
    let file = table(
        HUNDRED,
        &["Turns: 1", "white Ours, 5 archers at 30 10 facing N", "black Theirs, pikes at 30 30 facing S"],
    );
    assert_eq!(file.turn("continue", "continue", &[2, 2, 1]).play().outcome(), "white outlasted");
    assert_eq!(file.turn("continue", "continue", &[2, 2, 6]).play().outcome(), "draw level");
}

#[test]
fn a_side_with_no_unit_left_loses_at_once_but_not_while_it_has_a_reserve() {
    let units = [
        "white Ours, 1 foot at 30 10 facing N",
        "black Theirs, 1 foot at 30 14 facing S",
        "black Late, foot at 9 46 facing S, turn 9",
    ];
    let outcome = |units, faces: &[u16]| table(JUNIOR, units).turn("continue", "continue", faces).play().outcome();
    assert_eq!(
        [outcome(&units[..2], &[6, 1]), outcome(&units[..2], &[6, 6]), outcome(&units, &[6, 1])],
        ["white swept", "draw ruin", ""]
    );
}

#[test]
fn the_scenario_says_who_moves_first() {
    table(CHARGE, &["First: black"]).refuses("white: continue", "it is Black's turn");
}

#[test]
fn of_several_objectives_the_points_decide_and_a_margin_may_be_asked() {
    let places = ["Turns: 1", "Village: 20 10, 40 10, 40 20, 20 20", "Hill: 50 40, 70 40, 70 47, 50 47"];
    let outcome = |terms: &[&str]| {
        let lines = [&places[..], terms, &["white Ours, foot at 30 15 facing N", FAR]].concat();
        table(JUNIOR, &lines).quietly("continue", 1).play().outcome()
    };
    assert_eq!(outcome(&["Objective: village 3, hill"]), "white outscored");
    assert_eq!(outcome(&["Objective: village", "Objective: the hill, worth 2 points"]), "black outscored");
    assert_eq!(outcome(&["Objective: village, hill"]), "draw level");
    assert_eq!(outcome(&["Objective: village 3, hill", "Margin: white 2"]), "white outscored");
    assert_eq!(outcome(&["Objective: village 3, hill", "Margin: white 3"]), "black denied");
    assert_eq!(outcome(&["Objective: village 3, hill", "Margin: 3"]), "draw narrow");
    assert_eq!(outcome(&["Margin: black 10%"]), "white denied");
}
