use super::*;

/// Attackers who do not shoot back, and need no leader die.
fn target(place: &str) -> String {
    format!("black Foe, 9 pathan foot, sword, no leader @ {place}")
}

/// Both sides hold for a turn, with these faces.
fn turn(settings: &str, units: &[&str], faces: &str) -> String {
    format!("{}continue []\ncontinue [{faces}]\n", field(settings, units))
}

#[test]
fn each_weapon_fires_to_its_last_band_and_not_the_next() {
    for (firer, dice, reach) in [
        ("british foot, rifle", 2, 2),
        ("indian horse, carbine", 2, 2),
        ("pathan foot, jezail", 2, 2),
        ("zulu foot, rifle", 2, 2),
        ("british gun, machine-gun", 6, 3),
        ("british gun, cannon", 6, 4),
    ] {
        let firer = format!("white Firer, 1 {firer} @ left, band 0");
        let at = |band, faces: &str| left(&turn("", &[&firer, &target(&format!("left, band {band}"))], faces), "Foe");
        for band in 2..=reach {
            assert_eq!(at(band, &format!("1 {}", misses(dice - 1))), 8, "{firer} at {band}");
        }
        assert_eq!(at(reach + 1, ""), 9, "{firer}");
    }
}

#[test]
fn spears_are_thrown_only_at_melee_range_where_rifles_and_guns_also_fire() {
    let lone = |band| format!("black Foe, 1 pathan foot, sword @ left, band {band}");
    let spears = "white Firer, 1 zulu foot, spear @ left, band 0";
    assert_eq!(left(&turn("", &[spears, &lone(2)], ""), "Foe"), 1);
    for (firer, faces) in [
        (spears, "4 20"),
        ("white Firer, 1 boer foot, rifle @ left, band 0", "6 20"),
        ("white Firer, boer gun, cannon @ left, band 0", "6 20 20 20 20 20"),
    ] {
        assert_eq!(result(&turn("", &[firer, &lone(1)], faces)).unwrap(), "white repulsed");
    }
}

#[test]
fn every_cell_of_the_fire_table_hits_at_its_number_and_not_one_over() {
    for (firer, range, row) in [
        ("british foot, rifle", 2, [8, 6, 4, 4]),
        ("boer foot, rifle", 2, [8, 6, 4, 4]),
        ("british horse, carbine", 2, [6, 4, 4, 2]),
        ("indian foot, rifle", 2, [6, 4, 4, 2]),
        ("egyptian foot, rifle", 2, [6, 4, 4, 2]),
        ("pathan foot, jezail", 2, [6, 4, 2, 2]),
        ("dervish foot, rifle", 2, [4, 4, 2, 2]),
        ("zulu foot, spear", 1, [4, 4, 2, 2]),
        ("british gun, machine-gun", 2, [8, 6, 6, 4]),
        ("british gun, machine-gun", 3, [6, 6, 4, 4]),
        ("british gun, cannon", 2, [8, 6, 4, 4]),
        ("british gun, cannon", 3, [6, 4, 4, 2]),
        ("british gun, cannon", 4, [6, 4, 4, 2]),
    ] {
        let units = [
            "white Mark, 1 indian foot, sword @ left, band 0",
            &format!("black Firer, 1 {firer} @ left, band {range}"),
        ];
        let rest = misses(if firer.contains("gun") { 5 } else { 1 });
        for (cover, number) in ["Formation: square", "", "Rough: band 0", "Works: all"].into_iter().zip(row) {
            assert_eq!(
                result(&turn(cover, &units, &format!("{number} {rest}"))).unwrap(),
                "black carried",
                "{firer} {cover}"
            );
            let melee = if range == 1 { "1 6" } else { "" };
            assert_eq!(
                left(&turn(cover, &units, &format!("{} {rest}{melee}", number + 1)), "Mark"),
                1,
                "{firer} {cover}"
            );
        }
    }
}

#[test]
fn cover_is_walls_before_prone_before_massed() {
    let cannon = "black Gun, british gun, cannon @ left, band 3";
    let hit = |settings, mark: &str, face, sequel| {
        let mark = format!("white Mark, 9 indian foot, sword, no leader{mark}");
        left(&turn(settings, &[&mark, cannon], &format!("{face} {}{sequel}", misses(5))), "Mark") == 8
    };
    assert!(hit("", ", close order @ left, band 0", 6, ""));
    assert!(!hit("", ", close order @ left, band 0, pinned", 5, "1"));
    assert!(!hit("Rough: left\nFormation: square", " @ left, band 0", 5, ""));
    assert!(!hit("Rough: all\nWorks: left", " @ left, band 0", 3, ""));
    assert!(hit("Works: right", " @ left, band 0", 4, ""));
    assert!(hit("Works: all", " @ left, band 1", 6, ""), "out of the works, and at range 2");
    assert!(!hit("Formation: square", " @ left, band 1", 7, ""), "out of the square");
}

