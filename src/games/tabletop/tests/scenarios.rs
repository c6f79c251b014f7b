use super::{CHARGE, File, HUNDRED, JUNIOR, table};
use crate::engine::{GameState, registry};
use crate::notation::Header;

fn army(rules: &str, side: &str) -> String {
    let units = table(rules, &[]).play().0.state.fields()["units"].clone();
    let own = units.as_object().unwrap().values().filter(|unit| unit["side"] == side);
    let mut kinds: Vec<_> =
        own.map(|unit| format!("{} {}", unit["strength"], unit["troops"].as_str().unwrap())).collect();
    kinds.sort();
    kinds.join(", ")
}

#[test]
fn the_three_scenarios_have_the_reports_orders_of_battle() {
    assert_eq!(["white", "black"].map(|side| army(CHARGE, side)), ["36 foot, 36 foot, 36 foot, 6 gun"; 2]);
    assert_eq!(army(JUNIOR, "white"), "1 general, 2 gun, 6 foot, 6 grenadiers, 6 light");
    assert_eq!(army(JUNIOR, "black"), "1 general, 2 gun, 6 foot, 6 foot, 6 light");
    assert_eq!(army(HUNDRED, "white"), "18 knights, 30 archers, 36 spears");
    assert_eq!(army(HUNDRED, "black"), "18 knights, 24 crossbows, 36 pikes");
    let view = table(CHARGE, &[]).play().0.state.judged().unwrap().view(None).facts;
    let count = |kind| view["places"].as_array().unwrap().iter().filter(|place| place["kind"] == kind).count();
    assert_eq!(["hill", "village", "orchard", "wall"].map(count), [3, 3, 1, 1]);
    assert_eq!([&view["table"]["x"], &view["table"]["y"], &view["last_turn"]], [84, 60, 10]);
}

