mod house_rules;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::battlefield::{Battlefield, Move};
use super::piece::{Kind, Piece};
use super::square_set::{BOARD, SquareSet};
use super::turn_order::Variant;
use super::*;
use crate::dice::TableDice;
use crate::notation::Square;
use crate::report;
use crate::rules::grid::Direction;
use crate::rules::search::Effort;
use crate::rules::{Advisor, Events};
use crate::tests::{SeededRng, assert_refused, fields, play, refusal};

const SINGLE: &str = "Rules: battle\n";
const DOUBLE: &str = "Rules: battle\nVariant: double\n";

fn placed(rules: &str, white: &str, black: &str, orders: &str) -> String {
    format!("{rules}Place: white {white}\nPlace: black {black}\n{orders}")
}

/// With each side's General, Ammunition and a cavalry out of the way.
fn with_staff(white: &str, black: &str, orders: &str) -> String {
    let white = format!("general a1, ammunition b1, cavalry h1, {white}");
    placed(SINGLE, &white, &format!("general h8, ammunition g8, cavalry a8, {black}"), orders)
}

/// The pieces on ranks 2 to 7, as in `c4G c6i`.
#[track_caller]
fn midfield(file: &str) -> String {
    let fields = fields(file);
    let pieces = fields["pieces"].as_object().unwrap().iter().filter(|(square, _)| !square.ends_with(['1', '8']));
    pieces.map(|(square, letter)| format!("{square}{}", letter.as_str().unwrap())).collect::<Vec<_>>().join(" ")
}

/// The seat to move, or the result and how it came.
#[track_caller]
fn status(file: &str) -> String {
    let game = play(file).state;
    match game.turn() {
        Turn::Over(outcome) => format!("{} {}", outcome.result(), outcome.how),
        _ => game.name(game.waiting().first().unwrap()).to_owned(),
    }
}

/// The legal orders that start with `from`.
#[track_caller]
fn moves(file: &str, from: &str) -> String {
    let game = play(file).state;
    let mut orders = game.judged().unwrap().legal(game.waiting().first().unwrap());
    orders.retain(|order| order.starts_with(from));
    orders.join(" ")
}

#[track_caller]
fn events(file: &str, what: &str) -> Vec<Value> {
    let events = play(file).steps.into_iter().flat_map(|step| step.events);
    events.filter(|event| event.phrase_name() == what).map(|event| event.facts()).collect()
}

