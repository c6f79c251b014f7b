//! Random armies on random ground, with random orders.

use crate::dice::Stream;
use crate::games::tabletop::check::{Effect, Legal};
use crate::games::tabletop::commanders::Commander;
use crate::games::tabletop::event::{Event, Retreat};
use crate::games::tabletop::order::{Command, Course, Order, Task};
use crate::games::tabletop::outward::Outward;
use crate::games::tabletop::position::Battle;
use crate::games::tabletop::troops::Formation;
use crate::games::tabletop::unit::{State, Unit};
use crate::games::tabletop::variant::{Variant, Version};
use crate::games::tabletop::{legal_orders, opponent, reader, setup};
use crate::notation::{Header, Reading};
use crate::rules::geometry::{Hand, Heading, Inches, Point, Polygon};
use crate::rules::search::Effort;
use crate::rules::seat::Colour;
use crate::rules::{Events, Recorded, Turn};
use crate::tests::SeededRng;

/// Of each set.
const GAMES: usize = 12;

/// A crowded table. A line that would be refused is left out. `flip` is applied to every place and facing.
fn crowded(variant: Variant, seed: &str, flip: bool) -> Battle {
    let mut luck = SeededRng::new(seed);
    let width = Inches::whole(48);
    let spot = |x: usize, y: usize| {
        let [x, y] = [x, y].map(|it| Inches::from_hundredths(it as i64));
        Point { x: if flip { width - x } else { x }, y }
    };
    let mut headers = vec![Header::new("Table", "48 36"), Header::new("Turns", 6)];
    for (index, kind) in ["Hill", "Village", "Orchard", "Wall"].into_iter().enumerate() {
        let x = luck.below(3600);
        let y = luck.below(2400);
        let corners = [
            (x, y),
            (x + 400 + luck.below(700), y + luck.below(200)),
            (x + 700 + luck.below(300), y + 400 + luck.below(700)),
            (x + luck.below(200), y + 500),
        ];
        let corners = corners.map(|(x, y)| spot(x, y));
        assert!(Polygon::new(corners.into()).is_some());
        headers.push(Header::new(kind, corners.map(|it| it.to_string()).join(", ")));
        if index == 1 {
            headers.push(Header::new("Objective", "village"));
        }
    }
    let kinds: &[&str] = match variant {
        Variant::JuniorGeneral => {
            &["foot", "foot, column", "grenadiers", "light", "gun", "general", "cavalry", "raw foot, square"]
        }
        Variant::Charge => &["foot", "24 elite foot", "foot, column", "gun", "gun, limbered", "cavalry", "general"],
        Variant::HundredYears => &["knights", "spears", "20 pikes", "archers", "crossbows"],
    };
    let mut battle = None;
    for number in 0..12 {
        let side = Colour::BOTH[number % 2];
        let heading = luck.below(8);
        let heading = Heading::ALL[if flip { (8 - heading) % 8 } else { heading }];
        // The first two are sure of their places.
        let place = if number < 2 {
            spot(2003, 803 + 2000 * number)
        } else {
            spot(500 + luck.below(3800), 500 + luck.below(2600))
        };
        let kind = if number < 2 { kinds[0] } else { luck.pick(kinds) };
        let late = if number > 9 { ", reserve" } else { "" };
        headers.push(Header::new("Unit", format!("{side} Unit{number}, {kind} at {place} facing {heading}{late}")));
        match setup::set_up(variant.in_version(Version::Two), &headers) {
            Ok(sound) => battle = Some(sound),
            Err(_) if number > 0 => {
                headers.pop();
            }
            Err(_) => {}
        }
    }
    battle.unwrap()
}

