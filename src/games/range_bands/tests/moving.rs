use serde_json::json;

use super::*;
use crate::tests::{assert_refused, play};

/// Swords on both sides, so that only the dice under test are thrown.
fn swords(settings: &str, defenders: &str, attackers: &str) -> String {
    let units = [
        format!("white Guard, indian foot, sword @ {defenders}"),
        format!("black Ghazis, pathan foot, sword @ {attackers}"),
    ];
    field(settings, &units.each_ref().map(String::as_str))
}

fn band(file: &str, unit: &str) -> Value {
    placing(file, unit)["band"].clone()
}

#[test]
fn attackers_advance_or_retreat_one_band_or_sit_still() {
    let start = swords("", "left, band 0", "left, band 4");
    for (order, reached) in [("advance", 3), ("retreat", 5), ("hold", 4)] {
        assert_eq!(band(&format!("{start}Ghazis {order} []"), "Ghazis"), reached);
    }
    assert_refused(&format!("{start}retreat\ncontinue\nGhazis retreat"), "band 5 is as far back");
}

#[test]
fn a_standing_order_holds_until_its_band_is_reached_or_it_is_changed() {
    let start = swords("", "left, band 0", "left, band 5");
    let turn = "continue []\ncontinue []\n";
    assert_eq!(band(&format!("{start}Ghazis advance to 3\n{turn}"), "Ghazis"), 3);
    assert_eq!(band(&format!("{start}Ghazis advance to 3\n{turn}{turn}"), "Ghazis"), 3);
    assert_eq!(band(&format!("{start}Ghazis advance\ncontinue\nn hold"), "Ghazis"), 4);
}

#[test]
fn a_unit_obeys_the_command_that_names_it_most_closely() {
    let attackers = [
        "black One1, zulu foot, spear @ left, band 4",
        "black Two, zulu foot, spear @ left, band 4",
        "black Three, zulu foot, spear @ right, band 4",
    ];
    let start = field("", &[&["white Guard, indian foot, sword @ 2 left 3 right, band 0"], &attackers[..]].concat());
    let file = format!("{start}Two retreat, left hold,\nall advance");
    assert_eq!(["One1", "Two", "Three"].map(|unit| band(&file, unit)), [4, 5, 3]);
    assert_refused(&format!("{start}Two retreat, p advance"), "two different orders");
    assert_refused(&format!("{start}centre advance"), "no unit in the centre");
    assert_refused(&format!("{start}Thre advance"), "did you mean \"Three\"");
    assert_refused(&format!("{start}Two advance\nThree advance"), "must end with a comma");
    assert_refused(&format!("{start}Two advance to 5"), "write \"retreat to 5\"");
    assert_refused(&format!("{start}Two advance to 0"), "from 1 to 5");
    assert_refused(&format!("{start}Two fire at Three"), "of your own");
    assert_refused(&format!("{start}continue\nGuard fire at Two"), "only swords");
}

#[test]
fn closing_takes_a_test_and_a_unit_that_fails_stays_where_it_is() {
    let start = swords("", "left, band 0", "left, band 2");
    assert_eq!(band(&format!("{start}Ghazis charge [4]"), "Ghazis"), 1);
    assert_eq!(band(&format!("{start}Ghazis charge [5]"), "Ghazis"), 2);
}

#[test]
fn nobody_passes_an_enemy_but_a_unit_may_retreat_out_of_melee() {
    let start = swords("", "left, band 1", "left, band 2");
    assert_eq!(band(&format!("{start}Ghazis advance []"), "Ghazis"), 2);
    assert_eq!(band(&format!("{start}Ghazis retreat []\ncontinue []"), "Ghazis"), 3);
}

#[test]
fn works_cost_an_extra_turn_at_rifle_range_but_low_works_and_open_zones_do_not() {
    let before = |works| swords(works, "left, band 0", "left, band 2");
    let crossing = format!("{}Ghazis advance []\n", before("Works: left"));
    assert_eq!((band(&crossing, "Ghazis"), placing(&crossing, "Ghazis")["inside"].clone()), (json!(2), json!(true)));
    assert_eq!(band(&format!("{crossing}continue []\ncontinue [1]"), "Ghazis"), 1);
    for works in ["Works: all, low", "Works: centre right"] {
        assert_eq!(band(&format!("{}Ghazis advance [1]", before(works)), "Ghazis"), 1);
    }
}

