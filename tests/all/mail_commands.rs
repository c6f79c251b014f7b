//! The judge's commands, by mail.

use crate::support::{ANN, BOB, Club, Draft, JUDGE, Letter, Running, eventually, galloper, run_on};

#[test]
fn a_challenge_invites_both_and_the_game_begins_when_both_accept() {
    let club = Club::new();
    let [ann, bob] = club.send(Draft::new(ANN, &format!("Hello judge,\n\nChallenge {BOB} chessboard-war skirmish")));
    assert_eq!((&*ann.to, &*bob.to, ann.is_waiting, bob.is_waiting), (ANN, BOB, true, true));
    bob.expect("invitation", "ann@club.test challenges you").expect("invitation", "12 horse, 4 foot and 3 archers");
    assert_eq!(ann.proof("Commitment"), bob.proof("Commitment"));

    let [receipt] = club.send(bob.reply("accept  For the\u{a0}King; #1."));
    assert!(!receipt.expect("notice", "For the King; #1.").is_waiting);
    let [refusal] = club.send(receipt.reply("c7-c9"));
    refusal.expect("refusal", "does not begin until everybody has accepted");

    let acceptance = ann.reply("accept");
    let [ann, bob] = club.send(acceptance.clone());
    ann.expect("report", &format!("<{}>", acceptance.message_id));
    assert!(ann.is_waiting && bob.is_waiting && !bob.says(&acceptance.message_id));

    let audit = run_on("audit --json", club.export(&ann.game).ok().out).ok().json();
    let sha256 = |text: &str| hex::encode(<sha2::Sha256 as sha2::Digest>::digest(text));
    assert_eq!(
        audit["salts"],
        serde_json::json!([sha256(&format!("<{}>", acceptance.message_id)), sha256("For the King; #1.")])
    );
    // The lot is throw 1, and a 1 makes the challenger White.
    let (hers, his) = if audit["throws"][0]["dice"][0]["face"] == 1 { ("White", "Black") } else { ("Black", "White") };
    assert!(ann.says(&format!("You command {hers}")) && bob.says(&format!("You command {his}")));
}

