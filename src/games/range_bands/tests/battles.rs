//! Whole battles, and what units do at discretion.

use serde_json::json;

use super::*;
use crate::dice::Dice;
use crate::games::range_bands::play::MOST_DICE;
use crate::games::range_bands::position::{Ending, RangeBands, Stage};
use crate::games::range_bands::scenarios::SCENARIOS;
use crate::notation::Header;
use crate::notation::Level;
use crate::report;
use crate::rules::seat::Colour;
use crate::rules::{Advisor, Events, Rules, Turn};
use crate::tests::{SeededRng, play};

fn position(headers: &str) -> RangeBands {
    RangeBands::set_up(&Header::all_in(headers)).unwrap()
}

fn fought(mut game: RangeBands, dice: &mut dyn Dice) -> RangeBands {
    game.begin(dice, &mut Events::unwanted());
    while let Turn::Open(seat) = game.turn() {
        let order = game.advise(seat, dice).unwrap();
        game.apply(game.check(seat, &order).unwrap(), dice, &mut Events::unwanted());
    }
    game
}

/// How many of so many battles White wins.
fn whites_wins(scenario: &str, battles: usize) -> usize {
    let start = position(&format!("Scenario: {scenario}\nPlay: auto"));
    let mut luck = SeededRng::new(scenario);
    let is_won = |_: &usize| matches!(fought(start.clone(), &mut luck.0).turn(), Turn::Over(outcome) if outcome.result() == "white");
    (0..battles).filter(is_won).count()
}

#[test]
fn every_scenario_is_roughly_balanced() {
    for name in SCENARIOS.names() {
        let wins = whites_wins(name, 200);
        assert!((70..=130).contains(&wins), "White wins {wins} of 200 in {name}");
    }
}

#[test]
fn the_built_in_player_fights_the_same_battle_as_standing_orders_do() {
    for name in SCENARIOS.names() {
        for seed in 0..10 {
            let orders = if seed % 2 == 0 { "" } else { "Orders: black centre hold" };
            let losses = |play| {
                fought(position(&format!("Scenario: {name}\nPlay: {play}\n{orders}")), &mut SeededRng::new(seed).0)
                    .fields()["losses"]
                    .clone()
            };
            assert_eq!(losses("turns"), losses("auto"), "{name} {seed}");
        }
    }
}

#[test]
fn a_file_of_headers_settles_a_battle_in_one_throw_and_accounts_for_every_figure() {
    for name in SCENARIOS.names() {
        let game = play(&format!("{RULES}Scenario: {name}\nPlay: auto\nSeed: {name}"));
        assert!(game.state.outcome().is_some() && game.state.orders() == 0);
        assert_eq!(game.steps.iter().filter(|step| step.throw.is_some()).count(), 1);
        let rows = game.state.fields()["losses"].as_array().unwrap().clone();
        let sum = |rows: &[Value], keys: &[&str]| {
            rows.iter().flat_map(|row| keys.iter().map(|key| row[*key].as_u64().unwrap())).sum::<u64>()
        };
        for row in rows.chunks(1) {
            assert_eq!(sum(row, &["dead", "wounded", "fled", "left"]), sum(row, &["started"]));
        }
        let returned: u32 = game.state.judged().unwrap().losses().iter().map(|loss| loss.count).sum();
        assert_eq!(u64::from(returned), sum(&rows, &["dead", "wounded", "fled"]));
        let report = report::game_summary(&game);
        assert!(report.contains("came from a seed") && report.lines().count() < 130, "{report}");
    }
}

#[test]
fn the_examples_in_the_manual_are_sound() {
    let blocks: Vec<_> = RangeBands::MANUAL.split("```\n").skip(1).step_by(2).collect();
    let files: Vec<_> = blocks.iter().filter(|block| block.starts_with(RULES)).collect();
    assert!(result(files[0]).is_some());
    assert_eq!(toll(files[1], "uVe"), [1, 0, 0, 4]);
    let tables = blocks.iter().find(|block| block.starts_with("Fire:")).unwrap();
    assert_eq!(
        left(&format!("{RULES}Tables: house\n{tables}Scenario: post\nUnit: white Sikhs, sikh foot, rifle"), "Sikhs"),
        5
    );
}

#[test]
fn night_falls_on_the_turn_of_the_last_die_allowed() {
    let unit = |n: usize| format!("Unit: {} Coy{n}, 20 boer foot, rifle\n", ["white", "black"][n % 2]);
    let units: String = (0..24).map(unit).collect();
    let headers = format!("Play: auto\nTurns: 40\nStart: 2\nFire: boer-rifle, range 2, 0 0 0 0\n{units}");
    let game = fought(position(&headers), &mut SeededRng::new(0).0);
    assert_eq!((game.stage, game.turn, game.dice_thrown), (Stage::Over(Ending::Nightfall), 11, 11 * 960));
    assert!((10 * 960..11 * 960).contains(&MOST_DICE));
}

