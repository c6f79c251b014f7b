use crate::engine::registry;
use crate::games::naval::Naval;
use crate::games::naval::order::{Order, Step};
use crate::games::naval::ship::State;
use crate::notation::{Dialect, Header, Reply};
use crate::rules::geometry::{Hand, Heading, Point, Polygon};
use crate::rules::{Advisor, Events, Outcome, Rules, Seat, Turn};
use crate::tests::SeededRng;

fn begun(scenario: &str, seed: &str) -> Naval {
    let mut game = Naval::set_up(&[Header::new("Scenario", scenario)]).unwrap();
    game.begin(&mut SeededRng::new(seed).0, &mut Events::unwanted());
    game
}

fn give(game: &mut Naval, seat: Seat, order: &Order, dice: &mut SeededRng) {
    let legal = game.check(seat, order).unwrap_or_else(|reason| panic!("{order}: {reason:?}"));
    game.apply(legal, &mut dice.0, &mut Events::unwanted());
}

/// East for west.
fn mirrored(game: &Naval) -> Naval {
    let width = game.sea.corner.x;
    let flip = |point: Point| Point { x: width - point.x, ..point };
    let mut game = game.clone();
    for ship in &mut game.sea.ships {
        ship.pose.place = flip(ship.pose.place);
        ship.pose.heading = Heading::ALL[(8 - ship.pose.heading as usize) % 8];
    }
    for wake in &mut game.wakes.runs {
        wake.from = flip(wake.from);
        wake.heading = Heading::ALL[(8 - wake.heading as usize) % 8];
    }
    for area in &mut game.sea.areas {
        area.outline = Polygon::new(area.outline.corners().iter().copied().map(flip).collect()).unwrap();
    }
    game
}

#[test]
fn a_mirrored_game_stays_mirrored() {
    for seed in ["one", "two", "three"] {
        let mut game = begun("narrows", seed);
        let mut image = mirrored(&game);
        let mut luck = SeededRng::new(seed);
        let mut dice = [SeededRng::new("dice"), SeededRng::new("dice")];
        while let Turn::Open(seat) = game.turn() {
            let mut order = luck.pick(&game.legal(seat)).clone();
            give(&mut game, seat, &order, &mut dice[0]);
            if let Order::Activate { steps, .. } = &mut order {
                for step in steps {
                    if let Step::Turn(hand) = step {
                        *hand = if *hand == Hand::Left { Hand::Right } else { Hand::Left };
                    }
                }
            }
            give(&mut image, seat, &order, &mut dice[1]);
            assert_eq!(image, mirrored(&game), "{order}");
        }
    }
}

#[test]
fn every_order_offered_is_legal_and_survives_being_wrapped_anywhere() {
    let rules = registry::named("naval").unwrap();
    let mut game = begun("narrows", "offers");
    let mut luck = SeededRng::new("offers");
    while let Turn::Open(seat) = game.turn() {
        let order = game.advise(seat, &mut luck.0).unwrap();
        for offered in game.legal(seat).iter().chain(&game.nearest(seat, &order)).chain(&game.example(seat)) {
            assert!(game.check(seat, offered).is_ok(), "{offered}");
        }
        let written = order.to_string().replace("fire", "open fire at the").replace(", ", ", and then ");
        for width in 70..=76 {
            let wrapped = textwrap::fill(&written, width);
            let read = Reply::read(&wrapped, rules).unwrap_or_else(|diagnostic| panic!("{wrapped}: {diagnostic:?}"));
            let read: Vec<_> = read.instructions.iter().map(|one| rules.read(one.source)).collect();
            assert_eq!(read, [rules.read(&order.to_string())], "{wrapped}");
        }
        give(&mut game, seat, &order, &mut luck);
    }
}

/// The built-in player has White, and Black too unless `is_aimless`.
fn play_out(scenario: &str, seed: usize, is_aimless: bool) -> (Naval, Outcome) {
    let seed = format!("{scenario} {seed}");
    let mut game = begun(scenario, &seed);
    let mut luck = SeededRng::new(format!("{seed} play"));
    loop {
        let order = match game.turn() {
            Turn::Over(outcome) => return (game, outcome),
            Turn::Open(Seat(1)) if is_aimless => (Seat(1), luck.pick(&game.legal(Seat(1))).clone()),
            Turn::Open(seat) => (seat, game.advise(seat, &mut luck.0).unwrap()),
            Turn::Sealed(_) => panic!("nothing is sealed"),
        };
        give(&mut game, order.0, &order.1, &mut luck);
    }
}

#[test]
fn the_built_in_player_fights_to_a_result_and_keeps_off_the_rocks() {
    let games: Vec<_> = (0..10).map(|seed| play_out("narrows", seed, false)).collect();
    assert!(games.iter().filter(|(_, outcome)| outcome.winner.is_some()).count() >= 7);
    let ships = games.iter().flat_map(|(game, _)| &game.sea.ships);
    assert!(ships.filter(|ship| matches!(ship.state, State::Aground | State::Withdrawn)).count() <= 6);
}

#[test]
fn the_built_in_player_beats_an_aimless_one() {
    assert!((0..20).filter(|seed| play_out("patrol", *seed, true).1.result() == "white").count() >= 15);
}
