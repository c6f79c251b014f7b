mod house_rules;
mod house_rules_by_mail;

use std::collections::BTreeSet;

use serde_json::json;

use super::army_size::Strength;
use super::battlefield::{Battlefield, Soldier};
use super::melee::Odds;
use super::order::{Deployment, Shot};
use super::piece_stats::{HORSE, Kind, Troop};
use super::preset_deployments::Array;
use super::regions::base;
use super::*;
use crate::dice::TableDice;
use crate::notation::Square;
use crate::rules::grid::Board;
use crate::rules::{Advisor, Events};
use crate::tests::{SeededRng, assert_refused, fields, play, refusal};

const RULES: &str = "Rules: chessboard-war\n";

fn placed(white: &str, black: &str) -> String {
    format!("{RULES}First: white\nPlace: white {white}\nPlace: black {black}\n")
}

fn position(headers: &[(&str, &str)]) -> ChessboardWar {
    let headers: Vec<_> = headers.iter().map(|(key, value)| Header::new(key, value)).collect();
    let mut game = setup::set_up(&headers).unwrap();
    game.begin(&mut TableDice::new(&[1]), &mut Events::unwanted());
    game
}

fn order(text: &str) -> Order {
    ChessboardWar::read(text).required(text, || panic!("{text} is prose")).unwrap()
}

fn squares() -> impl Iterator<Item = Square> + Clone {
    board().squares()
}

fn board() -> Board {
    usual_figures().board
}

fn troops() -> &'static [Troop] {
    &usual_figures().troops
}

/// Gives the events.
fn apply_order(game: &mut ChessboardWar, seat: Seat, order: &Order, dice: &mut dyn Dice) -> Vec<Event> {
    let mut events = Events::wanted();
    game.apply(game.check(seat, order).unwrap(), dice, &mut events);
    events.into_vec()
}

/// Packed round Black's base, so that every rule is in play.
fn crowded_position(luck: &mut SeededRng) -> ChessboardWar {
    let mut men = [String::from("white"), String::from("black")];
    for square in squares().filter(|square| square.rank > 12 && square.file < 12 && square.to_string() != "i18") {
        if luck.below(3) > 0 {
            men[luck.below(2)] += &format!(" {} {square}", luck.pick(troops()).name);
        }
    }
    position(&[("Place", &men[0]), ("Place", &men[1])])
}

#[test]
fn all_1296_throws_give_the_odds_table_for_every_pair_of_kinds() {
    for (one, other) in troops().iter().flat_map(|one| troops().iter().map(move |other| (one, other))) {
        let attacker = &one.name;
        let defender = &other.name;
        let from = if attacker == "horse" { "e4" } else { "e5" };
        let start =
            position(&[("Place", &format!("white {attacker} {from}")), ("Place", &format!("black {defender} e6"))]);
        let attack = start.check(Seat(0), &order(&format!("{from}xe6"))).unwrap();
        let mut counted = Odds::default();
        for throw in 0..1296_u16 {
            let faces = [throw / 216, throw / 36, throw / 6, throw].map(|digit| digit % 6 + 1);
            let mut events = Events::wanted();
            start.clone().apply(attack.clone(), &mut TableDice::new(&faces), &mut events);
            match events.into_vec()[0] {
                Event::DefenderSlain(_) => counted.kills += 1,
                Event::AttackerSlain(_) => counted.is_slain += 1,
                Event::Retired { .. } => counted.drives_back += 1,
                ref other => panic!("{other:?}"),
            }
        }
        let expected = if attacker == "horse" && defender != "horse" { (1188, 101, 7) } else { (396, 505, 395) };
        assert_eq!((counted.kills, counted.is_slain, counted.drives_back), expected, "{attacker} on {defender}");
        assert_eq!(one.attack_on(other).odds(), counted, "the odds that reports print");
    }
}

/// Every order of two squares that could be written, against the move list.
fn assert_check_agrees_with_list(game: &ChessboardWar, seat: Seat) {
    let near = |from: Square| squares().filter(move |to| from.distance(*to) <= 3).map(move |to| (from, to));
    let candidates = squares().flat_map(near).flat_map(|(from, to)| {
        [
            Order::Move { from, to, attack: false },
            Order::Move { from, to, attack: true },
            Order::Fire(vec![Shot { from, to }]),
        ]
    });
    let passed = candidates.chain([Order::Hold, Order::Pass]).filter_map(|order| game.check(seat, &order).ok());
    let passed: BTreeSet<_> = passed.map(|legal| legal.to_string()).collect();
    let listed: Vec<_> = game.legal(seat).iter().map(Order::to_string).collect();
    assert_eq!(listed.len(), passed.len());
    assert_eq!(listed.into_iter().collect::<BTreeSet<_>>(), passed);
    assert_eq!(game.check(seat, &Order::FireAll).is_ok(), passed.iter().any(|order| order.starts_with("fire")));
}