/// Something for most units to do, and often two things.
fn random_order(battle: &Battle, side: Colour, luck: &mut SeededRng) -> Order {
    let choices: Vec<_> = legal_orders::sample(battle, Commander::chief(side))
        .into_iter()
        .flat_map(|order| order.0)
        .filter(|it| it.unit.is_some())
        .collect();
    let mut order = if luck.below(2) == 0 {
        opponent::advise(battle, Commander::chief(side), &mut luck.0)
    } else {
        Order::default()
    };
    for _ in 0..6 {
        let mut clause = luck.pick(&choices).clone();
        match luck.below(6) {
            0 => clause.commands = vec![Command::Task(Task::March(Course::Compass(*luck.pick(&Heading::ALL)), None))],
            1 => {
                clause.commands =
                    vec![Command::Task(Task::Advance(Some(luck.pick(&battle.ground.features).name.clone())))]
            }
            _ => {}
        }
        order.0.push(clause);
    }
    order
}

fn give(battle: &mut Battle, side: Colour, order: &Order, dice: &mut Stream) -> Vec<Event> {
    assert_eq!(reader::read(&order.to_string()), Reading::Order(order.clone()));
    let mut events = Events::wanted();
    battle.play_order(battle.check(Commander::chief(side), order).unwrap(), dice, &mut events);
    events.into_vec()
}

fn to_order(battle: &Battle) -> Option<Colour> {
    match battle.waiting() {
        Turn::Open(seat) => Some(Colour::of(seat)),
        Turn::Sealed(seats) => seats.first().map(Colour::of),
        Turn::Over(_) => None,
    }
}

fn retreats(event: &Event) -> Vec<&Retreat> {
    match event {
        Event::Charged(charge) => charge.retreat.iter().collect(),
        Event::Melee(melee) => melee.retreats.iter().collect(),
        Event::Tested { retreat, .. } => retreat.iter().collect(),
        _ => Vec::new(),
    }
}

/// By the edges of the rectangles, and not by the octagons that the rules use. A hair is shaved off each.
fn shape(unit: &Unit) -> Polygon {
    let corners = unit.block().corners().map(|corner| corner.towards(unit.place(), Inches::from_hundredths(30)));
    Polygon::new(corners.into()).unwrap_or_else(|| Polygon::rectangle(unit.place(), unit.place()))
}

/// Only a unit that has been told to change its formation may go at the pace of another.
fn assert_sound(start: &Battle, now: &Battle, events: &[Event], reformed: &[String], name: &str) {
    let rulings = events.iter().filter_map(Recorded::ruling).collect::<Vec<_>>().join("\n");
    for (id, (was, unit)) in start.units.iter().zip(&now.units).enumerate() {
        let about = format!("{name}: {} in turn {}:\n{rulings}", unit.tag.name, start.turn);
        if unit.is_in_the_field() {
            assert!(unit.block().outline().is_within(now.ground.table), "{about}");
            for (other, _) in now.others(id) {
                assert!(
                    now.clearance(id, other) >= Inches::ZERO && !shape(unit).overlaps(&shape(&now.units[other])),
                    "{about}"
                );
            }
        }
        if unit.is_gone() && !was.is_gone() {
            let ends = [" breaks", " is driven off", " in melee", " at "].map(|how| format!("{}{how}", unit.tag.name));
            let is_told = rulings.split([',', '\n']).any(|it| {
                ends[..2].iter().any(|end| it.contains(end))
                    || (it.ends_with("destroyed") && ends[2..].iter().any(|end| it.contains(end)))
            });
            assert!(is_told, "{about}");
        }
        if was.state == State::Present && !(unit.is_general() && (was.escort.is_some() || unit.escort.is_some())) {
            let paces = unit.troops.drills.iter().map(|drill| drill.pace);
            let pace = if reformed.contains(&unit.tag.name.to_lowercase())
                || was.formation() == Formation::Square
                || was.tasks.iter().any(|task| matches!(task, Task::Form(_)))
            {
                paces.max().unwrap()
            } else {
                was.drill.pace
            };
            let back = events
                .iter()
                .flat_map(retreats)
                .filter(|it| it.unit == unit.tag)
                .map(|it| it.distance + Inches::from_hundredths(5));
            let is_its_charge = |event: &Event| matches!(event, Event::Charged(charge) if charge.unit == unit.tag);
            let block = unit.block();
            let squaring_up = if events.iter().any(is_its_charge) {
                block.frontage + block.depth + Inches::whole(3)
            } else {
                Inches::ZERO
            };
            let most = pace + back.sum() + squaring_up + Inches::from_hundredths(5);
            assert!(was.place().range_to(unit.place()).is_within(most), "{about}");
        }
    }
}

