//! A deployment that comes with the acceptance, and changing a sealed order.

use crate::support::{ANN, BOB, Club, Draft, Match, run_on};

/// Each player's own mail must prove all of his part.
#[track_caller]
fn assert_proved(club: &Club, record: &str) {
    for player in [ANN, BOB] {
        club.audit_for(player, record, &[]).ok();
    }
}

#[test]
fn a_deployment_with_the_acceptance_makes_three_mails_in_and_five_out() {
    for sides in ["", "as white", "as black"] {
        let club = Club::new();
        let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war {sides}")));
        let [kept] = club.send(ann.reply("accept the ford\ndeploy horse c7, foot a1, general c7"));
        kept.expect("notice", "| deploy horse c7");
        let [to_ann, to_bob] = club.send(bob.reply("deploy archer b2\naccept the hill"));
        assert!(to_ann.is_waiting != to_bob.is_waiting);

        let record = club.export(&to_ann.game).ok().out;
        let pieces = run_on("adjudicate --json", &record).ok().json()["pieces"].clone();
        let expected = match to_ann.says("You command White") {
            true => [("c7", "H"), ("a1", "F"), ("q17", "a")],
            false => [("p12", "h"), ("r18", "f"), ("b2", "A")],
        };
        for (square, piece) in expected {
            assert!(pieces[square].as_str().is_some_and(|found| found.starts_with(piece)), "{square} in {pieces}");
        }
        assert_proved(&club, &record);
    }
}

#[test]
fn an_early_deployment_is_secret_can_be_changed_and_is_checked_at_once() {
    let club = Club::new();
    let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war")));
    club.send::<1>(ann.reply("deploy arthur"))[0].expect("refusal", "You have not yet accepted");
    let [_, refusal] = club.send(ann.reply("accept the ford\ndeploy horse c9"));
    let [first] = club.send(refusal.expect("refusal", "c9").reply("deploy horse c7"));
    let [second] = club.send(first.reply("deploy horse d6"));
    second.expect("notice", "It takes the place of the whole of your earlier one: | deploy horse c7");

    let mut game = Match { club: &club, latest: club.send::<2>(bob.reply("Yes please")).to_vec() };
    assert!(!game.latest[0].is_waiting && game.latest[1].is_waiting);
    for shown in [&game.latest[1].text, &game.latest[1].html, &game.record()] {
        assert!(!shown.contains("horse d6") && !shown.contains("horse o13"));
    }
    game.write(1, "deploy modred");
    assert!(game.record().contains("deploy horse d6") || game.record().contains("deploy horse o13"));
    club.audit_for(BOB, &game.record(), &[]).ok();
}

#[test]
fn a_judge_that_alters_an_early_deployment_is_exposed() {
    let club = Club::new();
    let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war as black")));
    club.tamper(&ann, "accept the ford\ndeploy horse c7", "accept the ford\ndeploy horse c6");
    let [begun, _] = club.send(bob.reply("accept the hill\ndeploy arthur"));
    club.audit_for(ANN, &club.export(&begun.game).ok().out, &[]).fails(1, "deploy horse p12");
}

#[test]
fn a_sealed_order_can_be_changed_until_the_turn_is_played() {
    let club = Club::new();
    let mut game = club.begin("chessboard-war");
    let call = game.latest[0].clone();
    game.write(0, "deploy horse c7")[0].expect("report", "To change it, reply with the whole order again");
    game.write(0, "deploy horse c9")[0].expect("refusal", "c9");
    let changed = game.write(0, "deploy horse d7\ndeploy horse e7");
    changed[0].expect("report", "It takes the place of the whole of your earlier one: | deploy horse c7");
    changed[1].expect("refusal", "the one above stands");
    assert!(changed.iter().all(|letter| letter.to == ANN));

    game.write(1, "deploy foot r18")[1].expect("report", "| 1. Ann: deploy horse d7 | 2. You: deploy foot r18");
    assert_eq!(run_on("adjudicate --json", game.record()).ok().json()["orders"], 2);
    assert_proved(&club, &game.record());
    club.send::<1>(call.reply("deploy horse f7"))[0].expect("refusal", "the game has moved on");

    // A Sent folder that lacks the change accuses nobody.
    let mut sent = club.written_by(ANN);
    sent.retain(|mail| !String::from_utf8_lossy(mail).contains("deploy horse d7"));
    sent.pop();
    club.audit_with(&club.inbox_of(ANN), &sent, &game.record(), &[]).not_proved();
}

#[test]
fn the_letter_that_called_for_orders_will_do_to_change_them() {
    let club = Club::new();
    let mut game = club.begin("hundred-years");
    let call = game.latest[0].clone();
    let orders = run_on("moves", game.record()).ok().out;
    let order = orders.lines().find(|order| *order != "continue").unwrap();
    game.write(0, order);
    club.send::<1>(call.tap("continue"))[0].expect("report", "It takes the place of");
    game.write(1, "continue");
    game.write(1, "resign");
    assert!(game.record().contains("\nwhite: continue\n"), "{}", game.record());
    assert_eq!(game.audit()["valid"], true);
}

#[test]
fn a_judge_that_goes_back_to_an_earlier_sealed_order_does_not_pass() {
    let club = Club::new();
    let mut game = club.begin("chessboard-war");
    game.write(0, "deploy horse c7");
    club.tamper(&game.latest[0], "deploy horse d7", "deploy horse c7");
    game.write(1, "deploy foot r18");
    club.audit_for(ANN, &game.record(), &[]).not_proved().says("you sent something else as well");
}
