use super::*;
use crate::dice::TableDice;
use crate::games::naval::event::Event;
use crate::games::naval::{Naval, reader};
use crate::notation::{Header, text};
use crate::report;
use crate::rules::{Events, Rules, Seat};
use crate::tests::{play, refusal};

fn report(file: &str) -> String {
    report::game_summary(&play(file))
}

/// The events of White's order under each way that its first `dice` can fall.
fn every_throw(ships: &[&str], order: &str, dice: u32) -> Vec<Vec<Event>> {
    let mut game = Naval::set_up(&Header::all_in(&action(ships, ""))[1..]).unwrap();
    game.begin(&mut TableDice::new(&[]), &mut Events::unwanted());
    let legal = game.check(Seat(0), &reader::read(order).required(order, || panic!("{order}")).unwrap()).unwrap();
    let throw = |throw: u16| {
        let faces: Vec<_> = (0..dice).map(|die| throw / 6_u16.pow(die) % 6 + 1).collect();
        let mut events = Events::wanted();
        game.clone().apply(legal.clone(), &mut TableDice::new(&faces), &mut events);
        events.into_vec()
    };
    (0..6_u16.pow(dice)).map(throw).collect()
}

fn percent(count: usize, out_of: usize) -> usize {
    (100 * count + out_of / 2) / out_of
}

#[test]
fn the_odds_that_reports_print_are_those_of_the_dice() {
    let own = ["white battleship Titan 10 2 E", "white destroyer Dart 14 2 E"];
    let salvos = ["A", "A B", "A B X", "A B X Y"].into_iter().zip(1..).flat_map(|(turrets, dice)| {
        [12, 24, 36].map(|y| (format!("Titan: fire Condor with {turrets}, ahead 2"), y, dice))
    });
    for (order, y, dice) in salvos.chain([("Dart: torpedo Condor, ahead 2".to_owned(), 18, 1)]) {
        let ships = [own[0], own[1], &format!("black battleship Condor 10 {y} E")];
        let throws = every_throw(&ships, &order, dice);
        let is_hit = |event: &Event| matches!(event, Event::Fired(salvo) | Event::Torpedoed(salvo) if salvo.hits > 0);
        let hits = throws.iter().filter(|events| events.iter().any(is_hit)).count();
        let Some(Event::Fired(salvo) | Event::Torpedoed(salvo)) = throws[0].get(1) else { panic!("{order}") };
        assert_eq!((salvo.odds.chances as usize, salvo.odds.out_of as usize), (hits, throws.len()), "{order} at {y}");
        let printed = text::one_line(&report(&action(&ships, &order)));
        assert!(printed.contains(&format!("({}% ", percent(hits, throws.len()))), "{printed}");
    }
}

#[test]
fn the_odds_of_a_repair_are_those_of_the_dice() {
    let ships = [AJAX, "black cruiser Osprey 70 2 N, engine 4"];
    let is_mended = |event: &Event| matches!(event, Event::Repairs { attempts, .. } if attempts[0].mended.is_some());
    let mended = every_throw(&ships, "Ajax: ahead 2", 1).iter().filter(|events| events.iter().any(is_mended)).count();
    assert_eq!(mended, 1);
    assert!(report(&action(&ships, "Ajax: ahead 2")).contains(&format!("needing a 6 ({}%)", percent(mended, 6))));
}

#[test]
fn ranges_come_with_the_bearing_the_arcs_and_the_throw() {
    let enemies = [
        ("Falcon 10 36", "Falcon 12.0 N port A 4+ T 4+"),
        ("Eagle 22 24.01", "Eagle 12.1 E ahead A 5+"),
        ("Merlin 15 19", "Merlin 7.1 SE stbd bow A 4+ T 4+"),
        ("Hawk 2 24", "Hawk 8.0 W astern no gun"),
        ("Kite 10 40", "Kite 16.0 N port blocked"),
        ("Osprey 70 2", "Osprey 64.0 ESE ahead too far"),
    ];
    let ships: String = enemies.iter().map(|(ship, _)| format!("Ship: black cruiser {ship} N\n")).collect();
    let printed = text::one_line(&report(&action(&[DART], &ships)));
    for row in enemies.map(|(_, row)| row).into_iter().chain(["Eagle ahead; clear for 11\""]) {
        assert!(printed.contains(row), "{row} in {printed}");
    }
}

#[test]
fn the_chart_shows_every_ship_and_her_heading_and_fits_a_phone() {
    let ships = ["white cruiser Ajax 9 25 NE", "white cruiser Arrow 11 27 W", "black cruiser Victor 72 48 S"];
    let printed = report(&action(&ships, "Land: 20 24, 24 24, 24 28\nShoal: 24 24, 32 24, 32 28, 24 28"));
    assert!(printed.contains("  24 . . A/<R. # ~ ~ . . . . . . . . . . 24\n"), "{printed}");
    assert!(printed.contains(". iv44\n"), "{printed}");
    for scenario in ["patrol", "narrows", "raider", "fleet"] {
        let printed = report(&format!("Rules: naval\nFirst: white\nScenario: {scenario}"));
        assert!(printed.lines().all(|line| !line.starts_with("  ") || line.len() <= 44), "{printed}");
        assert!(!printed.contains("  | "), "a line of the sheet reads as an order:\n{printed}");
    }
}

#[test]
fn a_refusal_offers_the_order_mended() {
    let ships = [AJAX, "black cruiser Falcon 14 34 E"];
    let (_, message) = refusal(&action(&ships, "Ajax: ahead 2, port, ahead 7, fire Falcon"));
    assert!(message.contains("\"Ajax: ahead 4, port, ahead 4, fire Falcon\""), "{message}");
}

#[test]
fn losses_count_the_ships_sunk_in_each_class() {
    let file = action(&[AJAX, "black destroyer Kestrel 14 24 N", FAR], "Ajax: ahead 8");
    let rows: Vec<_> = play(&file)
        .state
        .judged()
        .unwrap()
        .losses()
        .iter()
        .map(|row| format!("{} {} {}", row.side, row.what, row.count))
        .collect();
    assert_eq!(rows, ["white cruisers 0", "black cruisers 0", "black destroyers 1"]);
}