#[test]
fn a_declined_challenge_is_over() {
    let club = Club::new();
    let [ann, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war")));
    let [told, _] = club.send(bob.reply("decline"));
    assert!(!told.expect("notice", "bob@club.test has declined").is_waiting);
    let [refusal] = club.send(ann.reply("accept"));
    refusal.expect("refusal", "was declined");
    assert_eq!(run_on("audit --json", club.export(&ann.game).ok().out).ok().json()["finished"], true);
}

#[test]
fn a_bad_challenge_or_a_strangers_order_is_refused_and_opens_nothing() {
    let club = Club::new();
    for (text, words) in [
        ("challenge bob@club.test chess-war", "no game called \"chess-war\""),
        ("challenge bob@club.test chessboard-war as green", "no side called \"green\""),
        ("challenge bob@club.test chessboard-war huge", "the army is \"full\", \"skirmish\""),
        ("challenge bob@club.test and cy@club.test chessboard-war", "a side has one player"),
        ("challenge ann@club.test chessboard-war", "cannot challenge yourself"),
        ("challenge judge+x@club.test chessboard-war", "my own address"),
        ("challenge bob@club.test chessboard-war\nc3-", "needs the square"),
        ("c3-c4", "has no game in play"),
        ("record abc123", "no game called abc123"),
        ("rules ludo", "no game called \"ludo\""),
    ] {
        let [refusal] = club.send(Draft::new(ANN, text));
        assert!(refusal.to == ANN && refusal.game.is_empty());
        // In a mail the reason begins with a capital.
        refusal.expect("refusal", &words[1..]).expect("refusal", "Nothing has changed");
    }
    let [games] = club.send(Draft::new(ANN, "games"));
    games.expect("notice", "You have no games");
}

#[test]
fn each_player_sees_the_board_from_his_own_side_and_is_told_how_to_answer() {
    let club = Club::new();
    let mut game = club.battle("horse c7", "archer p12");
    game.play("c7-c9");
    game.write(0, "board");
    let [ann, bob] = &game.latest[..] else { unreachable!() };
    assert!(ann.text.contains("   9 . .[H]. . . . . . . . . . . . . . . 9\n"), "{}", ann.text);
    assert!(bob.text.contains("     r q p o n m l k j i h g f e d c b a\n   1 "), "{}", bob.text);
    assert!(bob.text.contains("   9 . . . . . . . . . . . . . . .[H]. . 9\n"), "{}", bob.text);
    assert!(
        ann.subject.starts_with("Waiting for Bob")
            && bob.subject.starts_with("Your move")
            && !ann.is_waiting
            && bob.is_waiting
    );
    bob.expect("report", "such as \"p12-p11\"");
    for header in ["Auto-Submitted: auto-", "X-Auto-Response-Suppress:", "multipart/alternative", "-0-"] {
        assert!(bob.raw.contains(header), "{header}");
    }
    assert!(bob.html.contains("<pre") && bob.text.is_ascii());
}

#[test]
fn enquiries_are_answered_and_change_nothing() {
    let club = Club::new();
    let mut game = club.battle("horse c7", "archer p12");
    let before = game.record();
    let token = game.latest[0].token().to_owned();
    let answers = game.write(0, "board\nmoves\nrecord\ngames\nrules chessboard-war\nhelp\nboard");
    let [board, moves, record, games, rules, help] = &answers[..] else { panic!("{answers:?}") };
    board.expect("report", "It is your move");
    moves.expect("notice", "a1-a2, a1-b1, a1-b2, c7-a5");
    assert_eq!(record.expect("record", "attached").attachments, [(format!("{}.txt", record.game), before.clone())]);
    games.expect("notice", &format!("{}: Chessboard War with {BOB}, you as White; your move", games.game));
    rules.expect("help", "By Tony Bath");
    help.expect("help", "\"resign\" gives up");
    assert!(answers.iter().all(|mail| mail.to == ANN && mail.token() == token && mail.is_waiting));
    assert_eq!(game.record(), before);
}

#[test]
fn an_order_that_is_buried_in_a_sentence_is_offered_and_not_played() {
    let club = Club::new();
    let mut game = club.battle("horse c7", "archer p12");
    game.write(0, "I think I will play c7 to c9 today.")[0].expect("refusal", "just this: | c7-c9");
    game.write(0, "What a fine morning.")[0].expect("help", "I found no order");
}

#[test]
fn one_malformed_line_stops_everything_but_an_illegal_one_stops_only_the_rest() {
    let club = Club::new();
    let mut game = club.battle("horse c7", "archer p12");
    let before = game.record();
    game.write(0, "c7-c9\nc9-")[0].expect("refusal", "Nothing has changed");
    game.write(0, "c7-c8\nc7-c9")[0]
        .expect("refusal", "| c7-c8 | ^^ A horse moves exactly two")
        .expect("refusal", "\"c7-c9\"");
    assert_eq!(game.record(), before);

    let mails = game.write(0, "c7-c9\nc9-c11\nresign");
    assert_eq!(
        mails.iter().map(|mail| (&*mail.kind, &*mail.to)).collect::<Vec<_>>(),
        [("report", ANN), ("report", BOB), ("refusal", ANN)]
    );
    mails[2].expect("refusal", "It is Black's turn").expect("refusal", "did not carry out the command after it");
    assert!(game.record().contains("white: c7-c9\n") && game.audit()["finished"] == false);
}

#[test]
fn words_are_passed_on_as_text_and_never_enter_the_record() {
    let club = Club::new();
    let mut game = club.battle("horse c7", "archer p12");
    let mails = game.write(1, "say resign <script>alert(1)</script> {{ who }} \u{e9}");
    let heard = mails[0].expect("notice", "Bob says: | resign <script>alert(1)</script> {{ who }} \u{e9}");
    assert!(heard.to == ANN && heard.html.contains("&lt;script&gt;") && !heard.html.contains("<script>"));
    game.write(0, "c7-c9\nsay Tally ho")[1].expect("report", "Ann says: | Tally ho");
    assert!(!game.record().contains("Tally"));

    let [ann, _] = club.send(Draft::new(ANN, "challenge cy@club.test chessboard-war"));
    let [refusal] = club.send(ann.reply("say buy my pills"));
    refusal.expect("refusal", "only to people who have accepted");
}

#[test]
fn a_draw_is_offered_and_taken_and_the_record_comes_with_the_result() {
    let club = Club::new();
    let mut game = club.battle("horse c7", "archer p12");
    game.write(0, "c7-c9\ndraw")[1].expect("report", "Ann has offered a draw");
    for closing in game.write(1, "draw") {
        assert!(!closing.expect("report", "drawn by agreement").is_waiting && closing.subject.starts_with("Drawn"));
        assert_eq!(closing.attachments[0].1, game.record());
    }
    game.write(0, "c9-c11")[0].expect("refusal", "The game is over");
}

#[test]
fn many_games_go_on_at_once_without_crossing() {
    let club = Club::new();
    let send_all = |drafts: Vec<Draft>| {
        for draft in &drafts {
            club.post_draft(draft);
        }
        club.serve()
    };
    let awaited = |mails: Vec<Letter>| mails.into_iter().filter(|mail| mail.is_waiting);
    for n in 0..3 {
        club.introduce(&format!("p{n}@club.test"));
    }
    let invitations = send_all(
        (0..30).map(|n| Draft::new(ANN, &format!("challenge p{}@club.test chessboard-war as white", n % 3))).collect(),
    );
    let mut ids: Vec<_> = invitations.iter().step_by(2).map(|mail| mail.game.clone()).collect();
    let deployment = |mail: Letter| {
        let file = char::from(b'a' + ids.iter().position(|id| *id == mail.game).unwrap() as u8 % 18);
        mail.reply(&format!("deploy foot {file}{}", if mail.to == ANN { 3 } else { 16 }))
    };
    let begun = send_all(awaited(invitations).map(|mail| mail.reply("accept")).collect());
    assert_eq!(awaited(send_all(awaited(begun).map(deployment).collect())).count(), 30);
    for (n, id) in ids.iter().enumerate() {
        let file = char::from(b'a' + n as u8 % 18);
        let pieces = run_on("adjudicate --json", club.export(id).ok().out).ok().json()["pieces"].clone();
        assert_eq!((&pieces[format!("{file}3")], &pieces[format!("{file}16")]), (&"F".into(), &"f".into()));
    }
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), 30);
}

