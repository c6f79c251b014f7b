//! Legality and odds, with nothing thrown.

use super::*;
use crate::engine::registry;

#[test]
fn the_odds_are_the_rules_own_whatever_the_next_throw_is() {
    let told = [0, 1, 2].map(|salt| {
        let mut game = Match::salted("horse c3, foot h2 i16, archer k8 l8", "foot c5 h3 k10", salt);
        let before = game.record();
        let orders = ["c3-c5", "h2xh3", "fire all", "i16-i17", "c3-e3", "c3-c4"];
        assert_eq!(game.mail(0, &orders.map(|order| format!("preview {order}\n")).concat()), ["notice"]);
        assert_eq!(game.record(), before);
        for words in [
            "\"c3xc5\" is legal, and needs dice. The exact chances: - 92% that an enemy falls - 8% that one of your own",
            "31% that an enemy falls - 39% that one of your own",
            "31% that an enemy falls - 0% that one of your own",
            "83% that one of your own falls - 17% that it wins the game",
            "\"c3-e3\" is legal, and needs no dice",
            "\"c3-c4\" is not legal now",
        ] {
            game.expect(0, words);
        }
        game.checked.told[0].one_line()
    });
    assert!(told[0] == told[1] && told[1] == told[2]);
}

#[test]
fn too_many_dice_are_sampled() {
    let mut game = Match::placed("archer j8 k8 l8 m8 i8 k9", "foot k10");
    game.mail(0, "preview fire all");
    game.expect(0, "By 1000 trials");
    let text = game.checked.told[0].one_line();
    let percent: f64 = text.split("% that an enemy").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    assert!((percent - 100.0 * (1.0 - (5.0f64 / 6.0).powi(6))).abs() < 5.0, "{text}");
    game.refuse(0, &"preview k9-k8\n".repeat(11), "10 orders");
}

#[test]
fn any_games_order_can_be_previewed() {
    for rules in registry::judged() {
        let mut game = Match::of(rules, "", "dawn");
        let Game { ledger, .. } = game.game();
        let seat = ledger.state().waiting().first().unwrap();
        let player = ledger.player_at(seat).unwrap();
        let order = ledger.state().judged().unwrap().example(seat).unwrap();
        assert_eq!(game.write(player.index(), &format!("preview {order}")), "");
        game.expect(player.index(), "is legal");
    }
}
