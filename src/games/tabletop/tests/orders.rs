use super::{CHARGE, HUNDRED, JUNIOR, table};
use crate::engine::StepLog;
use crate::rules::{Detail, Seat};

#[test]
fn an_unknown_name_refuses_the_whole_order_and_the_nearest_is_suggested() {
    let file = table(CHARGE, &[]);
    file.refuses("Gun: unlimber, Kempstns: advance to village", r#"did you mean "Kempstons"?"#);
    file.refuses("Kempstons: advance to vilage", r#"did you mean "village"?"#);
    file.refuses("Gun: fire at Navare", r#"did you mean "Navarre"?"#);
    file.refuses("Gun: fire at Prussians", "choose from Navarre, Bourbon, Saillant and Cannon");
    let refused = file.play().0.state.check_order(Seat(0), "gun: hold. kempstns: advance to vilage").err().unwrap();
    assert_eq!(refused.nearest, ["kempstons: advance to village"]);
}

#[test]
fn an_order_that_could_never_be_obeyed_is_refused_with_its_reason() {
    for (rules, order, words) in [
        (CHARGE, "Navarre: hold", "is an enemy unit"),
        (CHARGE, "Kempstons: charge Essendales", "is one of your own"),
        (CHARGE, "Kempstons: charge village", "is a place"),
        (CHARGE, "Kempstons: join Navarre", "only a friend"),
        (CHARGE, "Kempstons: advance to Kempstons", "the unit that has this order"),
        (CHARGE, "Kempstons: advance to hill", "could be ridge, knoll or heights"),
        (CHARGE, "Kempstons: limber", "it can be in line, square or column"),
        (CHARGE, "Gun: charge Navarre", "cannot charge"),
        (
            CHARGE,
            "Gun: advance 1, advance 1, advance 1, advance 1, advance 1, advance 1, advance 1, advance 1, limber",
            "can remember 8",
        ),
        (JUNIOR, "Gun: unlimber, limber", "only one formation"),
        (JUNIOR, "Smith: charge Cannon", "a general"),
        (JUNIOR, "Gun: fire at Forgeron", "a general"),
        (HUNDRED, "white: Knights: fire at Pikes", "nothing to shoot with"),
    ] {
        table(rules, &[]).refuses(order, words);
    }
}

#[test]
fn a_kind_stands_for_the_only_unit_of_it_and_the_record_has_the_name() {
    let state = table(HUNDRED, &[]).play().0.state;
    assert_eq!(state.spell(Seat(1), "Knights: charge the knights").unwrap(), "chivalry: charge knights");
    assert_eq!(state.spell(Seat(0), "Knights: charge the knights").unwrap(), "knights: charge chivalry");
}

#[test]
fn a_place_may_be_called_by_its_name_and_its_kind_together() {
    let file = table(CHARGE, &[]);
    let spelt = file.play().0.state.spell(Seat(0), "Gun: go to Sawmill Village, go to Ridge Hill, go to Mill Village");
    assert_eq!(spelt.unwrap(), "gun: advance to village, advance to ridge, advance to mill");
    file.refuses("Gun: go to Frm Village", r#"did you mean "farm"?"#);
}

#[test]
fn all_is_every_unit_that_is_not_named_and_each_takes_what_it_can() {
    let game = table(CHARGE, &[]).quietly("all: form line, unlimber. kempstons: advance 10", 1).play();
    let formations = ["Essendales", "Gun", "Kempstons"].map(|it| game.unit(it)["formation"].clone());
    assert_eq!(formations, ["line", "unlimbered", "column"]);
}

#[test]
fn a_sealed_order_shows_in_its_own_sides_view_and_in_no_other() {
    let mut state = table(HUNDRED, &[]).quietly("spears: advance 30", 1).play().0.state;
    let seen = |state: &crate::engine::GameState| {
        [None, Some(Seat(1))]
            .map(|seat| (state.judged().unwrap().view(seat).facts, state.judged().unwrap().view(seat).sketch.draw()))
    };
    let before = (
        seen(&state),
        state.fields(),
        state.judged().unwrap().threatened(Seat(1)),
        state.judged().unwrap().legal(Seat(1)),
    );
    assert!(!before.0.iter().any(|(facts, _)| facts.to_string().contains("advance")));
    state.seal(Seat(0), &mut StepLog::new(Detail::Nothing)).unwrap();
    let own = state.judged().unwrap().view_with_sealed(Seat(0), "knights: flank pikes").facts;
    assert_eq!(
        [&own["forces"]["white"][0]["orders"], &own["forces"]["white"][1]["orders"]],
        ["flank pikes", "advance 18"]
    );
    assert!(
        before
            == (
                seen(&state),
                state.fields(),
                state.judged().unwrap().threatened(Seat(1)),
                state.judged().unwrap().legal(Seat(1))
            )
    );
}

#[test]
fn a_unit_that_is_in_column_already_loses_nothing_by_advancing_in_column() {
    let place = |order| table(CHARGE, &[]).quietly(order, 1).play().place("Kempstons");
    assert_eq!(place("kempstons: advance 10 in column"), "44 15 N");
    assert_eq!(place("kempstons: advance 10 in line"), "44 7 N");
}

#[test]
fn a_unit_that_is_told_to_continue_is_left_out_of_all() {
    let file = table(CHARGE, &[]).quietly("gun: advance 20", 1).quietly("all: advance 3. gun: continue", 1);
    assert_eq!(["Gun", "Kempstons"].map(|it| file.play().place(it)), ["56 25 N", "44 8 N"]);
}