#[test]
fn the_legality_check_agrees_with_the_move_list_in_crowded_random_games() {
    let mut luck = SeededRng::new("crowds");
    let mut positions = 0;
    for _ in 0..8 {
        let mut game = crowded_position(&mut luck);
        for turn in 0..60 {
            let Turn::Open(seat) = game.turn() else { break };
            if turn % 6 == 0 {
                assert_check_agrees_with_list(&game, seat);
                positions += 1;
            }
            let legal = game.check(seat, luck.pick(&game.legal(seat))).unwrap();
            game.apply(legal, &mut luck.0, &mut Events::unwanted());
        }
    }
    assert!(positions > 40);
}

#[test]
fn the_bot_ends_its_games_by_slaying_the_king() {
    // Five challenges in six fail, so two small armies can both be spent with the Kings unhurt.
    for (army, games, least) in [("skirmish", 40, 38), ("full", 10, 10)] {
        let mut slain = 0;
        for seed in 0..games {
            let mut game = position(&[("Army", army)]);
            let mut luck = SeededRng::new(seed);
            for side in Colour::BOTH {
                let legal = game.check(side.seat(), &game.advise(side.seat(), &mut luck.0).unwrap()).unwrap();
                game.apply(legal, &mut luck.0, &mut Events::unwanted());
            }
            while let Turn::Open(seat) = game.turn() {
                let legal = game.check(seat, &game.advise(seat, &mut luck.0).unwrap()).unwrap();
                game.apply(legal, &mut luck.0, &mut Events::unwanted());
            }
            slain += usize::from(matches!(game.stage, Stage::KingSlain { .. }));
        }
        assert!(slain >= least, "{army}: {slain} of {games}");
    }
}

#[test]
fn the_arrays_have_their_armies_at_full_strength_and_suit_either_colour() {
    let figures = usual_figures();
    let armies = [Strength::full(figures), Strength::full(figures), Strength::skirmish(figures)];
    for (array, army) in Array::ALL.into_iter().zip(armies) {
        for side in Colour::BOTH {
            let strength: Strength = array.soldiers(figures, army, side).into_iter().map(|(kind, _)| kind).collect();
            assert_eq!(strength, army, "{array:?}");
            assert!(position(&[]).check(side.seat(), &Order::Deploy(array.into())).is_ok());
        }
    }
    // Modred's 24 horse are on his own right, which as Black is files a to d.
    let modred = Array::Modred.soldiers(figures, Strength::full(figures), Colour::Black);
    let on_the_right = modred.iter().filter(|(kind, at)| figures[*kind].name == HORSE && at.file <= 4).count();
    assert_eq!(on_the_right, 24);
}

#[test]
fn deployments_stay_off_the_board_until_both_are_in_and_then_comes_the_toss() {
    let half = format!("{RULES}black: deploy horse c12, general c12\n");
    assert_eq!(fields(&half)["pieces"], json!({"i18": "k", "j1": "K"}));
    assert_refused(&format!("{half}black: deploy arthur"), "already in");
    for (face, first) in [(1, 0), (2, 1)] {
        let game = play(&format!("{half}white: deploy foot c7 [{face}]"));
        assert_eq!(game.state.turn(), Turn::Open(Seat(first)));
        assert_eq!(game.state.fields()["pieces"], json!({"c12": "h", "c7": "F", "i18": "k", "j1": "K"}));
    }
}

#[test]
fn a_bad_deployment_says_what_is_wrong() {
    for (deployment, words) in [
        ("white: deploy foot c8", "ranks 1 to 7"),
        ("black: deploy foot c11", "ranks 12 to 18"),
        ("deploy foot j1", "King's base"),
        ("deploy foot c3, horse c3", "named twice"),
        ("deploy foot s3", "off the board"),
        ("deploy foot c3, general d3", "none stands on d3"),
        ("deploy general d3", "none stands on d3"),
        ("deploy arthur", "at most 12 horse, 4 foot and 3 archers"),
        ("deploy archer a1 a2 a3 a4", "that is 4 archers"),
        ("c3-c4", "must be deployed"),
    ] {
        assert_refused(&format!("{RULES}Army: skirmish\n{deployment}"), words);
    }
}