/// The report and the last board, on one line.
#[track_caller]
fn report_text(file: &str) -> String {
    report::game_summary(&play(file)).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn opening(variant: Variant) -> Battle {
    let mut game = setup::set_up(&[Header::new("Variant", variant)]).unwrap();
    play::begin_battle(&mut game, &mut Events::unwanted());
    game
}

fn seat_to_move(game: &Battle) -> Option<Seat> {
    match game.turn() {
        Turn::Open(seat) => Some(seat),
        _ => None,
    }
}

fn apply_order(game: &mut Battle, seat: Seat, order: &Order) {
    game.apply(game.check(seat, order).unwrap(), &mut TableDice::new(&[]), &mut Events::unwanted());
}

fn perft(game: &Battle, depth: u8) -> usize {
    let Some(seat) = seat_to_move(game) else { return 0 };
    if depth == 1 {
        return game.variant.commander(seat).moves(&game.field).count();
    }
    let after = |order: &Order| {
        let mut next = game.clone();
        apply_order(&mut next, seat, order);
        perft(&next, depth - 1)
    };
    game.legal(seat).iter().map(after).sum()
}

#[test]
fn perft_to_four_moves() {
    assert_eq!([1, 2, 3, 4].map(|depth| perft(&opening(Variant::Single), depth)), [24, 564, 18_540, 598_204]);
    assert_eq!([1, 2, 3, 4].map(|depth| perft(&opening(Variant::Double), depth)), [24, 54, 1_274, 2_772]);
}

/// Sparse or crowded, and sometimes with no Ammunition or a retired officer.
fn random_position(luck: &mut SeededRng) -> Battle {
    let mut game = opening(*luck.pick(&[Variant::Single, Variant::Double]));
    game.field = Battlefield::empty(usual_figures());
    let mut free: Vec<_> = BOARD.squares().collect();
    for side in Colour::BOTH {
        let mut kinds = vec![Kind::General];
        kinds.extend((luck.below(5) > 0).then_some(Kind::Ammunition));
        kinds.extend((0..2 + luck.below(24)).map(|_| *luck.pick(&Kind::ALL[2..])));
        for kind in kinds {
            game.field.put(free.swap_remove(luck.below(free.len())), Piece { side, kind });
        }
        game.field.retired[side] = game.variant == Variant::Double && luck.below(3) == 0;
    }
    game.stage = Stage::Turn(game.variant.commander(Seat(luck.below(game.seats().len()) as u8)));
    play::begin_battle(&mut game, &mut Events::unwanted());
    game
}

/// Every order from this square that can be read: any one square, or several along one line.
fn writable(from: Square) -> Vec<Order> {
    let mut lists: Vec<Vec<Square>> = BOARD.squares().map(|to| vec![to]).collect();
    for direction in Direction::ALL {
        let line: Vec<_> = SquareSet::line(from, direction, usual_figures()[Kind::Gun].range()).iter().collect();
        let mut longest: Vec<Vec<Square>> = line.iter().map(|to| vec![*to]).collect();
        while !longest.is_empty() {
            let longer = |list: &Vec<Square>| {
                line.iter().filter(|to| !list.contains(to)).map(|to| [&list[..], &[*to]].concat()).collect::<Vec<_>>()
            };
            longest = longest.iter().flat_map(longer).collect();
            lists.extend(longest.clone());
        }
    }
    let order = |list: &[Square], attack| {
        let mut order = Order::new(from, list[0], attack);
        for square in &list[1..] {
            order.push(*square);
        }
        order
    };
    lists.iter().flat_map(|list| [order(list, false), order(list, true)]).collect()
}

/// Whether `order` is one of the spellings that the manual allows for a legal move.
fn spells(order: &Order, made: &Move) -> bool {
    let named: SquareSet = order.named().iter().copied().collect();
    if made.hits.is_empty() {
        !order.attack && named == SquareSet::of(made.to)
    } else if made.piece.kind == Kind::Shell {
        named == made.hits
    } else {
        (named - made.hits - SquareSet::of(made.to)).is_empty()
    }
}

#[test]
fn the_check_agrees_with_the_move_list_for_every_writable_order() {
    let orders: Vec<_> = BOARD.squares().map(|from| (from, writable(from))).collect();
    let mut luck = SeededRng::new("battle check");
    let mut kinds_that_hit = BTreeSet::new();
    for _ in 0..40 {
        let game = random_position(&mut luck);
        let Some(seat) = seat_to_move(&game) else { continue };
        let listed: Vec<_> = game.variant.commander(seat).moves(&game.field).collect();
        for (from, orders) in &orders {
            let own: Vec<_> = listed.iter().filter(|made| made.from == *from).collect();
            for order in orders {
                let meant: Vec<_> = own.iter().copied().filter(|made| spells(order, made)).copied().collect();
                let checked = game.check(seat, order).map(|legal| legal.made);
                assert_eq!(Vec::from_iter(checked), meant, "{order} in {:?}", game.fields());
            }
        }
        for made in listed {
            assert_eq!(game.check(seat, &made.into()).unwrap().made, made);
            kinds_that_hit.insert((made.piece.kind.letter(), made.hits.len()));
        }
    }
    assert!(kinds_that_hit.is_superset(&[('C', 1), ('I', 1), ('G', 2), ('S', 1), ('S', 2)].into()));
}

#[test]
fn each_general_begins_on_the_left_of_his_ammunition() {
    let pieces = &fields(SINGLE)["pieces"];
    let rank = |rank| ('a'..='h').map(|file| pieces[format!("{file}{rank}")].as_str().unwrap()).collect::<String>();
    assert_eq!([1, 2, 7, 8].map(rank), ["GSCKACSG", "IIIIIIII", "iiiiiiii", "gscakcsg"]);
    assert_eq!((pieces.as_object().unwrap().len(), status(SINGLE).as_str()), (32, "white"));
}

#[test]
fn each_piece_marches_by_its_table() {
    let marches = |kind: &str| moves(&with_staff(&format!("{kind} c3"), "", ""), "c3").replace("c3-", "");
    assert_eq!(marches("gun"), "b2 b4 d2 d4");
    assert_eq!(marches("shell"), "a5 b2 b4 d2 d4 e1 e5");
    assert_eq!(marches("infantry"), "a3 b3 c1 c2 c4 c5 c6 d3 e3 f3");
    assert_eq!(marches("cavalry"), "a3 b3 c1 c2 c4 c5 c6 c7 d3 e3 f3 g3");
    assert_eq!(moves(&with_staff("", "", ""), "b1").replace("b1-", ""), "a2 b2 c1 c2");
}

#[test]
fn a_bad_march_is_told_why() {
    let refused = |order, words| assert_refused(&with_staff("infantry c3 d3", "gun c5", order), words);
    refused("d3-d7", "up to three squares straight");
    refused("c3-d4", "steps diagonally only to attack; from c3 it can march to a3, b3, c1, c2, c4");
    refused("c3-c6", "c5 is occupied");
    refused("c3-d3", "d3 is occupied");
    refused("c3-c3", "infantry marches");
    refused("d3-d4-d5", "a march is one move");
    refused("a1-a3", "the General marches one square");
    refused("e4-e5", "no piece on e4");
    refused("c5-d4", "not White's");
    refused("h1-i1", "i1 is off the board");
    refused("z255xa0", "z255 is off the board");
    refused("c3xc4", "no enemy on c4");
    refused("c3xc5", "attacks only along a diagonal");
    refused("d3-d7", "the nearest legal orders are \"d3-d6\", \"d3-d5\"");
}

#[test]
fn passives_keep_a_clear_mile_and_never_attack() {
    let file = |order| placed(SINGLE, "general c3, ammunition f3, gun a1", "general c5, ammunition h5, gun b2", order);
    assert_refused(&file("c3-d4"), "d4 touches c5");
    assert_refused(&file("f3-g4"), "g4 touches h5");
    assert_refused(&file("c3xb2"), "the General never attacks");
    assert_eq!(moves(&file(""), "c3"), "c3-b3 c3-c2 c3-d2 c3-d3");
    assert_eq!(moves(&file(""), "f3"), "f3-e2 f3-e3 f3-e4 f3-f2 f3-f4 f3-g2 f3-g3");
}

#[test]
fn a_gun_steps_and_takes_everything_in_range_however_the_order_is_spelt() {
    for order in ["c2xc4xc5xc6", "c2xc5", "c2-c6", "c2xc3", "c2-c3", "c2xc6xc4", "c2-c3xc4", "c2 takes c4, c5 and c6"] {
        assert_eq!(midfield(&with_staff("gun c2", "infantry c4 c5 c6 c7", order)), "c3G c7i", "{order}");
    }
    let game = play(&with_staff("gun c6", "infantry c4 c2", "")).state;
    assert_eq!(game.check_order(Seat(0), "c6-c5").unwrap().to_string(), "c6xc4xc2");
    assert_refused(&with_staff("gun c2", "infantry c4 c7", "c2xc7"), "range of four squares, and c7 is five from c2");
    assert_refused(&with_staff("gun c2", "infantry c4 c6", "c2xc5"), "no enemy on c5");
    assert_refused(&with_staff("gun c2", "infantry c4 c6", "c2-c5"), "a gun marches one square diagonally");
    assert_refused(&with_staff("gun c2", "infantry c4 c6", "c2xc4xc5"), "no enemy on c5");
    assert_refused(&with_staff("gun c2", "infantry c7", "c2xc3"), "no enemy on c3");
}

#[test]
fn a_friend_within_range_masks_on_either_side_of_the_enemy() {
    assert_refused(&with_staff("gun c2, infantry c6", "infantry c4", "c2xc4"), "masked by the friend on c6");
    assert_refused(&with_staff("gun c2, infantry c4", "infantry c6", "c2xc6"), "masked by the friend on c4");
    assert_eq!(midfield(&with_staff("gun c2, infantry c7", "infantry c4", "c2xc4")), "c3G c7I");
}

#[test]
fn infantry_fires_diagonally_at_two_squares_in_any_direction() {
    assert_eq!(moves(&with_staff("infantry d4", "gun b2 b6 e3 g7", ""), "d4x"), "d4xb2 d4xb6");
    assert_eq!(midfield(&with_staff("infantry c3", "gun e5 f6", "c3-d4")), "d4I f6g");
}

#[test]
fn firing_needs_an_empty_square_to_step_onto() {
    assert_refused(&with_staff("infantry c3", "gun d4", "c3xd4"), "d4 is occupied");
    assert_refused(&with_staff("gun c3", "gun c4 c5", "c3xc5"), "c4 is occupied");
    assert_refused(&with_staff("shell c3, gun c4", "gun c5", "c3xc5"), "c4 is occupied");
}

#[test]
fn a_shell_chooses_its_victims_and_fires_over_anybody() {
    let file = |order| with_staff("shell c3", "infantry c5, gun c6 c7", order);
    assert_eq!(moves(&file(""), "c3x"), "c3xc5 c3xc5xc6 c3xc6");
    assert_eq!(midfield(&file("c3xc5")), "c4S c6g c7g");
    assert_eq!(midfield(&file("c3-c6")), "c4S c5i c7g");
    assert_eq!(midfield(&file("c3xc6xc5")), "c4S c7g");
    assert_refused(&file("c3xc4"), "a shell chooses");
    assert_refused(&file("c3xc7"), "range of three squares");
    let overhead = |order| events(&file(order), "attacked")[0]["overhead"].clone();
    assert_eq!(["c3xc5", "c3xc6", "c3xc5xc6"].map(overhead), [false, true, false]);
    assert_eq!(midfield(&with_staff("shell c3, infantry c5", "gun c6", "c3xc6")), "c4S c5I");
    assert_refused(&with_staff("shell c3, infantry c5", "gun c6", "c3xc5xc6"), "no enemy on c5");
}

#[test]
fn cavalry_takes_the_square_that_it_steps_onto() {
    let file = |order| with_staff("cavalry c3, gun b2", "gun d4 e5", order);
    assert_eq!(midfield(&file("c3xd4")), "b2G d4C e5g");
    assert_refused(&file("c3xe5"), "range of one square");
    assert_refused(&file("c3xb2"), "no enemy on b2");
    assert_refused(&file("c3-b4"), "steps diagonally only to attack");
}

/// White's gun on a4 can take the Ammunition.
fn raid(rules: &str, black: &str, orders: &str) -> String {
    placed(rules, "general a1, ammunition b1, gun a4", &format!("general h8, ammunition a8, {black}"), orders)
}

#[test]
fn a_side_loses_with_its_general_or_its_last_piece_that_can_fight() {
    let won = placed(SINGLE, "general a1, ammunition b1, gun h4", "general h8, ammunition a8, gun b7", "h4xh8\n");
    assert_eq!(status(&won), "white general-taken");
    assert_refused(&format!("{won}b7-c6"), "the game is over");
    assert_eq!(status(&raid(SINGLE, "gun d7, infantry e7", "a4xa8")), "white disarmed");
    assert_eq!(status(&raid(SINGLE, "gun d4", "a4xd4")), "white disarmed");
}

#[test]
fn without_ammunition_only_cavalry_and_the_general_move_but_the_rest_still_block() {
    let file = |order: &str| raid(SINGLE, "gun d5, shell f7, infantry g5, cavalry g6 h6", &format!("a4xa8\n{order}"));
    for order in ["d5xa5", "d5-e4", "f7-e6", "g5-g4"] {
        assert_refused(&file(order), "without Ammunition");
    }
    assert_refused(&file("g6-g4"), "g5 is occupied");
    assert_eq!(midfield(&file("h8-h7\na5xd5")), "b5G f7s g5i g6c h6c h7k");
    assert_eq!(events(&file(""), "paralysed"), [json!({"what": "paralysed", "side": "black", "pieces": 3})]);
}

/// Black's cavalry goes to and fro from g6, and White's Ammunition answers from b1.
fn shuffle(rounds: usize) -> String {
    ["g6-g7\nb1-c1\n", "g7-g6\nc1-b1\n"].into_iter().cycle().take(rounds).collect()
}

#[test]
fn the_last_cavalry_draws_with_its_own_tenth_move() {
    let file = |orders: &str| raid(SINGLE, "cavalry g6", &format!("a4xa8\n{}{orders}", shuffle(9)));
    assert_eq!(status(&file("")), "black");
    assert!(report_text(&file("")).contains("Black's last cavalry draws the game in one more move."));
    assert_eq!(status(&file("h8-g8\nc1-b1")), "black", "the General's moves do not count");
    assert_eq!(status(&file("h8-g8\nc1-b1\ng7-g6")), "draw retreat-covered");
}

#[test]
fn the_ten_moves_start_only_when_both_the_ammunition_and_the_other_cavalry_are_gone() {
    let two = format!("a4xa8\n{}h8-g8\na5xd5\n", shuffle(12));
    let with_ammunition = format!("a1-a2\n{}h8-g8\na4xa8\n", shuffle(12));
    for (black, before) in [("cavalry g6 d5", two), ("cavalry g6", with_ammunition)] {
        let file = |orders: &str| raid(SINGLE, black, &format!("{before}{}{orders}", shuffle(9)));
        assert_eq!(status(&file("")), "black");
        assert_eq!(status(&file("g7-g6")), "draw retreat-covered");
        assert_eq!(events(&file(""), "retreat_began").len(), 1);
    }
}

#[test]
fn the_tenth_move_wins_if_it_can_and_a_lesser_capture_still_draws() {
    let file = |white| {
        let orders = format!("{}g7xf6", shuffle(9));
        placed(&format!("{SINGLE}First: black\n"), white, "general h8, cavalry g6", &orders)
    };
    assert_eq!(status(&file("general f6, ammunition b1, gun a4")), "black general-taken");
    assert_eq!(status(&file("general a1, ammunition b1, gun f6")), "black disarmed");
    assert_eq!(status(&file("general a1, ammunition b1, gun f6 a4")), "draw retreat-covered");
}

#[test]
fn a_hundred_moves_with_no_capture_draw() {
    let file = |orders: String| with_staff("gun c3", "cavalry g6, infantry c5", &orders);
    let ninety_nine = format!("a1-a2\n{}", shuffle(49));
    assert_eq!(status(&file(ninety_nine.clone())), "black");
    assert_eq!(status(&file(format!("{ninety_nine}g7-g6"))), "draw lull");
    let afresh = format!("a1-a2\n{}a8-b8\nc3xc5\n{}b8-a8\n", shuffle(48), shuffle(49));
    assert_eq!(status(&file(afresh.clone())), "white");
    assert_eq!(status(&file(format!("{afresh}a2-a1"))), "draw lull");
}

/// With no Ammunition, and walled in by its own paralysed guns.
const WALLED_WHITE: &str = "general a1, cavalry a2 b1, gun a3 b2 c1";
const WALLED_BLACK: &str = "general h8, cavalry h7 g8, gun h6 g7 f8";

#[test]
fn a_blocked_side_is_passed_over_and_two_are_a_draw() {
    let file = |orders| placed(SINGLE, "general a1, ammunition b1, gun h2", WALLED_BLACK, orders);
    assert_eq!(status(&file("a1-a2\na2-a1")), "white");
    assert_eq!(events(&file("a1-a2\na2-a1"), "passed_over").len(), 2);
    assert_eq!(moves(&file("h2xh6"), ""), "h7-h4 h7-h5 h7-h6");
    for rules in [SINGLE, DOUBLE] {
        assert_eq!(status(&placed(rules, WALLED_WHITE, WALLED_BLACK, "")), "draw deadlock");
    }
}

#[test]
fn the_double_game_goes_infantry_then_rear_for_each_side() {
    let orders = ["d2-d4", "white-rear: d1-d2", "e7-e6", "black: e8-e7"];
    let file = |count: usize| format!("{DOUBLE}{}\n", orders[..count].join("\n"));
    assert_eq!(
        [0, 1, 2, 3, 4].map(|count| status(&file(count))),
        ["white", "white-rear", "black", "black-rear", "white"]
    );
    assert_eq!([0, 1].map(|count| fields(&file(count))["officer"].clone()), ["infantry", "rear"]);
    assert_eq!(fields(SINGLE)["officer"], Value::Null);
    assert!(report_text(&file(3)).contains("Black's rear officer is to move."));
    assert!(report_text(&file(2)).contains("4 . . .[I]. . . . 4 3 . . . . . . . . 3 2 I I I[K]I I I I 2 1 G S C * A"));
    assert_refused(&format!("{}e2-e4", file(1)), "turn of White's rear officer");
    assert_refused(&format!("{}d2-d3", file(4)), "must move infantry while any can march or attack");
    assert_eq!(status(&format!("{DOUBLE}First: black\ne7-e6")), "black-rear");
}

const FREE_BLACK: &str = "general h8, ammunition g8, infantry h6, cavalry a8";

#[test]
fn a_hemmed_in_infantry_officer_moves_a_passive_and_the_rear_may_move_it_again() {
    let file = |black, orders| placed(DOUBLE, "infantry a1, general a2, ammunition e1, gun b1", black, orders);
    assert_eq!(moves(&file(FREE_BLACK, ""), ""), "a2-a3 a2-b2 a2-b3 e1-d1 e1-d2 e1-e2 e1-f1 e1-f2");
    assert_refused(&file(FREE_BLACK, "b1-c2"), "is hemmed in");
    assert_eq!(midfield(&file(FREE_BLACK, "a2-a3\na3-a4")), "a4K h6i");
    assert!(report_text(&file(FREE_BLACK, "a2-a3")).contains("The infantry being hemmed in"));
    assert_eq!(moves(&file("general h8, ammunition g8, infantry c3", ""), ""), "a1xc3", "an attack is a move");
}

#[test]
fn an_infantry_officer_who_cannot_move_retires_for_good() {
    let white = "infantry a1, general a2, ammunition b1, gun a3 b2 b3 c1 c2";
    let file = |orders| placed(DOUBLE, white, FREE_BLACK, orders);
    assert_eq!(status(&file("")), "white-rear");
    assert_eq!(events(&file(""), "officer_retired")[0]["why"], "hemmed_in");
    let freed = "a3-b4\nh6-h5\na8-b8\na2-a3\nh5-h6\nb8-a8\n";
    assert_eq!(status(&file(freed)), "white-rear");
    assert_refused(&file(&format!("{freed}a1-a2")), "stands idle");
}

#[test]
fn being_hemmed_in_is_judged_only_on_the_officers_own_turn_and_may_lose_the_game() {
    let file = |orders| {
        let black = "general h8, ammunition g8, infantry a3 b3 c1 c2 h6, gun b2";
        placed(&format!("{DOUBLE}First: black\n"), "infantry a1, general a2, ammunition b1", black, orders)
    };
    assert_eq!(status(&file("h6-h5")), "black-rear");
    assert_eq!(status(&file("h6-h5\nb2-c3")), "white");
    assert_eq!(status(&file("h6-h5\ng8-f8")), "black disarmed");
}

#[test]
fn the_infantry_officer_retires_with_his_last_piece_or_the_ammunition() {
    for (order, why) in [("a4xd4", "no_infantry"), ("a4xa8", "no_ammunition")] {
        let file = raid(DOUBLE, "infantry d4, cavalry g6 h6", order);
        assert_eq!(status(&file), "black-rear");
        assert_eq!(
            events(&file, "officer_retired")[1],
            json!({"what": "officer_retired", "side": "black", "why": why})
        );
        assert!(report_text(&file).contains("Black's infantry officer has retired"));
    }
}

#[test]
fn a_rear_officer_with_no_move_is_passed_over_but_comes_back() {
    let file = |orders| placed(DOUBLE, "general a1, ammunition b1, infantry a2 b2 c2 c1 h2", FREE_BLACK, orders);
    assert_eq!(status(&file("h2-h3")), "black");
    assert!(report_text(&file("h2-h3")).contains("White's rear officer had no move"));
    assert_eq!(status(&file("h2-h3\nh6-h5\na8-b8\na2-a3")), "white-rear");
}

#[test]
fn events_follow_a_piece_by_its_origin_and_losses_are_counted() {
    let file = format!("{SINGLE}h2-h5\nb7-b5\nh5xf7\ne7-e5\ng6xe8");
    let last = &events(&file, "attacked")[1];
    assert_eq!(last["unit"], json!({"side": "white", "kind": "infantry", "post": "h2"}));
    assert_eq!(last["victims"], json!([{"side": "black", "kind": "general", "post": "e8", "at": "e8"}]));
    let losses = play(&file).state.judged().unwrap().losses().into_iter().filter(|loss| loss.count > 0);
    let losses: Vec<_> = losses.map(|loss| format!("{} {} {}", loss.side, loss.what, loss.count)).collect();
    assert_eq!(losses, ["black generals 1", "black infantry 1"]);
    assert!(
        report_text(&with_staff("gun c2", "infantry c4 c6, shell c5", "c2xc4"))
            .contains("two infantry battalions and a shell battery")
    );
}

#[test]
fn a_position_that_is_set_up_is_checked_and_judged() {
    let refused = |header: &str, words| assert_refused(&format!("{SINGLE}{header}"), words);
    refused("Variant: treble", "either \"single\"");
    refused("Variant: double\nVariant: single", "given twice");
    refused("First: red", "must begin with \"white\"");
    refused("Place: white archer c3", "I expect \"general\"");
    refused("Place: white gun c3, archer c4", "I expect \"general\"");
    refused("Place: white gun", "I need the squares");
    refused("Place: white gun c9", "c9 is off the board");
    refused("Place: white gun c3\nPlace: black gun c3", "c3 is named twice");
    refused("Place: white ammunition a1 b1", "only one Ammunition");
    assert_eq!(refusal(&placed(SINGLE, "general a1", "gun h8", "a1-a2")).0, 3);
    assert_eq!(status(&placed(SINGLE, "general a1, gun c3", "general h8, cavalry c6", "")), "black disarmed");
    assert_eq!(status(&placed(SINGLE, "general a1", "general h8", "")), "draw deadlock");
}

#[test]
fn a_challenge_pins_its_variant() {
    let terms = |options, given: &[Header]| setup::terms(options, given).map_err(|error| error.reason.key);
    assert_eq!(terms("", &[]), Ok(vec![Header::new("Variant", "single")]));
    assert_eq!(terms("the Double game", &[]), Ok(vec![Header::new("Variant", "double")]));
    assert_eq!(terms("", &[Header::new("Variant", "double")]), Ok(vec![]));
    assert_eq!(terms("double quick", &[]), Err("battle.which_variant"));
}

#[test]
fn the_bot_takes_a_general_and_saves_its_own() {
    let advice =
        |file: &str| play(file).state.judged().unwrap().advise(Seat(0), &mut SeededRng::new("advice").0).unwrap();
    assert_eq!(advice(&with_staff("gun h4 c3", "shell c5 c6", "")), "h4xh8");
    let threatened = |orders: &str| with_staff("", "gun a5", orders);
    assert!(!moves(&threatened(&advice(&threatened(""))), "a5x").contains("a1"));
}

#[test]
fn the_bot_takes_the_draw_that_its_last_cavalry_has_earned() {
    let file = raid(SINGLE, "cavalry g6", &format!("a4xa8\n{}", shuffle(9)));
    let advice = play(&file).state.judged().unwrap().advise(Seat(1), &mut SeededRng::new("advice").0).unwrap();
    assert_eq!(status(&format!("{file}{advice}")), "draw retreat-covered");
}

#[test]
fn the_bot_beats_random_play() {
    let mut luck = SeededRng::new("battle match");
    for (variant, side) in [Variant::Single, Variant::Double].into_iter().flat_map(|v| Colour::BOTH.map(|s| (v, s))) {
        let mut game = opening(variant);
        while let Some(seat) = seat_to_move(&game) {
            let is_advised = variant.commander(seat).side == side;
            let order =
                if is_advised { game.advise(seat, &mut luck.0).unwrap() } else { *luck.pick(&game.legal(seat)) };
            apply_order(&mut game, seat, &order);
        }
        assert!(matches!(game.turn(), Turn::Over(outcome) if outcome.result() == side.name()), "{variant} {side}");
    }
}

#[test]
fn the_strict_parser_reads_back_every_legal_order() {
    let mut luck = SeededRng::new("battle spelling");
    let mut most_victims = 0;
    for _ in 0..300 {
        let game = random_position(&mut luck);
        let Some(seat) = seat_to_move(&game) else { continue };
        for order in game.legal(seat) {
            let legal = game.check(seat, &order).unwrap();
            let parsed = Battle::parse(&legal.to_string()).unwrap_or_else(|| panic!("{legal}"));
            assert_eq!(game.check(seat, &parsed), Ok(legal));
            most_victims = most_victims.max(legal.made.hits.len());
        }
    }
    assert_eq!(most_victims, 3);
}

#[test]
fn what_the_strict_parser_accepts_means_the_same_to_the_lenient_reader() {
    let odd = [
        "c2xc4xc7", "c2xc4xd4", "c2xc4xc4", "c2xc2xc3", "x1xx2xx3", "c2xc100", "c02-c3", "z99-a1", "c2xc4x", "c2-c3xc4",
    ];
    let written = BOARD.squares().flat_map(writable).map(|order| order.to_string());
    // The strict parser knows no position, and so takes the longest range that house rules may give.
    let game = setup::set_up(&[Header::new("Piece", "gun, range 7")]).unwrap();
    for text in written.chain(odd.map(String::from)) {
        if let Some(order) = Battle::parse(&text) {
            assert_eq!(game.read_here(&text), Reading::Order(order), "{text}");
        }
    }
    for text in ["", "c2", "c2c4", "C2-C4", "c2-c4 ", "c2 x c4", "c2xc6xc4", "c2-c3-c4"] {
        assert_eq!(Battle::parse(text), None, "{text}");
    }
}
