//! How many mails a whole game takes. `cargo test --lib mail_counts -- --nocapture` prints them.

use super::SeededRng;
use crate::engine::registry;
use crate::rules::RuleSet;
use crate::testing::{ANN, BOB, Club, Draft, PLAYERS};

#[derive(Debug, Default, PartialEq)]
struct Count {
    received: usize,
    sent: usize,
    pictures: usize,
}

/// The built-in player has both sides, and sends one order in each mail. Gives the count and the number of orders.
fn play(rules: &RuleSet, deploys_early: bool) -> (Count, usize) {
    let club = Club::seeded();
    let mut count = Count::default();
    let mut send = |mail: Draft| {
        let answers = club.exchange(&mail);
        assert!(answers.iter().all(|answer| answer.kind != "refusal"), "{answers:?}");
        count.received += 1;
        count.sent += answers.len();
        count.pictures += answers.iter().filter(|answer| !answer.pictures.is_empty()).count();
    };
    send(Draft::new(ANN, &format!("challenge {BOB} {} as white", rules.name)));
    let deployments = club.game().ledger.state().judged().unwrap().early_deployments();
    let mut mails: Vec<_> = PLAYERS.iter().map(|player| (*player, format!("accept for {player}"))).collect();
    for (place, deployment) in deployments.into_iter().take(2).enumerate() {
        match deploys_early {
            true => mails[place].1 += &format!("\n{deployment}"),
            false => mails.push((PLAYERS[place], deployment)),
        }
    }
    for (player, text) in mails {
        send(club.next_mail(player, &text));
    }
    let mut luck = SeededRng::new(rules.name);
    loop {
        let ledger = club.game().ledger;
        let Some(seat) = ledger.state().waiting().first() else { return (count, ledger.orders_played()) };
        let order = ledger.state().judged().unwrap().advise(seat, &mut luck.0).unwrap();
        send(club.next_mail(PLAYERS[ledger.player_at(seat).unwrap().index()], &order));
    }
}

#[test]
fn no_mail_brings_a_player_two_letters_and_an_early_deployment_saves_five() {
    for rules in registry::judged() {
        let (count, orders) = play(rules, true);
        println!("{}: {orders} orders, {count:?}", rules.name);
        assert!(count.received <= orders + 3 && count.sent < 2 * count.received, "{}: {count:?}", rules.name);
        if count.received < orders + 3 {
            let (late, same_orders) = play(rules, false);
            println!("{}, deploying afterwards: {late:?}", rules.name);
            assert_eq!((late.received, late.sent, same_orders), (count.received + 2, count.sent + 3, orders));
        }
    }
}