#[test]
fn every_odd_hit_removes_a_figure_and_half_of_those_are_dead() {
    let units = [
        "white Buffs, british foot, rifle @ left, band 0",
        "black Foe, 20 pathan foot, sword, no leader @ left, band 2",
    ];
    for (hits, dead, wounded) in [(0, 0, 0), (1, 1, 0), (2, 1, 0), (3, 1, 1), (4, 1, 1), (5, 2, 1), (10, 3, 2)] {
        let pinned = if dead + wounded > 1 { "1" } else { "" };
        let file = turn("", &units, &format!("{}{}{pinned}", "1 ".repeat(hits), misses(10 - hits)));
        assert_eq!(toll(&file, "Foe"), [dead, wounded, 0, 20 - dead - wounded], "{hits} hits");
    }
}

#[test]
fn hits_are_counted_by_volley_and_fall_only_in_the_firers_zone() {
    let two = [
        "white Aa, 1 boer foot, rifle @ left, band 0",
        "white Bb, 1 boer foot, rifle @ left, band 0",
        &target("left, band 2"),
    ];
    assert_eq!(left(&turn("", &two, "1 20  1 20  1"), "Foe"), 7);
    let split = [
        "white Guard, indian foot, sword, no leader @ 1 left 4 right, band 0",
        "black Boers, 2 boer foot, rifle @ left, band 2",
    ];
    assert_eq!(left(&turn("", &split, "1 1 1 1"), "Guard"), 4);
    assert_eq!(
        left(&turn("", &["white Buffs, british foot, rifle @ centre, band 0", &target("left, band 2")], ""), "Foe"),
        9
    );
}

#[test]
fn each_gun_of_a_larger_battery_throws_six_dice() {
    let units = ["white Battery, british guns, cannon @ left, band 0", &target("left, band 4")];
    assert_eq!(left(&turn("Scale: 10", &units, &format!("{}4", misses(11))), "Foe"), 8);
}

#[test]
fn defenders_shoot_first_unless_the_cards_say_otherwise() {
    let units = ["white Aa, 1 boer foot, rifle @ left, band 0", "black Bb, 1 boer foot, rifle @ left, band 2"];
    assert_eq!(result(&turn("", &units, "1 1")).unwrap(), "white repulsed");
    assert_eq!(result(&turn("", &units, "20 20  1 1")).unwrap(), "black carried");
    assert_eq!(result(&turn("Sequence: cards", &units, "1  1 1")).unwrap(), "white repulsed");
    assert_eq!(result(&turn("Sequence: cards", &units, "2  1 1")).unwrap(), "black carried");
    assert_eq!(result(&turn("Sequence: cards", &units, "2  20 20  1 1")).unwrap(), "white repulsed");
}

#[test]
fn a_casualty_card_kills_on_one_suit_in_four() {
    let units = ["white Aa, 1 boer foot, rifle @ left, band 0", &target("left, band 2")];
    assert_eq!(toll(&turn("Casualties: cards", &units, "1 20 1"), "Foe"), [1, 0, 0, 8]);
    assert_eq!(toll(&turn("Casualties: cards", &units, "1 20 2"), "Foe"), [0, 1, 0, 8]);
}

#[test]
fn a_friend_between_and_in_the_same_zone_blocks_all_fire() {
    let fires = |friend: &str, faces| {
        let units = [
            "white Mark, 9 indian foot, sword, no leader @ left, band 0",
            "black Gun, british gun, cannon @ left, band 3",
            &target(friend),
        ];
        left(&turn("", &units, faces), "Mark") == 8
    };
    assert!(!fires("left, band 2", ""));
    for clear in ["left, band 3", "left, band 4", "centre, band 2"] {
        assert!(fires(clear, "1 20 20 20 20 20"), "{clear}");
    }
    let sortie = [
        "white Gun, british gun, cannon @ left, band 0",
        "white Guard, indian foot, sword @ left, band 1",
        &target("left, band 4"),
    ];
    assert_eq!(left(&turn("", &sortie, ""), "Foe"), 9);
}