#[test]
fn the_diagram_of_a_report_can_be_pasted_back_by_either_side() {
    for side in Colour::BOTH {
        let figures = usual_figures();
        let modred = Array::Modred.soldiers(figures, Strength::full(figures), side);
        let deployment = Order::Deploy(Deployment {
            soldiers: modred.into_iter().map(|(kind, at)| (figures[kind].name.clone(), at)).collect(),
            general: Some(board().as_seen_by(side, Square::new(18, 2))),
            array: None,
        });
        let state = play(RULES).state;
        let view = state.judged().unwrap().view_with_sealed(side.seat(), &deployment.to_string());
        let drawn = crate::report::draw_diagram(&view.diagram);
        let unlettered: String =
            drawn.lines().filter(|line| line.contains(char::is_numeric)).map(|line| format!("{line}\n")).collect();
        let bare = unlettered.replace(|c: char| c.is_ascii_digit() || c == ' ', "");
        for diagram in [drawn, unlettered, bare] {
            assert_eq!(order(&format!("deploy\n{diagram}")).to_string(), deployment.to_string(), "{diagram}");
            assert_eq!(play(&format!("{RULES}{side}: deploy\n{diagram}\n{}: deploy arthur", !side)).state.orders(), 2);
        }
    }
}

#[test]
fn a_refusal_gives_the_reason_and_the_nearest_legal_orders() {
    let (line, message) = refusal(&(placed("horse f1, foot f2", "foot f3") + "f1-f2"));
    assert_eq!(line, 5);
    assert_eq!(
        message,
        "a horse moves exactly two squares, in a straight line; from f1 it can reach d1, d3, f3, h1, h3; \
         the nearest legal orders are \"f1xf3\", \"f1-h3\", \"f1-h1\" and \"f1-d1\""
    );
}

#[test]
fn each_illegal_order_has_its_own_reason() {
    let start = placed("horse e5, archer c5, foot e3", "foot e6 c7 c9, horse i16");
    for (orders, words) in [
        ("e5-e7", "never an enemy"),
        ("e5-e3", "no move may end on a friend"),
        ("e5xg5", "no enemy on g5"),
        ("e3-e1", "foot move one square"),
        ("a1-a2", "no soldier on a1"),
        ("e6-e7", "not White's"),
        ("j1-j2", "King stays"),
        ("e5-e19", "off the board"),
        ("black: e6-e7", "White's turn"),
        ("fire e5-e6", "only archers shoot"),
        ("fire c5-c9", "c9 is four from c5"),
        ("fire c5-e5", "no enemy soldier on e5"),
        ("fire c5-i18", "cannot harm the King"),
        ("fire c5-c7 c5-e6", "named twice"),
        ("fire all [1]\nfire all", "one volley a turn"),
        ("hold", "none has been earned"),
        ("pass", "must move"),
        ("deploy arthur", "already on the board"),
        ("e5xc7 [6 6]\npass", "write \"hold\""),
        ("e5xc7 [6 6]\ne3-e4", "belongs to the soldier on c7"),
        ("e5xc7 [6 6]\nfire all", "before an extra move"),
        ("e3-e4\nfire all", "no archer has an enemy"),
    ] {
        assert_refused(&format!("{start}{orders}"), words);
    }
}

#[test]
fn a_side_that_can_only_shoot_may_pass_and_its_volley_ends_the_turn() {
    // White fills the board, with only horse next to an enemy: they cannot attack a neighbour.
    let enemies = [Square::new(3, 3), base(board(), Colour::Black)];
    let man = |square: Square| match enemies.map(|enemy| square.distance(enemy)).into_iter().min() {
        Some(0) => None,
        Some(1) => Some(format!(" horse {square}")),
        _ => (square != base(board(), Colour::White)).then(|| format!(" archer {square}")),
    };
    let white: String = squares().filter_map(man).collect();
    let game = position(&[("Place", &format!("white{white}")), ("Place", "black foot c3")]);
    assert!(game.legal(Seat(0)).contains(&Order::Pass));
    assert_check_agrees_with_list(&game, Seat(0));
    for text in ["pass", "fire a1-c3"] {
        let mut game = game.clone();
        game.apply(game.check(Seat(0), &order(text)).unwrap(), &mut TableDice::new(&[1]), &mut Events::unwanted());
        assert_eq!(game.turn(), Turn::Open(Seat(1)), "{text}");
    }
}

