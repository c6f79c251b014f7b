//! `Rules::parse` takes every order that a record can hold, and agrees with `Rules::read` on whatever it takes.

use std::fmt::Debug;
use std::fs;

use crate::dice::{Dice, Digest, Stream};
use crate::engine::{GameState, registry};
use crate::games::naval::Naval;
use crate::games::range_bands::RangeBands;
use crate::games::tabletop::{Charge, HundredYears, JuniorGeneral};
use crate::notation::{Header, Reading};
use crate::rules::{Advisor, Events, Rules, Seat, Turn};

#[track_caller]
fn assert_parses<R: Rules<Order: Debug + PartialEq>>(text: &str) {
    let order = R::parse(text).unwrap_or_else(|| panic!("{} does not parse {text:?}", R::NAME));
    assert_eq!(order.to_string(), text);
    assert_eq!(R::read(text), Reading::Order(order), "{text}");
}

fn pick<T: Clone>(items: &[T], dice: &mut Stream) -> T {
    let number = usize::from(dice.roll(256) - 1) * 256 + usize::from(dice.roll(256) - 1);
    items[number % items.len()].clone()
}

fn play_at_random<R: Advisor<Order: Debug + PartialEq>>() {
    for options in R::SAMPLE_OPTIONS {
        let mut dice = Stream::new(Digest::of(options));
        let mut game = R::set_up(&R::terms(options, &[]).unwrap()).unwrap();
        game.begin(&mut dice, &mut Events::unwanted());
        loop {
            let seat = match game.turn() {
                Turn::Open(seat) => seat,
                Turn::Sealed(seats) => seats.first().unwrap(),
                Turn::Over(_) => break,
            };
            let advised = game.check(seat, &game.advise(seat, &mut dice).unwrap()).unwrap();
            let legal: Vec<_> = game.legal(seat).iter().map(|order| game.check(seat, order).unwrap()).collect();
            for order in legal.iter().chain([&advised]) {
                assert_parses::<R>(&order.to_string());
            }
            let played = if dice.roll(2) == 1 { advised } else { pick(&legal, &mut dice) };
            game.apply(played, &mut dice, &mut Events::unwanted());
        }
    }
}

#[test]
fn every_order_of_a_random_game_parses() {
    play_at_random::<Naval>();
    play_at_random::<RangeBands>();
    play_at_random::<JuniorGeneral>();
    play_at_random::<Charge>();
    play_at_random::<HundredYears>();
}

fn parse_archive<R: Rules<Order: Debug + PartialEq>>() {
    let path = format!("archive/{}/record.txt", R::NAME);
    let unfolded = fs::read_to_string(path).unwrap().replace("\n  ", " ");
    let orders = unfolded.lines().filter_map(|line| line.strip_prefix("white: ").or(line.strip_prefix("black: ")));
    let orders: Vec<_> = orders.filter(|order| !matches!(*order, "resign" | "draw")).collect();
    assert!(!orders.is_empty(), "{}", R::NAME);
    for order in orders {
        assert_parses::<R>(order);
    }
}

#[test]
fn every_order_in_the_archive_parses() {
    parse_archive::<Naval>();
    parse_archive::<RangeBands>();
    parse_archive::<JuniorGeneral>();
    parse_archive::<Charge>();
    parse_archive::<HundredYears>();
}

/// Makes orders of an opening and a few parts. Each list has `|` between its items, and `@` stands for one of `names`,
/// all of which a scenario may give.
fn compare_readers<R: Rules<Order: Debug + PartialEq>>(openings: &str, parts: &str, names: &str) {
    let openings: Vec<_> = openings.split('|').collect();
    let parts: Vec<_> = parts.split('|').collect();
    let names: Vec<_> = names.split(' ').collect();
    let mut dice = Stream::new(Digest::of(R::NAME));
    let mut parsed = 0;
    for _ in 0..20_000 {
        let mut text = pick(&openings, &mut dice).to_string();
        for _ in 1..dice.roll(4) {
            text += pick::<&str>(&parts, &mut dice);
        }
        while text.contains('@') {
            text = text.replacen('@', pick::<&str>(&names, &mut dice), 1);
        }
        let is_canonical = matches!(R::read(&text), Reading::Order(order) if order.to_string() == text);
        if is_canonical {
            assert_parses::<R>(&text);
            parsed += 1;
        } else {
            assert_eq!(R::parse(&text), None, "{text}");
        }
    }
    assert!(parsed > 2_000, "{parsed}");
}