#[test]
fn a_mail_delivered_twice_is_judged_once_and_robots_are_not_answered() {
    let club = Club::new();
    let challenge = Draft::new(ANN, &format!("challenge {BOB} chessboard-war"));
    let [_, bob] = club.send(challenge.clone());
    let [] = club.send(Draft { headers: vec![("Received", "by another route".to_owned())], ..challenge });
    let [] = club.send(Draft { headers: vec![("Auto-Submitted", "auto-replied".to_owned())], ..bob.reply("decline") });
    let [] = club.send(Draft::new(JUDGE, "help"));
    let [receipt] = club.send(bob.reply("accept"));
    receipt.expect("notice", "acceptance");
}

#[test]
fn an_oversized_mail_is_refused() {
    let club = Club::new();
    club.serve();
    let [refusal] = club.send(Draft::new(ANN, "help").attach("photo.jpg", vec![7; 27 << 20]));
    refusal.expect("refusal", "25 MB in all");
}

#[test]
fn export_works_while_the_daemon_runs_and_sigterm_stops_it_cleanly() {
    let club = Club::new();
    let mut daemon = Running(
        galloper(&[&"serve", &"--config", &club.config()]).stderr(std::process::Stdio::null()).spawn().unwrap(),
    );
    club.post_draft(&Draft::new(ANN, &format!("challenge {BOB} chessboard-war")));
    let game = eventually("an invitation", || club.collect().pop()).game;
    let while_running = club.export(&game).ok().out;
    club.export("zzz000").fails(2, "no game zzz000");
    crate::support::run(&[&"serve", &"--once", &"--config", &club.config()]).fails(2, "another galloper");

    assert_eq!(daemon.terminate(), Some(0));
    assert_eq!(club.export(&game).ok().out, while_running);
    assert_eq!(run_on("audit --json", while_running).ok().json()["game"], game);
}

#[test]
fn the_judges_own_subject_is_never_suggested_as_an_order() {
    let club = Club::new();
    let mut game = club.begin("charge");
    let answer = &game.write(1, "Thanks Ann")[0];
    assert!(!answer.text.contains("If you meant"), "{}", answer.text);
}