#[test]
fn a_side_with_nothing_legal_is_passed_over() {
    let game = play(&placed("horse a1", "foot a2 b2 b1"));
    assert_eq!(game.state.turn(), Turn::Open(Seat(1)));
}

#[test]
fn two_hundred_turns_without_a_casualty_draw_the_game_and_a_casualty_starts_the_count_again() {
    let shuffle = |turns: usize| {
        ["a1-a2\n", "r18-r17\n", "a2-a1\n", "r17-r18\n"].iter().cycle().take(turns).copied().collect::<String>()
    };
    let start = placed("foot a1, archer e5", "foot r18 e7");
    assert!(play(&(start.clone() + &shuffle(199))).state.outcome().is_none());
    assert_eq!(play(&(start.clone() + &shuffle(200))).state.outcome(), Some(Outcome::drawn("lull")));
    let bloodied = start + &shuffle(100) + "fire all [6]\n";
    assert!(play(&(bloodied.clone() + &shuffle(200))).state.outcome().is_none());
    assert!(play(&(bloodied + &shuffle(201))).state.outcome().is_some());
}

#[test]
fn a_general_lost_in_any_way_costs_four_turns() {
    for (white, black, orders, loser) in [
        ("archer e5", "foot e7, general e7", "fire all [6]; e5-e4", Colour::Black),
        ("foot e5", "foot e6 d7 e7 f7, general e6", "e5xe6 [5 5 1 1]", Colour::Black),
        ("foot e5, general e5", "foot e6", "e5xe6 [1 1 2 2]; hold", Colour::White),
        ("foot i16, general i16", "foot e6", "i16-i17 [1]", Colour::White),
    ] {
        let start = placed(&format!("foot a1, {white}"), &format!("foot r18, {black}")) + orders;
        // Black's own turn follows White's, so he has five in a row; White has had his, and has four.
        let (free_moves, there, back) =
            if loser == Colour::White { (5, "r18-r17", "r17-r18") } else { (4, "a1-a2", "a2-a1") };
        let after = |moves| {
            play(&[there, back].iter().cycle().take(moves).fold(start.clone(), |file, one| format!("{file}\n{one}")))
        };
        assert_eq!(after(free_moves - 1).state.turn(), Turn::Open((!loser).seat()), "{orders}");
        assert_eq!(after(free_moves).state.turn(), Turn::Open(loser.seat()), "{orders}");
    }
}

#[test]
fn a_defender_can_win_the_game_with_his_extra_move() {
    let game = play(&(placed("foot j4", "foot j3") + "j4xj3 [1 1 2 2]\nj3-j2 [6]"));
    assert_eq!(game.state.outcome(), Some(Outcome::won(Colour::Black, "king-slain")));
}

#[test]
fn a_horse_retires_two_squares_and_never_over_an_enemy() {
    let pieces = |white| fields(&(placed(white, "horse e6") + "e5xe6 [5 5 1 1]"))["pieces"].clone();
    assert_eq!(pieces("foot e5")["e8"], "h");
    assert_eq!(pieces("foot e5 e7")["c8"], "h");
    assert_eq!(pieces("foot e5 e7 d7")["g8"], "h");
}

#[test]
fn a_turn_is_told_in_the_light_of_those_before() {
    let file = "Rules: chessboard-war\nFirst: white\nWhite: Ann\nBlack: Bob\n\
                Place: white horse i12 a3 g14 k14, foot r1\nPlace: black foot i14 r18, archer a12\nname a3 \"Sir Kay\"\n";
    let told =
        |orders: &str| crate::report::narrate_steps(&crate::tests::play(&format!("{file}{orders}"))).pop().unwrap();
    let says = |orders: &str, any_of: &[&str]| {
        let told = told(orders);
        assert!(any_of.iter().any(|words| told.contains(words)), "{told}");
    };
    says("a3-a5", &["Ann's horseman Sir Kay"]);
    says("i12xi14 [6 6]", &["irst blood", "opened the account"]);
    says("i12xi14 [6 6]\ni14-i16", &["Ann's horseman, "]);
    says("i12-i10\nr18-r17\ni10-i8", &["Ann's horseman, "]);
    assert!(!told("i12-i10\nr18-r17\ng14-g12").contains("horseman, "));
    says(
        "i12xi14 [6 6]\ni14-i16\nr18-r17\nr1-r2\nr17-r16\ni16-k16\nr16-r15\nr2-r1\nr15-r14\nr1-r2\nr14-r13\nk16-i18 [1]",
        &["lull of", "first fighting for", "broke a quiet"],
    );
    let challenge = |from: &str, by: &str, to: &str, step: &str| format!("{from}-{by}\nr{step}\n{by}-{to} [1]\n");
    let first = challenge("g14", "g16", "i18", "18-r17");
    says(&format!("{first}r17-r16\n{}", challenge("k14", "k16", "i18", "16-r15")), &["second time", "two attempts"]);
    let idle = "r1-r2\nr18-r17\nr2-r1\nr17-r18\n";
    says(&idle.repeat(2), &["ight moves"]);
}