/// Where a unit is after one turn with everybody at discretion.
fn at_discretion(settings: &str, units: &[&str], unit: &str) -> Value {
    let harmless = "Fire: cannon, range 4, 0 0 0 0\nFire: boer-rifle, range 2, 0 0 0 0\nMorale: boer 6 6 6 6 6";
    placing(&format!("{}all at discretion\n", field(&format!("{harmless}\n{settings}"), units)), unit)
}

#[test]
fn at_discretion_riflemen_halt_to_shoot_until_they_are_two_to_one_or_time_is_short() {
    let band = |settings, figures| {
        let units = [
            "white Def, boer foot, rifle @ left, band 0",
            &format!("black Att, {figures} boer foot, rifle @ left, band 2"),
        ];
        at_discretion(settings, &units, "Att")["band"].clone()
    };
    assert_eq!([band("", 9), band("", 10), band("Turns: 5", 9), band("Turns: 4", 9)], [2, 1, 2, 1]);
}

#[test]
fn at_discretion_troops_wait_beside_a_gun_while_there_is_time() {
    let units = [
        "white Def, boer foot, rifle @ left, band 0",
        "black Gun, boer gun, cannon @ left, band 4",
        "black Att, zulu foot, spear @ left, band 4",
    ];
    let bands = |settings| ["Gun", "Att"].map(|unit| at_discretion(settings, &units, unit)["band"].clone());
    assert_eq!([bands("Turns: 9"), bands("Turns: 8")], [[4, 4], [4, 3]]);
}

#[test]
fn at_discretion_defenders_counterattack_a_gun_that_has_settled_down_to_shell_them() {
    let band = |from, order| {
        let units = [
            "white Def, 20 boer foot, rifle @ left, band 0",
            &format!("black Gun, boer gun, cannon @ left, band {from}"),
        ];
        placing(&format!("{}Gun {order}\nDef at discretion", field("", &units)), "Def")["band"].clone()
    };
    assert_eq!([band(4, "hold"), band(5, "advance"), band(5, "hold")], [1, 0, 0]);
}

#[test]
fn at_discretion_defenders_send_figures_towards_the_fighting() {
    let start = field(
        "",
        &[
            "white Def, boer foot, rifle @ 1 left 2 centre 2 right, band 0",
            "black Att, zulu foot, spear @ left, band 5",
        ],
    );
    assert_eq!(
        placing(&format!("{start}continue\nall at discretion []"), "Def")["zones"],
        json!({"left": 2, "centre": 2, "right": 1})
    );
}

#[test]
fn the_picture_shows_bands_zones_works_and_rough_ground() {
    let units = [
        "white Buffs, 12 british foot, rifle @ 10 left 2 centre, band 0",
        "black uVe, zulu foot, spear @ left, band 3",
        "black uDloko, zulu foot, spear @ left, band 3",
        "black uMcijo, 4 zulu foot, spear @ left, band 3",
    ];
    let report = report::game_summary(&play(&field("Works: left centre\nRough: right band 4", &units)));
    let picture = "
      left      centre    right
  5 | .       | .       | .       | 5
  4 | .       | .       | ^^^     | 4
  3 | n5  p5  | .       | .       | 3
    | q4      |         |         |
  2 | .       | .       | .       | 2
    | ======= | ======= |         |
  1 | .       | .       | .       | 1
  0 | A10     | A2      | .       | 0
";
    assert!(report.contains(picture), "{report}");
}

#[test]
fn version_1_keeps_its_own_scenarios() {
    let last_turn = |version| {
        let game = play(&format!("{RULES}Version: {version}\nScenario: sangars"));
        game.state.judged().unwrap().view(None).facts["last_turn"].clone()
    };
    assert_eq!([last_turn(1), last_turn(2)], [20, 16]);
}

#[test]
fn a_search_sends_in_troops_who_would_lose_by_waiting() {
    let game = play(&format!(
        "{RULES}Turns: 8\nUnit: white Picket, 1 egyptian foot, sword\nUnit: black uVe, zulu foot, spear\n\
        Place: Picket centre, band 0\nPlace: uVe centre, band 5\nOrders: black all hold"
    ));
    let think = |level| game.state.judged().unwrap().think(Colour::Black.seat(), level, &mut SeededRng::new("wait").0);
    for level in [Level::Medium, Level::Hard] {
        assert!(matches!(&*think(level).unwrap(), "uve advance" | "uve at discretion"), "{:?}", think(level));
    }
}