#[test]
fn a_unit_that_has_penetrated_the_works_shifts_back_a_band_and_need_not_cross_again() {
    let shifted = format!("{}Ghazis shift centre []\n", swords("Works: all", "centre, band 0", "left, band 1"));
    assert_eq!(
        (band(&shifted, "Ghazis"), placing(&shifted, "Ghazis")["zones"].clone()),
        (json!(2), json!({"centre": 5}))
    );
    assert_eq!(band(&format!("{shifted}continue []\nGhazis advance [1]"), "Ghazis"), 1);
}

#[test]
fn one_attacking_unit_a_turn_shifts_and_only_from_a_zone_that_is_wiped_out() {
    let start = |defenders: &str| {
        let guard = format!("white Guard, indian foot, sword @ {defenders}, band 0");
        field(
            "",
            &[
                &guard,
                "black Ghazis, pathan foot, sword @ left, band 3",
                "black Swatis, pathan foot, sword @ left, band 5",
            ],
        )
    };
    assert_refused(&format!("{}Ghazis shift centre", start("1 left 4 centre")), "the left is still held");
    assert_refused(&format!("{}Ghazis shift centre, Swatis shift centre", start("centre")), "only one unit a turn");
    assert_refused(&format!("{}Ghazis shift right", start("centre")), "only to the centre");
    assert_refused(&format!("{}all shift centre", start("centre")), "for one unit");
    assert_eq!(band(&format!("{}Swatis shift centre", start("centre")), "Swatis"), 5);

    let unbidden = format!("{}all advance []", start("centre"));
    assert_eq!(
        ["Ghazis", "Swatis"].map(|unit| placing(&unbidden, unit)["zones"].clone()),
        [json!({"centre": 5}), json!({"left": 5})]
    );
    assert_eq!(["Ghazis", "Swatis"].map(|unit| band(&unbidden, unit)), [4, 4]);
}

#[test]
fn a_shift_ends_at_range_two_of_defenders_who_have_come_forward() {
    assert_eq!(band(&format!("{}Ghazis shift centre []", swords("", "centre, band 2", "left, band 1")), "Ghazis"), 4);
}

#[test]
fn one_defending_figure_a_turn_shifts_out_of_each_zone_into_the_next() {
    let start = swords("", "2 left 1 centre 2 right, band 0", "left, band 5") + "continue\n";
    let all_three =
        format!("{start}Guard shift left to centre, Guard shift centre to left, Guard shift right to centre []");
    assert_eq!(placing(&all_three, "Guard")["zones"], json!({"left": 2, "centre": 2, "right": 1}));
    assert_eq!(placing(&format!("{start}Guard shift left"), "Guard")["zones"], json!({"left": 3, "right": 2}));
    assert_refused(&format!("{start}Guard shift left to centre, Guard shift left to centre"), "only one figure a turn");
    assert_refused(&format!("{start}Guard shift left to right"), "only to the centre");
    assert_refused(&format!("{start}Guard shift centre"), "from the left or right");
    assert_refused(&format!("{start}Guard shift left\ncontinue\nGuard shift centre to left"), "no figure of the Guard");
    assert_refused(
        &format!("{}continue\nGuard shift left", swords("", "centre, band 2", "left, band 2")),
        "no place for a figure",
    );
}

#[test]
fn in_a_square_of_four_the_rear_adjoins_both_wings_and_not_the_front() {
    let start = swords("Zones: 4", "rear, band 0", "left, band 5") + "continue\n";
    for wing in ["left", "right"] {
        assert_eq!(placing(&format!("{start}Guard shift {wing}"), "Guard")["zones"][wing], 1);
    }
    assert_refused(&format!("{start}Guard shift front"), "only to the left or right");
}