#[test]
fn no_unit_overlaps_another_leaves_the_table_unnoticed_or_outruns_its_move_and_every_game_ends() {
    let mut melees = 0;
    let mut retirements = 0;
    for (variant, game) in Variant::ALL.into_iter().flat_map(|variant| (0..GAMES).map(move |game| (variant, game))) {
        let name = format!("{} {game}", variant.name());
        let mut battle = crowded(variant, &name, false);
        let mut luck = SeededRng::new(game);
        let mut dice = SeededRng::new(&name).0;
        battle.begin(&mut dice, &mut Events::unwanted());
        let mut start = battle.clone();
        let mut events = Vec::new();
        let mut reformed = Vec::new();
        let mut orders = 0;
        while let Some(side) = to_order(&battle) {
            let order = random_order(&battle, side, &mut luck);
            events.extend(give(&mut battle, side, &order, &mut dice));
            let reforms =
                order.0.iter().filter(|it| it.commands.iter().any(|it| matches!(it, Command::Task(Task::Form(_)))));
            reformed.extend(reforms.filter_map(|it| it.unit.clone()));
            assert_sound(&start, &battle, &events, &reformed, &name);
            orders += 1;
            assert!(orders <= 2 * battle.last_turn, "{name} does not end");
            if orders % 2 == 0 {
                melees += events.iter().filter(|event| matches!(event, Event::Melee(_))).count();
                retirements += events.iter().flat_map(retreats).count();
                start = battle.clone();
                events = Vec::new();
                reformed = Vec::new();
            }
        }
    }
    assert!(melees > GAMES && retirements > GAMES, "{melees} melees, {retirements} retirements");
}

fn mirrored(mut order: Order) -> Order {
    let flip = |heading: Heading| Heading::ALL[(8 - heading as usize) % 8];
    for command in order.0.iter_mut().flat_map(|clause| &mut clause.commands) {
        match command {
            Command::Task(Task::Wheel(hand, _)) => *hand = if *hand == Hand::Left { Hand::Right } else { Hand::Left },
            Command::Task(Task::Front(heading) | Task::March(Course::Compass(heading), _)) => *heading = flip(*heading),
            _ => {}
        }
    }
    order
}

#[test]
fn a_position_and_its_mirror_image_give_mirrored_results_on_the_same_dice() {
    for (variant, game) in Variant::ALL.into_iter().flat_map(|variant| (0..GAMES).map(move |game| (variant, game))) {
        let name = format!("mirror {} {game}", variant.name());
        let [(mut one, mut dice), (mut other, mut same_dice)] =
            [false, true].map(|flip| (crowded(variant, &name, flip), SeededRng::new(&name).0));
        one.begin(&mut dice, &mut Events::unwanted());
        other.begin(&mut same_dice, &mut Events::unwanted());
        let mut luck = SeededRng::new(game);
        while let Some(side) = to_order(&one) {
            let order = random_order(&one, side, &mut luck);
            give(&mut one, side, &order, &mut dice);
            give(&mut other, side, &mirrored(order.clone()), &mut same_dice);
            for (unit, image) in one.units.iter().zip(&other.units).filter(|(unit, _)| unit.state == State::Present) {
                let place = Point { x: one.ground.table.x - image.place().x, ..image.place() };
                let facing = Heading::ALL[(8 - image.pose.heading as usize) % 8];
                assert_eq!(
                    (unit.place(), unit.pose.heading, unit.strength, unit.drill, unit.state),
                    (place, facing, image.strength, image.drill, image.state),
                    "{name}: {} in turn {} after {order}",
                    unit.tag.name,
                    one.turn
                );
            }
        }
        assert_eq!(one.outcome, other.outcome, "{name}");
    }
}

