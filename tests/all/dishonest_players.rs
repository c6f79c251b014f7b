//! What a forger, a peeper or a sharp player cannot do.

use std::os::unix::fs::PermissionsExt;

use crate::support::{ANN, BOB, Club, Draft, run_on};

#[test]
fn a_forged_from_moves_nothing_and_the_forger_learns_nothing() {
    let club = Club::new();
    let game = club.battle("horse c7", "archer p12");
    let before = game.record();
    let [ann, bob] = [&game.latest[0], &game.latest[1]];
    let guessed = format!("{}000000000000", &ann.token()[..ann.token().len() - 12]);
    for text in ["c7-c9", "resign", "draw", "record", "say hello"] {
        let forgeries = [
            Draft { headers: vec![("Reply-To", BOB.to_owned())], ..Draft::new(ANN, text) },
            Draft { from: ANN.to_owned(), ..bob.reply(text) },
            Draft { subject: guessed.clone(), ..Draft::new(ANN, text) },
        ];
        for forgery in forgeries {
            let [refusal] = club.send(forgery);
            assert!(refusal.kind == "refusal" && refusal.to == ANN && !refusal.raw.contains(bob.token()));
        }
    }
    // Her own token, from another address.
    let [refusal] = club.send(Draft { from: "eve@club.test".to_owned(), ..ann.reply("c7-c9") });
    assert!(refusal.expect("refusal", "sent to another address").game.is_empty() && !refusal.raw.contains(ann.token()));
    assert_eq!(game.record(), before);
}

#[test]
fn a_player_who_has_lost_his_mail_can_go_on_from_the_refusal() {
    let club = Club::new();
    let game = club.battle("horse c7", "archer p12");
    let [refusal] = club.send(Draft::new(ANN, "c7-c9"));
    let [report, _] = club.send(refusal.reply("c7-c9"));
    report.expect("report", "You: c7-c9");

    club.begin("chessboard-war");
    let [refusal] = club.send(Draft::new(BOB, "p12-p11"));
    refusal.expect("refusal", "you have several games");
    let [refusal] = club.send(Draft::new(BOB, &format!("board {}", game.latest[1].game)));
    let [_, report] = club.send(refusal.reply("p12-p11"));
    report.expect("report", "You: p12-p11");
}

#[test]
fn a_reply_to_an_old_position_moves_nothing_and_resigns_only_when_confirmed() {
    let club = Club::new();
    let mut game = club.battle("horse c7", "archer p12");
    let old = game.latest[0].clone();
    game.play("c7-c9 p12-p11");
    let before = game.record();
    for order in ["a1-a2", "draw"] {
        let [refusal] = club.send(old.reply(order));
        assert!(refusal.expect("refusal", "older mail").text.contains("[a]") && refusal.is_waiting);
        assert_eq!(refusal.token(), game.latest[0].token());
    }
    assert_eq!(game.record(), before);
    let [asked] = club.send(old.reply("resign"));
    assert_eq!(game.record(), before);
    let [_, bob] = club.send(asked.expect("refusal", "reply to this mail with \"resign\"").reply("resign"));
    bob.expect("report", "You have won by resignation");
}

#[test]
fn the_other_seats_acceptance_or_sealed_order_leaves_a_token_good_until_the_position_changes() {
    let club = Club::new();
    let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war as black")));
    let [ann_accepted] = club.send(ann.reply("accept"));
    let [_, bob_sealed] = club.send(bob.reply("accept\ndeploy arthur"));
    let [ann, bob] = club.send(ann_accepted.reply("deploy modred"));
    assert_ne!(ann.is_waiting, bob.is_waiting);
    let [refusal] = club.send(bob_sealed.reply("a7-a8"));
    refusal.expect("refusal", "older mail");
}

#[test]
fn a_deployment_is_in_no_mail_to_the_other_side_and_no_record_until_both_are_in() {
    let club = Club::new();
    let mut game = club.begin("chessboard-war");
    let [receipt] = &game.write(0, "deploy horse q5")[..] else { panic!() };
    assert!(receipt.to == ANN && !receipt.is_waiting && receipt.says("deploy horse q5 You have deployed 1 horse, of"));
    for mail in game.write(1, "board\nrecord\nmoves\nc3-c4") {
        assert!(
            !mail.text.contains(" H .")
                && !mail.text.contains("horse q5")
                && mail.attachments.iter().all(|file| !file.1.contains("horse q5"))
        );
    }
    assert!(game.record().contains("Sealed: white") && !game.record().contains("deploy"));
    assert_eq!(run_on("adjudicate --json", game.record()).ok().json()["waiting"], serde_json::json!(["black"]));
    run_on("adjudicate", game.record() + "deploy modred").fails(1, "under seal");

    game.write(1, "deploy foot a12");
    assert!(game.record().contains("white: deploy horse q5"));
    assert_eq!(game.audit()["valid"], true);
}