#[test]
fn a_unit_shoots_at_the_nearest_and_strongest_unless_it_is_given_a_target_in_range() {
    let units = [
        "white Gatling, british gun, machine-gun @ left, band 0",
        "black Few, 4 pathan foot, sword, no leader @ left, band 2",
        &target("left, band 2"),
        "black Far, 12 pathan foot, sword, no leader @ left, band 3",
        "black Beyond, pathan foot, sword, no leader @ left, band 4",
    ];
    let after = |order| {
        let file = format!("{}continue\n{order} [1 {}]", field("", &units), misses(5));
        ["Few", "Foe", "Far"].map(|unit| left(&file, unit))
    };
    assert_eq!(after("continue"), [4, 8, 12]);
    assert_eq!(after("Gatling fire at Far"), [4, 9, 11]);
    assert_eq!(after("Gatling fire at Beyond"), [4, 8, 12]);
}

#[test]
fn two_figures_lost_to_fire_in_a_turn_pin_a_unit_and_one_does_not() {
    let units = ["white Gatling, british gun, machine-gun @ left, band 0", &target("left, band 3")];
    let one = turn("", &units, &format!("1 1 {}", misses(4)));
    assert_eq!(
        placing(&format!("{one}continue\ncontinue [1 {}]", misses(5)), "Foe")["pinned"],
        false,
        "nor one in each of two turns"
    );

    let two = |test| turn("", &units, &format!("1 1 1 {}{test}", misses(3)));
    assert_eq!(placing(&format!("{}Foe advance", two(3)), "Foe")["band"], 2);
    assert_eq!(placing(&format!("{}Foe retreat", two(4)), "Foe")["band"], 4);
    let held = format!("{}Foe advance\n", two(4));
    assert_eq!(placing(&held, "Foe")["band"], 3);
    for (test, band) in [(4, 3), (3, 2)] {
        assert_eq!(placing(&format!("{held}continue [{}{test}]\ncontinue", misses(6)), "Foe")["band"], band);
    }
}

#[test]
fn a_die_of_as_many_sides_as_the_unit_had_figures_takes_the_leader_on_a_one() {
    let units = ["white Aa, 1 boer foot, rifle @ left, band 0", "black uVe, zulu foot, spear @ left, band 2"];
    let shot = |face| turn("", &units, &format!("1 20 {face}"));
    assert_eq!([1, 2, 5].map(|face| casualty_return(&shot(face), "uVe")["leader"].clone()), [false, true, true]);
    crate::tests::assert_refused(&shot(6), "a die of 5 sides has no face 6");
    assert_eq!(placing(&format!("{}uVe charge [5]", shot(2)), "uVe")["band"], 1);
    assert_eq!(placing(&format!("{}uVe charge [5]", shot(1)), "uVe")["band"], 2, "one harder with no leader");
}

/// One figure against one, already in melee; the attacker's face comes first.
fn duel(settings: &str, attacker: &str, defender: &str, faces: &str) -> String {
    let units = [format!("white Def, 1 {defender} @ left, band 0"), format!("black Att, 1 {attacker} @ left, band 1")];
    turn(settings, &units.each_ref().map(String::as_str), faces)
}

const PLAIN: &str = "indian foot, sword, no leader";

#[test]
fn the_loser_of_a_pair_is_killed_on_one_wounded_on_two_and_runs_on_more() {
    for (face, fate) in [(1, [1, 0, 0, 0]), (2, [0, 1, 0, 0]), (3, [0, 0, 1, 0]), (5, [0, 0, 1, 0])] {
        assert_eq!(toll(&duel("", PLAIN, PLAIN, &format!("6 {face}")), "Def"), fate);
        assert_eq!(toll(&duel("", PLAIN, PLAIN, &format!("{face} 6")), "Att"), fate);
    }
    assert_eq!(toll(&duel("", PLAIN, "british foot, sword", "6 1"), "Def"), [1, 0, 0, 0], "by his natural face");
    assert_eq!(toll(&duel("", PLAIN, "british foot, sword", "6 6"), "Att"), [0, 0, 1, 0]);
}