#[test]
fn in_a_simultaneous_turn_it_does_not_matter_whose_orders_came_first() {
    for game in 0..GAMES {
        let name = format!("post {game}");
        let mut battle = crowded(Variant::HundredYears, &name, false);
        let mut luck = SeededRng::new(game);
        while battle.outcome.is_none() {
            let orders = Colour::BOTH.map(|side| (side, random_order(&battle, side, &mut luck)));
            let [one, other] = [[0, 1], [1, 0]].map(|arrival| {
                let (mut battle, mut dice) = (battle.clone(), SeededRng::new(format!("{name} {}", battle.turn)).0);
                let events = arrival.map(|index| give(&mut battle, orders[index].0, &orders[index].1, &mut dice));
                assert!(events[0].is_empty());
                (battle, events)
            });
            assert_eq!(one, other, "{name}");
            battle = one.0;
        }
    }
}

/// A line of house rules, or of a scenario, with its figures drawn at random within their limits.
fn house_line(variant: Variant, number: usize, luck: &mut SeededRng) -> Header {
    let mut point = || format!("{} {}", luck.below(49), luck.below(37));
    let [a, b, c] = [point(), point(), point()];
    let share = format!("{}.{}", luck.below(2), 25 * luck.below(4));
    let side = luck.pick(&Colour::BOTH);
    let kinds: &[&str] = match variant {
        Variant::HundredYears => &["knights", "pikes", "archers"],
        _ => &["foot", "light", "cavalry", "gun", "general"],
    };
    let kind = luck.pick(kinds);
    let heading = luck.pick(&Heading::ALL);
    let lines = [
        ("River", format!("River{number}, 0 18, {a}, 48 18, width {}", 1 + luck.below(4))),
        ("Stream", format!("Stream{number}, {a}, {b}, {c}")),
        ("Road", format!("Road{number}, {a}, {b}, {c}")),
        ("Bridge", format!("Bridge{number}, at {} 18", luck.pick(&[0, 48, 4, 44]))),
        ("Ford", format!("Ford{number}, at {a}")),
        ("Wood", format!("Wood{number}, {a}, {b}, {c}")),
        ("Impassable", format!("Crag{number}, {a}, {b}, {c}")),
        ("Objective", format!("Wood{} {}", luck.below(number + 1), 1 + luck.below(3))),
        ("Margin", format!("{side} 1")),
        ("Terrain", format!("{}, pace {share}, column {share}", luck.pick(&["wood", "road", "stream", "bridge"]))),
        ("Drill", format!("{kind} line, move {}, ranks {}", 1 + luck.below(24), 1 + luck.below(4))),
        ("Fire", format!("{kind} to {}", 1 + luck.below(30))),
        (
            "Deploy",
            format!(
                "{side}, within {} of the {}",
                6 + luck.below(6),
                if *side == Colour::White { "south" } else { "north" }
            ),
        ),
        ("Command", format!("{side}, Unit{}", luck.below(number + 1))),
        ("Unit", format!("{side} Unit{number}, {kind}")),
        ("Unit", format!("{side} Unit{number}, {kind} at {a} facing {heading}, reserve")),
    ];
    let unit = ("Unit", format!("{side} Unit{number}, {kind} at {a} facing {heading}"));
    let (key, value) = if luck.below(4) == 0 { &unit } else { luck.pick(&lines) };
    Header::new(key, value)
}

/// A line that would be refused is left out.
fn with_house_rules(variant: Variant, luck: &mut SeededRng) -> Battle {
    let troops = if variant == Variant::HundredYears { "spears" } else { "foot" };
    let armies = format!("Unit: white Ours, {troops} at 24 3 facing N\nUnit: black Theirs, {troops} at 24 33 facing S");
    let mut headers = Header::all_in(&format!("Table: 48 36\nTurns: 5\n{armies}"));
    let set_up = |headers: &[Header]| setup::set_up(variant.in_version(Version::Two), headers);
    for number in 0..24 {
        headers.push(house_line(variant, number, luck));
        if set_up(&headers).is_err() {
            headers.pop();
        }
    }
    set_up(&headers).unwrap()
}