#[test]
fn the_two_readers_agree_on_awkward_names_and_near_misses() {
    compare_readers::<Naval>(
        "@: hold|@: ahead 4|@: port|@: fire @|@: fire @ with forward|@: torpedo @|@: starboard|repair engine|\
         repair engine, turret, bridge, waterline|White: hold|ajax: hold",
        ", ahead 0|, ahead 2.5|, ahead 2.50|, ahead 10000|, port|, starboard|, hold|, fire @|, fire @ with aft A B|\
         , fire @ with X Y|, fire @ with B A|, fire @ with A A|, fire @ with tube|, fire @ with|, torpedo @|, fire The",
        "Ajax Whisper Bay A-10 Ab-C C34 Hull Engine In-1 To-Do Deg Speed Prot North A-Torpedo Position",
    );
    compare_readers::<RangeBands>(
        "deploy|deploy @ left|deploy @ 2 left 3 centre|deploy @ 20 rear|@ hold|all advance|left retreat to -1|continue|\
         continue 41|@ shift left to centre|@ fire at @|the hold|everyone hold|Buffs hold",
        ", @ centre|, @ 1 right|, @ 21 right|, @ 2 left 3|, @ hold|, @ advance|, @ advance to 2|, @ advance to 02|\
         , @ retreat|, @ at discretion|, centre fire at will|, all fire at @|, @ shift rear|, continue|, continue 3|\
         , continue to end|, deploy",
        "buffs a b z 24th 3in 2left 1the move move-2 units wing flank band rifle mg a_b plan 2right-1",
    );
    compare_readers::<Charge>(
        "continue|@: hold|all: advance|@: continue|@: advance to @|@: face @|@: charge @|all: continue|hill: hold|\
         Buffs: hold|@: advance 6",
        ", hold|, hold fire|, fire at will|, fire at @|, advance|, advance north|, advance south-west 2.5|, advance 0|\
         , advance 201|, retire|, retire 3|, charge|, flank @|, join @|, face east|, face @|, wheel left|, wheel left 45|\
         , wheel right 135|, about face|, form line|, form column|, limber|, unlimber|, advance to village|, continue|\
         . @: hold|. @: continue|. all: hold|. @: advance to @",
        "buffs gun general brigadier regiment round round-top around north-gate open ground firm units others \
         whisper c34 else",
    );
}

#[test]
fn an_order_that_is_too_long_for_one_reader_is_too_long_for_both() {
    fn assert_limit<R: Rules<Order: Debug + PartialEq>>(opening: &str, part: &str, most: usize) {
        let order = |parts: usize| format!("{opening}{}", vec![part; parts].join(", "));
        assert_parses::<R>(&order(most));
        assert_eq!(R::parse(&order(most + 1)), None);
        assert!(matches!(R::read(&order(most + 1)), Reading::Malformed(_) | Reading::Prose));
    }
    assert_limit::<Naval>("Ajax: ", "ahead 1", 16);
    assert_limit::<RangeBands>("", "buffs hold", 100);
    assert_limit::<Charge>("buffs: ", "hold", 100);
}

#[test]
fn an_order_whose_spelling_would_not_replay_never_enters_a_record() {
    let rules = registry::named("junior-general").unwrap();
    let given = Header::all_in(
        "Hill: Round-Top, 10 30, 13 25, 21 25, 24 30\n\
         Unit: white Buffs, foot at 30 10 facing N\nUnit: black Enemies, foot at 30 40 facing S",
    );
    let state = GameState::set_up(rules, &rules.terms("", &given).unwrap()).unwrap();
    let order = "Buffs: face the the Round-Top";
    assert_eq!(state.check_order(Seat(0), order).unwrap().to_string(), "buffs: face round-top");
    assert!(state.check_for_record(Seat(0), order).is_err());
    assert!(state.check_for_record(Seat(0), "Buffs: advance to Round-Top").is_ok());
}