#[test]
fn the_strict_parser_reads_back_every_legal_order() {
    let assert_reads_back = |game: &ChessboardWar, seat, order: &Order| {
        let legal = game.check(seat, order).unwrap();
        let text = legal.to_string();
        let parsed = ChessboardWar::parse(&text).unwrap_or_else(|| panic!("{text}"));
        assert_eq!(game.check(seat, &parsed), Ok(legal));
        assert_eq!(ChessboardWar::read(&text), Reading::Order(parsed));
    };
    for text in ["arthur", "skirmish, foot a1 b1, archer c1, general c1", "modred, general a7", "horse a1, archer r7"] {
        assert_reads_back(&position(&[]), Seat(0), &order(&format!("deploy {text}")));
    }
    let odd_army = position(&[("Army", "20 horse, 30 foot, 9 archers")]);
    let fitted = odd_army.legal(Seat(1))[0].to_string();
    assert_reads_back(&odd_army, Seat(1), &order(&fitted));
    assert_eq!(ChessboardWar::parse("pass"), Some(Order::Pass));

    let mut luck = SeededRng::new("spelling");
    for _ in 0..8 {
        let mut game = crowded_position(&mut luck);
        while let Turn::Open(seat) = game.turn() {
            let mut orders = game.legal(seat);
            if game.check(seat, &Order::FireAll).is_ok() {
                orders.push(Order::FireAll);
            }
            for order in &orders {
                assert_reads_back(&game, seat, order);
            }
            let chosen = luck.pick(&orders);
            apply_order(&mut game, seat, chosen, &mut luck.0);
        }
    }
}

#[test]
fn what_the_strict_parser_accepts_means_the_same_to_the_lenient_reader() {
    let names = ["a0", "a1", "c07", "r18", "x9", "z99", "c100", "c256", "C3", "c", "3", "c3c", ""];
    let shapes = [
        "@-%",
        "@x%",
        "@%",
        "fire @-%",
        "fire @-% %-@",
        "deploy foot @ %",
        "deploy arthur, archer @, general %",
        "deploy general @ %",
    ];
    for (first, second) in names.into_iter().flat_map(|first| names.map(|second| (first, second))) {
        for text in shapes.map(|shape| shape.replace('@', first).replace('%', second)) {
            if let Some(order) = ChessboardWar::parse(&text) {
                assert_eq!(ChessboardWar::read(&text), Reading::Order(order), "{text}");
            }
        }
    }
    for text in [
        "",
        "fire",
        "fire all",
        "c3-c4 ",
        "Hold",
        "deploy ",
        "deploy mordred",
        "deploy Horse c3",
        "deploy foot c3, horse d3",
    ] {
        assert_eq!(ChessboardWar::parse(text), None, "{text}");
    }
}

#[test]
fn a_side_can_move_just_when_one_of_its_men_can_and_a_snapshot_keeps_them_all() {
    let mut luck = SeededRng::new("corner");
    let kinds: Vec<Kind> = usual_figures().kinds().collect();
    for _ in 0..2_000 {
        let mut field = Battlefield::empty(usual_figures());
        for origin in squares().filter(|square| square.file <= 3 && square.rank <= 4) {
            let side = if luck.below(6) == 0 { Colour::White } else { Colour::Black };
            let soldier = Soldier { side, kind: *luck.pick(&kinds), is_general: luck.below(9) == 0, origin };
            if luck.below(4) > 0 {
                field.put(origin, soldier);
            }
        }
        let has_move = field.soldiers(Colour::White).any(|(at, soldier)| field.destinations(soldier, at).count() > 0);
        assert_eq!(field.can_move(Colour::White), has_move, "{field:?}");
        assert_eq!(serde_json::from_value::<Battlefield>(json!(field)).unwrap(), field);
    }
}