/// Any command at all, for some of the units.
fn wild_order(battle: &Battle, commander: Commander, luck: &mut SeededRng) -> Legal {
    let units: Vec<_> = battle.units.iter().map(|unit| &unit.tag.name).collect();
    let places: Vec<_> = battle.ground.features.iter().map(|feature| &feature.name).chain([units[0]]).collect();
    let mut order = opponent::advise(battle, commander, &mut luck.0);
    for _ in 0..12 {
        let (unit, other, place) = (luck.pick(&units), luck.pick(&units), luck.pick(&places));
        let point = format!("{} {}", luck.below(49), luck.below(37));
        let commands = [
            format!("advance to {place}"),
            format!("advance to {point}"),
            format!("advance to south edge of {place}"),
            format!("deploy at {point}"),
            format!("close to within 2 of {other}"),
            format!("charge {other}"),
            format!("flank {other}"),
            format!("follow {other}"),
            format!("support {other}"),
            format!("form left of {other}"),
            format!("fire at {other}"),
            format!("join {other}"),
            "form square".to_owned(),
            "hold fire".to_owned(),
        ];
        let Reading::Order(more) = reader::read(&format!("{unit}: {}", luck.pick(&commands))) else { panic!() };
        order.0.extend(more.0);
        if battle.check(commander, &order).is_err() {
            order.0.pop();
        }
    }
    battle.check(commander, &order).unwrap()
}

#[test]
fn random_play_on_random_house_rules_ends_and_an_onlooker_can_follow_it_without_the_orders() {
    let mut charges = 0;
    for (variant, game) in Variant::ALL.into_iter().flat_map(|variant| (0..GAMES).map(move |game| (variant, game))) {
        let name = format!("house rules {} {game}", variant.name());
        let mut luck = SeededRng::new(&name);
        let mut battle = with_house_rules(variant, &mut luck);
        let [mut dice, mut same_dice] = [0; 2].map(|_| SeededRng::new(game).0);
        let mut seen = battle.clone();
        battle.begin(&mut dice, &mut Events::unwanted());
        seen.begin(&mut same_dice, &mut Events::unwanted());
        let mut orders = 0;
        while let Some(seat) = battle.waiting().waiting().first() {
            let commander = battle.commanders.at(seat);
            if orders == game % 6 && game < 6 {
                let thought = opponent::search(&battle, commander, Effort::Brief, &mut luck.0);
                assert!(battle.check(commander, &thought).is_ok(), "{name}: {thought}");
            }
            let order = wild_order(&battle, commander, &mut luck);
            let before = battle.clone();
            let [mut events, mut seen_events] = [0; 2].map(|_| Events::wanted());
            battle.manoeuvre(order.clone(), &mut events);
            let outward = Outward::between(&before, &battle).spelt(&battle);
            let effect = if before.deployment.is_some() {
                order.effect
            } else {
                Effect::Seen(Outward::parse(&seen, &outward).unwrap())
            };
            battle.finish_turn(&mut dice, &mut events);
            seen.play_order(Legal { commander, effect, spelt: String::new() }, &mut same_dice, &mut seen_events);

            let events = events.into_vec();
            let rulings = |events: &[Event]| events.iter().filter_map(Recorded::ruling).collect::<Vec<_>>();
            assert_eq!(rulings(&events), rulings(&seen_events.into_vec()), "{name}: {} as {outward}", order.spelt);
            charges += events.iter().filter(|event| matches!(event, Event::Charged(_))).count();
            for (id, unit) in battle.units.iter().enumerate().filter(|(_, unit)| unit.is_in_the_field()) {
                assert!(unit.block().outline().is_within(battle.ground.table), "{name}: {}", unit.tag.name);
                assert_eq!(battle.ground.bar_at(unit.place(), unit.going()), None, "{name}: {}", unit.tag.name);
                assert!(
                    battle.others(id).iter().all(|(other, _)| battle.clearance(id, *other) >= Inches::ZERO),
                    "{name}"
                );
            }
            orders += 1;
            assert!(orders <= 2 + 4 * battle.last_turn as usize, "{name} does not end");
        }
        assert_eq!(battle.outcome, seen.outcome, "{name}");
    }
    assert!(charges > GAMES, "{charges} charges");
}