#[test]
fn defenders_counterattack_a_band_a_turn_and_close_as_attackers_do() {
    let out = swords("Works: all", "left, band 0", "left, band 3") + "continue\nGuard counterattack []\n";
    assert_eq!(band(&out, "Guard"), 1);
    assert_eq!(band(&format!("{out}continue\ncontinue [5]"), "Guard"), 1);
    assert_eq!(band(&format!("{out}continue\nGuard retreat []"), "Guard"), 0);
    assert_refused(&format!("{out}continue\nGuard retreat\ncontinue\nGuard retreat"), "band 0 is as far back");
}

#[test]
fn a_withdrawing_unit_moves_on_four_but_not_five_and_in_the_rough_on_two_but_not_three() {
    for (rough, face, reached) in
        [("none", 4, -1), ("none", 5, 0), ("all", 2, -1), ("all", 3, 0), ("band -1", 4, -1), ("right band 0", 3, 0)]
    {
        let start = swords(
            &format!("Withdrawal: 2 bands, then stand\nRough: {rough}"),
            "4 left 1 right, band 0",
            "left, band 5",
        );
        assert_eq!(band(&format!("{start}continue\nGuard withdraw [{face}]"), "Guard"), reached, "{rough} {face}");
    }
}

#[test]
fn in_the_last_band_a_rearguard_must_stand_or_may_slip_away() {
    let start =
        |then| swords(&format!("Withdrawal: 2 bands, then {then}"), "left, band -2", "left, band 1") + "advance []\n";
    assert_eq!(band(&start("stand"), "Ghazis"), 0, "the attackers follow");
    assert_refused(&format!("{}Guard retreat", start("stand")), "band -2 is as far back");
    assert_eq!(result(&format!("{}Guard retreat [5]", start("escape"))), None);
    let away = format!("{}Guard retreat [4]", start("escape"));
    assert_eq!((result(&away).unwrap().as_str(), toll(&away, "Guard")), ("white got-away", [0, 0, 0, 5]));
    assert_eq!(casualty_return(&away, "Guard")["escaped"], true);
}

#[test]
fn a_rearguard_wins_if_half_its_figures_get_away_and_not_with_fewer() {
    for (lost, outcome) in [(2, "white got-away"), (3, "black cut-off")] {
        let stragglers = format!("white Stragglers, {lost} of 6 indian foot, sword @ right, band 0");
        let units = [
            "white Guard, 2 indian foot, sword @ left, band -1",
            &stragglers,
            "black Ghazis, pathan foot, sword @ left, band 4",
        ];
        let file = field("Withdrawal: 1 band, then escape", &units) + "continue\nGuard retreat [1 6]";
        assert_eq!(result(&file).unwrap(), outcome);
    }
}

#[test]
fn night_falls_after_the_last_turn_and_the_defenders_have_held() {
    let start = swords("Turns: 2", "left, band 0", "left, band 5");
    assert_eq!(result(&format!("{start}continue; continue; continue")), None);
    assert_eq!(result(&format!("{start}continue; continue; continue; continue")).unwrap(), "white nightfall");
}

#[test]
fn a_side_with_no_choice_is_not_asked() {
    let waiting = |file: &str| {
        let state = play(file).state;
        state.sides_of(state.waiting().iter()).concat()
    };
    let pinned = swords("", "left, band 0", "left, band 5, pinned");
    assert_eq!(waiting(&pinned), "white");
    assert_eq!(waiting(&format!("{pinned}continue [5]")), "white");
    assert_eq!(waiting(&format!("{pinned}continue [4]")), "black");
    assert_eq!(
        waiting(&format!("{RULES}Unit: white Picket, 3 british foot, rifle\nUnit: black uVe, zulu foot, spear")),
        "black"
    );
}

#[test]
fn continue_with_a_number_covers_just_so_many_turns() {
    let start = swords("", "left, band 0", "left, band 5") + "Ghazis advance to 2, continue 2\n";
    assert_eq!(band(&format!("{start}white: continue\nwhite: continue\nblack: hold"), "Ghazis"), 3);
    assert_eq!(result(&format!("{start}continue to end\nblack: continue to end")).unwrap(), "white nightfall");
}