#[test]
fn no_mail_can_learn_a_die_or_throw_it_again() {
    let club = Club::new();
    let mut has_won = false;
    let mut has_lost = false;
    // Each game is a fresh throw, won about one time in three.
    while !(has_won && has_lost) {
        let mut game = club.battle("foot e7", "foot e12");
        game.play("e7-e8 e12-e11 e8-e9 e11-e10");
        let prompt = game.latest[0].clone();
        let before = game.record();

        // A mail that is thrown out whole throws nothing, and says nothing of any die.
        for probe in ["e9xe10\ne10-", "e9xe10 [6 6]", "e9xe11\ne9xe10"] {
            let [refusal] = club.send(prompt.reply(probe));
            assert!(refusal.kind == "refusal" && !refusal.says("Link") && !refusal.says("threw"));
        }
        assert_eq!(game.record(), before);

        // The second order is legal only if the first kills.
        let mails = game.write(0, "e9xe10\ne10-e11");
        let throws = game.audit()["throws"].clone();
        let dice = throws[1]["dice"].as_array().unwrap();
        let is_won = dice[..2].iter().any(|die| die["face"] == 6);
        assert_eq!((throws.as_array().unwrap().len(), dice.len()), (2, if is_won { 2 } else { 4 }));
        assert_eq!(mails.iter().any(|mail| mail.kind == "refusal"), !is_won);
        assert_eq!(game.record().contains("white: e10-e11"), is_won);
        // Won or lost, it stands, and the opponent has been told.
        assert!(game.record().contains("white: e9xe10") && mails[1].to == BOB && mails[1].says("Throw 2"));

        let after = game.record();
        let [refusal] = club.send(prompt.reply("e9xe10"));
        refusal.expect("refusal", "older mail");
        assert_eq!(game.record(), after);
        has_won = has_won || is_won;
        has_lost = has_lost || !is_won;
    }
}

#[test]
fn tokens_addresses_and_keys_stay_where_they_belong() {
    let club = Club::new();
    let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war as white")));
    let [_] = club.send(Draft { name: ANN.to_owned(), ..ann.reply("accept") });
    let [ann, _] = club.send(Draft { name: "Bob\r\nBcc: <b>eve".to_owned(), ..bob.reply("accept\ndeploy arthur") });
    let [_, _] = club.send(ann.reply("resign"));

    let record = club.export(&ann.game).ok().out;
    let sent = club.judge.sent.borrow();
    let log = club.judge.log.borrow();
    assert!(!record.contains('@') && record.contains("Name: 2 \"BobBcc b eve\""), "{record}");
    for mail in sent.iter() {
        let code = mail.token().rsplit('-').next().unwrap();
        assert!(!record.contains(code) && !log.contains(code) && mail.message_id.contains(mail.token()));
        assert!(sent.iter().all(|other| other.to == mail.to || !other.raw.contains(code)));
    }
    let key = std::fs::read_to_string(club.path("data/judge.key")).unwrap();
    assert!(!log.contains(key.split(' ').next_back().unwrap().trim()));
    for secret in ["data/judge.key", "data/db"] {
        assert_eq!(club.path(secret).metadata().unwrap().permissions().mode() & 0o077, 0, "{secret}");
    }
}

#[test]
fn an_audit_ties_a_record_to_its_key_and_a_file_with_no_proof_fails() {
    let club = Club::new();
    let game = club.battle("horse c7", "archer p12");
    let record = game.record();
    let audit = game.audit();
    assert_eq!(audit["head"], game.latest[0].proof("Head of the record"));
    assert_eq!(audit["key"], club.judge.sent.borrow()[0].proof("The judge's key"));
    run_on(&format!("audit --key {}", audit["key"].as_str().unwrap()), &record).ok().says("The game is not over");
    run_on(&format!("audit --key {}", "1".repeat(64)), &record)
        .fails(1, "-:3:1: the record is signed by this key, not by");
    run_on("audit", record.clone() + "c7-c9\n").fails(1, "no signature covers");
    assert_eq!(run_on("adjudicate --json", record + "c7-c9\n").ok().json()["pieces"]["c9"], "H");

    let bare = run_on("audit --json", "Rules: chessboard-war\n");
    assert_eq!((bare.code, &bare.json()["valid"], &bare.json()["error"]["line"]), (1, &false.into(), &1.into()));
}