#[test]
fn a_leader_being_british_and_horse_against_foot_are_each_worth_one() {
    for better in ["indian foot, sword", "british foot, sword, no leader", "indian horse, sword, no leader"] {
        assert_eq!(left(&duel("", better, PLAIN, "3 3"), "Att"), 1, "{better}");
        assert_eq!(left(&duel("", better, PLAIN, "3 4  3 5"), "Att"), 0, "{better}");
        assert_eq!(left(&duel("", PLAIN, better, "4 3  3 3"), "Def"), 1, "{better}");
    }
    let horse = "indian horse, sword, no leader";
    assert_eq!(left(&duel("", horse, horse, "3 3  4 3"), "Att"), 1);
    assert_eq!(left(&duel("", "british horse, sword", PLAIN, "1 4  1 3"), "Att"), 1, "and they add up");
}

#[test]
fn works_are_worth_one_and_the_tie_and_other_ties_are_thrown_again() {
    assert_eq!(left(&duel("Works: all", PLAIN, PLAIN, "4 3"), "Def"), 1);
    assert_eq!(left(&duel("Works: all", PLAIN, PLAIN, "5 3"), "Def"), 0);
    assert_eq!(left(&duel("", PLAIN, PLAIN, &format!("{}4 3", "3 3 ".repeat(9))), "Def"), 0);
    assert_eq!(left(&duel("", PLAIN, PLAIN, &"3 3 ".repeat(10)), "Def"), 1, "the tenth goes to the defender");
}

#[test]
fn zulus_and_dervishes_have_one_more_only_in_the_turn_that_they_charge() {
    let charge = |troops, faces| {
        let units = [
            &format!("white Def, 1 {PLAIN} @ left, band 0"),
            &*format!("black Att, 1 {troops} foot, sword, no leader @ left, band 2"),
        ];
        left(&format!("{}Att charge [1]\ncontinue [1 {faces}]", field("", &units)), "Att")
    };
    assert_eq!([charge("zulu", "3 3"), charge("dervish", "3 3"), charge("pathan", "3 3  3 4")], [1, 1, 0]);
    assert_eq!(left(&duel("", "zulu foot, sword, no leader", PLAIN, "3 3  3 4"), "Att"), 0);
}

#[test]
fn an_ambush_at_melee_range_is_a_charge_that_needs_no_test() {
    let file = format!(
        "{RULES}Start: 1\nWorks: all\nUnit: white Def, 1 {PLAIN}\nUnit: black Att, 1 zulu foot, sword, no leader\n\
        deploy\ndeploy []\nhold [1  4 3]"
    );
    assert_eq!(result(&file).unwrap(), "black carried");
}

#[test]
fn only_figures_in_one_zone_at_melee_range_fight_and_spare_ones_meet_the_winners() {
    let units = [
        &format!("white Def, 9 {PLAIN} @ 2 left 7 right, band 0"),
        &*format!("black Att, 3 {PLAIN} @ left, band 1"),
        &format!("black Behind, {PLAIN} @ left, band 2"),
    ];
    let file = turn("", &units, "1 6  6 2  6 3  1");
    assert_eq!(
        [toll(&file, "Def"), toll(&file, "Att"), toll(&file, "Behind")],
        [[0, 1, 1, 7], [1, 0, 0, 2], [0, 0, 0, 5]]
    );
    assert_eq!(left(&turn("", &units, "6 1  6 1  1"), "Def"), 7, "the third has nobody to fight");
}

/// Two figures charge two of a large unit, which has the rest of its figures elsewhere.
fn charged(troops: &str, faces: &str) -> String {
    let units = [
        &format!("white Def, 9 {troops} foot, sword @ 2 left 7 right, band 0"),
        &*format!("black Att, 2 {PLAIN} @ left, band 2"),
    ];
    format!("{}Att charge [1]\ncontinue [{faces}]", field("", &units))
}

#[test]
fn the_unit_reached_tests_shaken_if_it_fails_to_stand_or_loses_more() {
    // One pair each way, the leader's die, and the attacker's test at half strength.
    let even = "6 1 9  1 6  1";
    assert_eq!(left(&charged("indian", &format!("4  {even}")), "Def"), 8);
    assert_eq!(left(&charged("indian", &format!("5  {even}  4")), "Def"), 8);
    assert_eq!(toll(&charged("indian", &format!("5  {even}  5")), "Def"), [1, 0, 8, 0]);
    let beaten = "6 1 9  6 1 8";
    assert_eq!(left(&charged("indian", &format!("4  {beaten}  4")), "Def"), 7);
    assert_eq!(left(&charged("indian", &format!("4  {beaten}  5")), "Def"), 0);
    assert_eq!(left(&charged("indian", &format!("5  {beaten}  4")), "Def"), 7, "once for both causes");
}

