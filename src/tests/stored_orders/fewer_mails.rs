//! Full-army games, played with stored orders and counted again without.

use super::*;
use crate::dice::Dice;
use crate::engine::{GameState, registry};
use crate::rules::Seat;

/// What a player hopes for, or expects of his arrows.
struct Every(u16);

impl Dice for Every {
    fn roll(&mut self, sides: u16) -> u16 {
        self.0.min(sides)
    }
}

/// Each army's deployment, and the marches by which it closes its ranks up before any blow is struck.
fn opening(player: usize) -> String {
    let (array, ranks): (_, &[_]) = match player {
        0 => (
            "arthur",
            &[("abdefghiklmnoqr", 7, 8), ("defhikl", 6, 7), ("defhikl", 5, 6), ("def", 4, 5), ("hikl", 3, 5)],
        ),
        _ => ("modred", &[("opqr", 12, 11), ("eghjkmn", 13, 11), ("opqr", 13, 12), ("eghjkmn", 14, 12)]),
    };
    let marches = ranks
        .iter()
        .flat_map(|(files, from, to)| files.chars().map(move |file| format!("\nmarch {file}{from} to {file}{to}")));
    format!("deploy {array}\nalways fire{}", marches.collect::<String>())
}

/// The built-in player's next raid, as one line. He knows no die, and supposes that the enemy will mark time.
fn raid(state: &GameState, seat: Seat, luck: &mut SeededRng) -> String {
    let mut state = state.clone();
    let mut text = "cancel plan\ncancel conditionals\n".to_owned();
    let mut joint = "";
    let mut orders = 0;
    let mut has_waited = false;
    while let Some(next) = state.waiting().first().filter(|_| orders < 12) {
        let order = if next == seat {
            state.judged().unwrap().advise(seat, &mut luck.0)
        } else {
            state.judged().unwrap().example(next)
        }
        .unwrap();
        let is_volley = order.starts_with("fire");
        state = state.copy_after(next, &order, &mut Every(if is_volley { 1 } else { 6 }));
        if next != seat {
            has_waited = true;
        } else if !is_volley {
            let condition = if std::mem::take(&mut has_waited) { "any" } else { "slain" };
            text += &if orders == 0 { order } else { format!("{joint}if {condition} then {order}") };
            joint = if orders == 0 { "\n" } else { ", " };
            orders += 1;
        }
    }
    text
}

/// Gives the game, and how many orders its first two mails set off.
fn with_stored_orders(salt: &str) -> (Match, usize) {
    let mut game = Match::of(registry::judged().next().unwrap(), "", salt);
    let mut luck = SeededRng::new("raids");
    game.write(0, &opening(0));
    game.write(1, &opening(1));
    let marched = game.orders().len();
    loop {
        let Game { ledger, .. } = game.game();
        let Some(seat) = ledger.state().waiting().first() else { return (game, marched) };
        game.write(ledger.player_at(seat).unwrap().index(), &raid(ledger.state(), seat, &mut luck));
    }
}

/// As few mails as there could be: all of a side's orders in a row go in one, as if he knew the dice.
fn plain_mails(orders: &[(String, String, bool)]) -> Vec<(usize, String)> {
    let (deployments, play) = orders.split_at(2);
    let runs = deployments.chunks(1).chain(play.chunk_by(|one, next| one.0 == next.0));
    let mail = |run: &[(String, String, bool)]| {
        let text: Vec<_> = run.iter().map(|(_, order, _)| order.as_str()).collect();
        (usize::from(run[0].0 == "black"), text.join("; "))
    };
    runs.map(mail).collect()
}

/// Prints the figures of docs/plans.md.
#[test]
fn a_full_army_game_takes_under_a_third_of_the_mails() {
    for salt in ["dawn", "noon", "dusk"] {
        let (stored, marched) = with_stored_orders(salt);
        let orders = stored.orders();
        let plain = plain_mails(&orders);
        let opening = plain_mails(&orders[..marched]).len();
        let with = stored.mails;
        let without = plain.len();
        println!("{salt}: {} orders; {with} mails against {without}, the opening 2 against {opening}", orders.len());
        assert!(3 * with <= without && stored.record().contains("king-slain"));
        stored.assert_proved();
        if salt == "dawn" {
            let mut again = Match::of(registry::judged().next().unwrap(), "", salt);
            for (player, text) in &plain {
                again.mail(*player, text);
            }
            assert_eq!(story(&stored), story(&again));
        }
    }
}

fn story(game: &Match) -> Vec<String> {
    let is_told = |line: &&str| ["Throw:", "Ruling:", "Result:"].iter().any(|key| line.starts_with(key));
    game.record().lines().filter(is_told).map(str::to_owned).collect()
}
