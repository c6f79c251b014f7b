//! Each game through the binary, and the ways of playing that only one of them has.

use serde_json::Value;

use crate::support::{ANN, BOB, Club, Draft, Letter, Match, run, run_on};

#[test]
fn the_demo_plays_every_game_to_a_record_that_audits() {
    let listed = run(&[&"rules"]).ok().out;
    assert!(listed.lines().count() >= 9, "{listed}");
    for rules in listed.lines() {
        let folder = tempfile::tempdir().unwrap();
        run(&[&"demo", &"--rules", &rules, &"--out", &folder.path()]).ok();
        let record = folder.path().join("record.txt");
        assert_eq!(run(&[&"audit", &"--json", &record]).ok().json()["finished"], true, "{rules:?}");
        assert_eq!(run(&[&"adjudicate", &"--json", &record]).ok().json()["rules"], rules);
    }
}

/// Everybody who is invited accepts, each with a phrase of his own.
fn double_battle<'a>(club: &'a Club, challenge: &str) -> Match<'a> {
    club.post_draft(&Draft::new(ANN, challenge));
    let mut game = Match { club, latest: club.serve() };
    for player in 0..game.latest.len() {
        game.write(player, &format!("accept for officer {player}"));
    }
    game
}

fn awaited<'a>(game: &'a Match) -> Vec<&'a str> {
    game.latest.iter().filter(|mail| mail.is_waiting).map(|mail| &*mail.to).collect()
}

#[test]
fn four_players_fight_a_whole_double_battle_each_with_his_own_salt_and_token() {
    let club = Club::new();
    let mut game =
        double_battle(&club, &format!("challenge {BOB} and di@club.test battle with cy@club.test as white double"));
    let rota = [ANN, "cy@club.test", BOB, "di@club.test"];
    assert!(game.latest.iter().map(|mail| &mail.to).eq(rota));

    game.write(1, "d2-d4")[0].expect("refusal", "your partner's turn");
    let [refusal] = club.send(Draft { from: rota[1].to_owned(), ..game.latest[0].reply("d2-d4") });
    refusal.expect("refusal", "sent to another address");
    game.write(0, "d1-d2")[0].expect("refusal", "infantry");

    let orders = "d2-d4 d1-d2 e7-e5 e8-e7 a2-a5 d2-c3 c7xa5 e7-e8 d4xb6 b1-a2 e5xc3";
    for (turn, order) in orders.split(' ').enumerate() {
        assert_eq!(awaited(&game), [rota[turn % 4]]);
        let reports = game.write(turn % 4, order);
        assert!(reports.len() == 4 && reports.iter().all(|mail| mail.kind == "report"), "{order}");
    }
    let results: Vec<_> = game.latest.iter().map(|mail| mail.subject.split(':').next().unwrap()).collect();
    assert_eq!(results, ["Defeat", "Defeat", "Victory", "Victory"]);
    let audit = game.audit();
    let distinct = |mut all: Vec<String>| {
        all.sort();
        all.dedup();
        all.len()
    };
    assert_eq!(audit["finished"], true);
    assert_eq!(distinct(audit["salts"].as_array().unwrap().iter().map(Value::to_string).collect()), 4);
    assert_eq!(distinct(game.latest.iter().map(|mail| mail.token().to_owned()).collect()), 4);

    let invitations: [Letter; 4] = club.send(game.latest[0].reply("rematch"));
    let mut rematch = Match { club: &club, latest: invitations.to_vec() };
    for player in 0..4 {
        rematch.write(player, "accept");
    }
    assert_eq!(awaited(&rematch), [BOB]);
}

#[test]
fn a_lone_player_is_both_officers_against_two() {
    let club = Club::new();
    let mut game = double_battle(&club, &format!("challenge {BOB}, cy@club.test battle double as white"));
    game.write(0, "d2-d4\nwhite-rear: d1-d2");
    assert_eq!(awaited(&game), [BOB]);
    game.write(1, "e7-e5");
    assert_eq!(awaited(&game), ["cy@club.test"]);
    game.write(2, "resign")[0].expect("report", "You have won");
}

#[test]
fn a_campaign_skirmish_is_fought_as_soon_as_both_accept_and_its_losses_come_as_json() {
    let club = Club::new();
    let game = club.begin("range-bands post auto");
    for closing in &game.latest {
        let [(_, record), (name, json)] = &closing.attachments[..] else { panic!("{}", closing.text) };
        let json: Value = serde_json::from_str(json).unwrap();
        let replayed = run_on("adjudicate --json", record).ok().json();
        assert!(name.ends_with(".json") && !closing.is_waiting && !json["result"].is_null());
        assert_eq!((&json["losses"], &json["result"]), (&replayed["losses"], &replayed["result"]));
    }
    assert_eq!(game.audit()["throws"].as_array().unwrap().len(), 1);

    // From a file it is only seeded, and odds fights it afresh each time.
    let file = "Rules: range-bands\nScenario: post\nPlay: auto\nSeed: campaign\n";
    assert!(run_on("adjudicate", file).ok().out.contains("came from a seed"));
    let white = run_on("odds --json --games 200", file).ok().json()["chances"][0]["chance"].as_f64().unwrap();
    assert!((0.2..0.8).contains(&white), "{white}");
}

#[test]
fn a_line_for_ones_own_piece_that_is_no_order_stops_the_whole_mail_but_a_remark_does_not() {
    let club = Club::new();
    let mut game = club.begin("range-bands post");
    game.write(0, "deploy");
    game.write(1, "deploy, all advance");
    for mail in ["Buffs skedaddle\nSappers hold", "Sappers hold\nB: skedaddle", "Sappers hold\n\nBuffs pepper uVe"] {
        game.write(0, mail)[0].expect("refusal", "In doubt").expect("refusal", "Nothing has changed");
    }
    game.write(0, "The Buffs fought well.\nSappers hold\nsay Buffs dig in")[0].expect("report", "You: sappers hold");

    let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} naval as white\nFirst: white")));
    let [_] = club.send(ann.reply("accept"));
    let [ann, _] = club.send(bob.reply("accept"));
    let [refusal] = club.send(ann.reply("Ajax: submerge!"));
    refusal.expect("refusal", "begins with \"Ajax\"").expect("refusal", "a ship can go ahead");
}

#[test]
fn a_game_with_no_dice_does_not_talk_of_them() {
    let club = Club::new();
    club.introduce(BOB);
    for (side, has_lot) in [("", true), ("as white", false)] {
        let [_, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} battle {side}")));
        assert!(!bob.says("the dice") && !bob.says("any dice") && !bob.says(" die "), "{}", bob.text);
        assert_eq!([bob.says("goes into the lot"), bob.says("the only throw")], [has_lot; 2], "{}", bob.text);
    }
    let game = club.begin("battle");
    assert!(!game.latest[1].says("the dice") && game.latest[1].text.contains("\n  G gun "), "{}", game.latest[1].text);
}
