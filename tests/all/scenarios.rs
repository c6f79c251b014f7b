//! Headers that a player brings: included in a file, or sent with a challenge.

use std::fs;

use crate::support::{ANN, BOB, Club, Draft, run, run_on};

const SCENARIO: &str = "The ford\r\n\r\nRules: chessboard-war\r\nSeed: not by mail\r\nFirst:   black # to be fair\r\nPlace: white horse e5\r\nPlace: black foot e9\r\n";

#[test]
fn an_orders_file_includes_a_scenario_and_an_error_names_the_file_that_it_is_in() {
    let folder = tempfile::tempdir().unwrap();
    let (game, scenario) = (folder.path().join("game.txt"), folder.path().join("ford.txt"));
    let adjudicate = |orders: &str, included: &str| {
        fs::write(&game, format!("Rules: chessboard-war\n{orders}")).unwrap();
        fs::write(&scenario, included).unwrap();
        run(&[&"adjudicate", &game])
    };
    assert!(
        adjudicate("Include: ford.txt\nPlace: white foot a1\ne9-e8", SCENARIO).ok().out.contains("White is to act")
    );
    for (included, place, words) in [
        (SCENARIO.replace("e9", "e19"), "7:19", "off the board"),
        (SCENARIO.replace("First", "Frist"), "5:1", "did you mean \"First\""),
        (SCENARIO.replace("chessboard-war", "ludo"), "3:8", "other rules"),
        (format!("{SCENARIO}e9-e8"), "8:1", "holds only headers"),
        (format!("{SCENARIO}Include: ford.txt"), "8:1", "cannot include another"),
    ] {
        adjudicate("Include: ford.txt", &included)
            .fails(1, &format!("{}:{place}: ", scenario.display()))
            .fails(1, words);
    }
    adjudicate("Include: none.txt", "").fails(1, "game.txt:2:10: this file cannot be read");
    for elsewhere in ["../ford.txt", "/ford.txt"] {
        adjudicate(&format!("Include: {elsewhere}"), "").fails(1, "in the same folder");
    }
}

#[test]
fn a_scenario_sent_with_a_challenge_is_shown_to_the_opponent_and_pinned_in_the_record() {
    let club = Club::new();
    let challenge = format!("challenge {BOB} chessboard-war as white");
    let attached =
        |scenario: &str| Draft { attachment: Some(("ford.txt", scenario.into())), ..Draft::new(ANN, &challenge) };
    let typed = Draft::new(
        ANN,
        &format!("{challenge}\n\nFirst: black\nPlace: white horse e5\nPlace: black foot e9\n\nYours, Ann"),
    );
    for draft in [attached(SCENARIO), typed] {
        let [ann, bob] = club.send(draft);
        assert!(bob.expect("invitation", "| First: black | Place: white horse e5").text.contains("   9 . . . . f ."));
        let [_] = club.send(ann.reply("accept"));
        let [ann, bob] = club.send(bob.reply("accept"));
        assert!(bob.is_waiting && !ann.is_waiting);
        let record = club.export(&bob.game).ok().out;
        assert!(record.contains("\nFirst: black\nPlace: white horse e5\n") && !record.contains("Seed"));
        run_on("audit", record).ok();
    }

    let [refusal] = club.send(attached(&SCENARIO.replace("e9", "e5")));
    refusal
        .expect("refusal", "line 7 of the file that you attached: | Place: black foot e5")
        .expect("refusal", "named twice");
    let [refusal] = club.send(Draft::new(ANN, &format!("{challenge}\nFirst: bl\u{e4}ck")));
    refusal.expect("refusal", "plain ASCII");
}

#[test]
fn a_long_header_that_the_mail_program_has_wrapped_is_read_whole() {
    let club = Club::new();
    let place = "Place: white foot a10 b10 c10 d10 e10 f10 g10 h10 i10 j10 k10 l10 m10\nand horse n10 o10";
    let [_, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war\n{place} p10")));
    bob.expect("invitation", "o10 p10");
}

#[test]
fn a_rematch_exchanges_sides_keeps_the_terms_and_is_opened_once() {
    let club = Club::new();
    let mut game = club.begin("chessboard-war skirmish");
    game.write(0, "rematch")[0].expect("refusal", "finish this one first");
    game.write(0, "resign");
    let [bob, ann] = club.send(game.latest[1].reply("rematch"));
    ann.expect("invitation", "bob@club.test proposes a rematch").expect("invitation", "12 horse");
    assert!(ann.game != game.latest[0].game && ann.proof("Commitment") != club.sent.borrow()[0].proof("Commitment"));
    game.write(0, "rematch")[0].expect("refusal", &format!("already, as game {}", ann.game));

    let [_] = club.send(bob.reply("accept"));
    let [bob, ann] = club.send(ann.reply("accept"));
    assert!(bob.says("You command White") && ann.says("You command Black"));
    assert_eq!(game.audit()["finished"], true);
}