#[test]
fn the_side_that_began_the_melee_is_not_shaken_by_losing_it() {
    let units = [&format!("white Def, 3 {PLAIN} @ left, band 0"), &*format!("black Att, 3 {PLAIN} @ left, band 2")];
    let beaten_attack = format!("{}Att charge [1]\ncontinue [1  1 6  1 6  6 1  1]", field("", &units));
    assert_eq!(left(&beaten_attack, "Att"), 1);
    let counterattack = format!("{}continue\nDef charge [1  1  1 6  1 6  6 1  4]", field("", &units));
    assert_eq!(toll(&counterattack, "Att"), [2, 0, 1, 0]);
}

#[test]
fn critical_tests_begin_at_half_strength_and_come_every_turn() {
    let guard = "white Guard, indian foot, sword @ left, band 0";
    let worn = |strength, faces| turn("", &[guard, &format!("black Foe, {strength}, sword @ left, band 4")], faces);
    for just_over in ["3 of 5 zulu foot", "2 of 3 zulu horse", "4 of 6 zulu foot", "1 zulu gun"] {
        assert_eq!(toll(&worn(just_over, ""), "Foe")[2], 0);
    }
    for (half, figures) in [("2 of 5 zulu foot", 2), ("1 of 3 zulu horse", 1), ("3 of 6 zulu foot", 3)] {
        assert_eq!(toll(&worn(half, "3"), "Foe"), [0, 0, 0, figures]);
        assert_eq!(toll(&format!("{}continue\ncontinue [4]", worn(half, "3")), "Foe"), [0, 0, figures, 0]);
    }
}

#[test]
fn every_cell_of_the_morale_table_passes_at_its_number_and_not_one_over() {
    let guard = "white Guard, indian foot, sword @ left, band 0";
    for (kinds, [close, stand, shaken, pinned, critical]) in [
        (&["british"][..], [5, 5, 5, 5, 4]),
        (&["zulu", "dervish"], [5, 4, 4, 4, 3]),
        (&["indian", "pathan"], [4, 4, 4, 4, 3]),
        (&["egyptian", "boer"], [3, 3, 4, 3, 2]),
    ] {
        for (troops, over) in kinds.iter().flat_map(|troops| [(troops, 0), (troops, 1)]) {
            let foe = |figures, place| format!("black Foe, {figures} {troops} foot, sword @ left, {place}");
            let closing = format!("{}Foe charge [{}]", field("", &[guard, &foe("5", "band 2")]), close + over);
            let rising = turn("", &[guard, &foe("5", "band 3, pinned")], &(pinned + over).to_string());
            let halved = turn("", &[guard, &foe("2 of 5", "band 3")], &(critical + over).to_string());
            let standing = charged(troops, &format!("{}  6 1 9  1 6  1  {}", stand + over, "6".repeat(over)));
            let beaten = charged(troops, &format!("1  6 1 9  6 1 8  {}", shaken + over));
            let failed = [
                placing(&closing, "Foe")["band"] == 2,
                left(&standing, "Def") == 0,
                left(&beaten, "Def") == 0,
                placing(&rising, "Foe")["pinned"] == true,
                left(&halved, "Foe") == 0,
            ];
            assert_eq!(failed, [over == 1; 5], "{troops}");
        }
    }
}

#[test]
fn nobody_runs_from_an_enemy_who_has_gone() {
    let units =
        ["white Def, 2 of 5 boer foot, sword @ left, band 0", "black Att, 2 of 5 boer foot, sword @ left, band 3"];
    assert_eq!(result(&turn("", &units, "6")).unwrap(), "white repulsed");
    assert_eq!(result(&turn("", &units, "1 6")).unwrap(), "black carried");
}

#[test]
fn a_row_of_the_tables_may_be_replaced_or_added() {
    let jezails = "white Firer, 1 pathan foot, jezail @ left, band 0";
    assert_eq!(left(&turn("Fire: jezail, range 2, 6 9 2 2", &[jezails, &target("left, band 2")], "9 20"), "Foe"), 8);
    assert_eq!(left(&turn("Fire: jezail, range 3, 2 2 2 2", &[jezails, &target("left, band 3")], "2 20"), "Foe"), 8);
    let sikhs = "Morale: sikh 5 5 4 4 4\nMelee: sikh 2\nMelee: wounded 4";
    assert_eq!(toll(&duel(sikhs, "sikh foot, sword, no leader", PLAIN, "3 4"), "Def"), [0, 1, 0, 0]);
}