#[test]
fn a_bad_line_is_refused_with_its_reason() {
    let file = table(
        JUNIOR,
        &[
            "Hill: ridge, 10 10, 20 10, 15 18",
            "white Buffs, foot at 30 6 facing N",
            "black Foes, foot at 30 40 facing S",
        ],
    );
    for (line, words) in [
        ("Table: 10 10", "from 24 to 144"),
        ("Turns: 0", "from 1 to 50"),
        ("First: red", "First: white"),
        ("Morale: yes", "their own morale"),
        ("Objective: rigde", r#"did you mean "ridge""#),
        ("Hill: ridge, 1 1, 5 1, 5 5", "already a unit or a place"),
        ("Hill: 1 1, 5 1", "from 3 to 16 corners"),
        ("Hill: 1 1, 5 5, 5 1, 1 5", "crosses itself"),
        ("Hill: 1 1, 500 1, 5 5", "off the table"),
        ("Hill: north, 1 1, 5 1, 5 5", "means something else"),
        ("Unit: Guards, foot at 9 6 facing N", r#""white" or "black""#),
        ("Unit: white Buffs, foot at 9 6 facing N", "already a unit or a place"),
        ("Unit: white Wall, foot at 9 6 facing N", "means something else"),
        ("Unit: white 4x4, foot at 9 6 facing N", "beginning with a letter"),
        ("Unit: white Guards, grenadier at 9 6 facing N", r#"did you mean "grenadiers""#),
        ("Unit: white Guards, 13 foot at 9 6 facing N", "from 1 to 12"),
        ("Unit: white Guards, light, column at 9 6 facing N", "only one formation"),
        ("Unit: white Guards, foot at 9 6", "give the facing"),
        ("Unit: white Guards, foot", "give its place and facing"),
        ("Unit: white Guards, foot at 2 6 facing N", "hang over the edge"),
        ("Unit: white Guards, foot at 33 6 facing N", r#"would overlap "Buffs""#),
        ("Unit: white Guards, foot at 30 38.5 facing N", "within an inch"),
        ("Unit: white Guards, foot, with Buffs", "only a general"),
        ("Unit: white Smith, general, with Foes", "choose from Buffs"),
        ("Survivors: Bufs 3", r#"did you mean "Buffs""#),
        ("Survivors: Buffs 7", "no more survivors"),
        ("Survivors: Buffs 3, Buffs 2", "given twice"),
        ("Survivors: Buffs 0", "White has no troops"),
        ("Troops: hussars, horse, strength 4", "Drill: hussars line"),
        ("Troops: foot, foot, save 3", "no figure"),
        ("Troops: foot, foot, dice 1, dice 2", "twice"),
        ("Drill: foot line, move 0", "from 1 to 24"),
        ("Drill: hussars line, move 9", "no troops called"),
        ("Fire: foot to 900, needs 4", "further than 100"),
        ("Terrain: hill, pace 0,5", "with a point"),
        ("Tables: own", "lack the row"),
    ] {
        file.refuses(line, words);
    }
    table(JUNIOR, &["Version: 1"]).refuses("Unit: white Coldstream Guards, foot at 9 6 facing N", "one word");
    table(HUNDRED, &[]).refuses("First: white", "both sides move at once");
    table(CHARGE, &[]).refuses("Table: 48 48", "the built-in line");
    let crowd: Vec<_> = (0..12).map(|n| format!("white Unit{n}, gun at {} 6 facing N", 3 + 4 * n)).collect();
    table(JUNIOR, &crowd.iter().map(String::as_str).collect::<Vec<_>>())
        .refuses("Unit: white More, gun at 9 20 facing N", "12 units");
}

#[test]
fn a_row_replaces_the_like_row_and_new_troops_can_be_raised() {
    let lines = [
        "Drill: foot line, move 8",
        "Troops: hussars, horse, strength 4, melee 1",
        "Drill: hussars line, move 18",
        "white Ours, foot at 10 6 facing N",
        "white Cherrypickers, hussars at 30 6 facing N",
        "black Theirs, foot at 60 44 facing S",
    ];
    let game = table(JUNIOR, &lines).quietly("all: advance north", 1).play();
    assert_eq!([game.place("Ours"), game.place("Cherrypickers")], ["10 14 N", "30 24 N"]);
    assert_eq!(game.0.state.judged().unwrap().view(None).facts["has_house_tables"], false);
}

#[test]
fn a_challenge_pins_the_whole_scenario_and_every_row_with_its_source() {
    for name in [JUNIOR, CHARGE, HUNDRED] {
        let rules = registry::named(name).unwrap();
        let terms = rules.terms("7 turns", &[]).unwrap();
        assert!(
            terms.contains(&Header::new("Tables", "own")) && terms.contains(&Header::new("Rule", "wheel 0.25 (h)"))
        );
        let pinned = GameState::set_up(rules, &terms).unwrap();
        let built_in = GameState::set_up(rules, &[Header::new("Turns", 7)]).unwrap();
        assert_eq!(
            serde_json::to_value(pinned.snapshot()).unwrap(),
            serde_json::to_value(built_in.snapshot()).unwrap()
        );
        for options in ["sawmil", "99 turns", "5 turns, turns 6"] {
            assert!(rules.terms(options, &[]).is_err(), "{options}");
        }
    }
}

#[test]
fn the_survivors_of_one_battle_begin_the_next() {
    let units = [
        "white Kempstons, foot at 30 20 facing N",
        "white Gun, gun at 9 9 facing N",
        "black Bourbon, foot at 30 23 facing S",
    ];
    let first = table(CHARGE, &[&["Version: 1", "Turns: 1"], &units[..]].concat())
        .turn("continue", "continue", &[2, 2, 2, 2, 2, 5, 5, 5, 4, 2])
        .play();
    let lines = first.0.state.fields()["survivors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{}\n", it.as_str().unwrap()))
        .collect::<String>();
    first.tells("Survivors: Kempstons 16 of 36");
    // Those who broke have come back.
    let second = File(format!("Rules: charge\nSeed: 2\n{lines}")).play();
    assert_eq!(["Kempstons", "Gun", "Bourbon", "Navarre"].map(|it| second.strength(it)), [16, 6, 27, 36]);
    // Under other rules they keep their share, and a unit with none is left out.
    let other = table(JUNIOR, &["Survivors: Scots 16 of 36, Grenadiers 0 of 36, Gun 1 of 6"]).play();
    assert_eq!((other.strength("Scots"), other.strength("Gun"), other.unit("Grenadiers").is_null()), (3, 1, true));
    assert_eq!(other.unit("Forgeron")["with"], "Ecossais");
}
