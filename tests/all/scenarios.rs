//! Headers that a player brings: included in a file, or sent with a challenge.

use std::fs;

use crate::support::{ANN, BOB, Club, Draft, run, run_on};

const SCENARIO: &str = "The ford\r\n\r\nRules: chessboard-war\r\nSeed: not by mail\r\nFirst:   black # to be fair\r\nPlace: white horse e5\r\nPlace: black foot e9\r\n";

#[test]
fn an_orders_file_includes_a_scenario_and_an_error_names_the_file_that_it_is_in() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("game.txt");
    let scenario = folder.path().join("ford.txt");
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
    let attached = |scenario: &str| Draft::new(ANN, &challenge).attach("ford.txt", scenario);
    let typed = Draft::new(
        ANN,
        &format!("{challenge}\n\nFirst: black\nPlace: white horse e5\nPlace: black foot e9\n\nYours, Ann"),
    );
    for (draft, is_stranger) in [(attached(SCENARIO), true), (typed, false)] {
        let [ann, mut bob] = club.send(draft);
        if is_stranger {
            assert!(!bob.expect("invitation", "set special terms").raw.contains("horse e5"));
            [bob] = club.send(bob.reply("board"));
        }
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
    refusal.expect("refusal", "must begin with \"white\" or \"black\"");
}

#[test]
fn a_long_header_that_the_mail_program_has_wrapped_is_read_whole() {
    let club = Club::new();
    let place = "Place: white foot a10 b10 c10 d10 e10 f10 g10 h10 i10 j10 k10 l10 m10\nand horse n10 o10";
    let [_, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war\n{place} p10")));
    let [bob] = club.send(bob.reply("board"));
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
    assert!(
        ann.game != game.latest[0].game && ann.proof("Commitment") != club.judge.sent.borrow()[0].proof("Commitment")
    );
    game.write(0, "rematch")[0].expect("refusal", &format!("already, as game {}", ann.game));

    let [_] = club.send(bob.reply("accept"));
    let [bob, ann] = club.send(ann.reply("accept"));
    assert!(bob.says("You command White") && ann.says("You command Black"));
    assert_eq!(game.audit()["finished"], true);
}

const CONVOY: &str = "Ajax at bay\r\nTurns: 3\r\nFirst: black\r\nShoal: 34 40, 38 34, 42 40\r\n\
    Ship: white cruiser Ajax at 10 24 heading E\r\nShip: black destroyer Kestrel at 60 30.5 heading SW\r\n";
const DRIFT: &str = "Zulu attack\n\nWorks: centre\nFire: bow, range 3, 20 20 20 20\n\
    Unit: white Buffs, 3 british foot, bow\nUnit: black uVe, 1 zulu foot, spear\nOrders: black all advance\nPlay: auto\n";

/// `adjudicate --json` on a file that includes another, called `own.txt`.
fn including(rules: &str, own: &str, orders: &str) -> crate::support::Run {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("game.txt");
    fs::write(&game, format!("Rules: {rules}\nSeed: own\nInclude: own.txt\n{orders}")).unwrap();
    fs::write(folder.path().join("own.txt"), own).unwrap();
    run(&[&"adjudicate", &"--json", &game])
}

#[test]
fn a_fleet_or_a_force_with_its_tables_is_included_and_a_fault_is_laid_at_its_line() {
    let action = including("naval", CONVOY, "Kestrel: ahead 12").ok().json();
    assert_eq!((&action["last_turn"], &action["ships"]["Kestrel"]["x"]), (&3.into(), &51.51.into()));
    // The bow cannot miss, and reaches band 3 on the second turn.
    let battle = including("range-bands", DRIFT, "").ok().json();
    assert_eq!(
        (&battle["result"], &battle["turn"], &battle["losses"][1]["dead"]),
        (&"white".into(), &2.into(), &1.into())
    );

    for (rules, own, line, words) in [
        ("naval", CONVOY.replace("60 30.5", "80 30"), 6, "off the table"),
        ("naval", CONVOY.replace("Turns:", "Turns"), 2, "a colon after its first word"),
        ("range-bands", DRIFT.replace("20 20 20 20", "20 20 21 20"), 4, "from 0 to 20"),
        ("range-bands", DRIFT.replace("Unit: black", "Unit black"), 6, "a colon after its first word"),
    ] {
        let error = including(rules, &own, "").json()["error"].clone();
        assert!(error["file"].as_str().unwrap().ends_with("own.txt") && error["line"] == line, "{error}");
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
    for nothing in ["", "Ajax,cruiser,10,24\n"] {
        let error = including("naval", nothing, "").json()["error"].clone();
        assert!(error["line"] == 3 && error["message"].as_str().unwrap().contains("none of this game's"), "{error}");
    }
}

#[test]
fn a_fleet_or_a_force_goes_with_a_challenge_however_it_is_sent() {
    let club = Club::new();
    club.introduce(BOB);
    for (rules, own, shown, pinned) in [
        ("naval", CONVOY, "at 60,30.5 heading SW", "\nShoal: 34 40, 38 34, 42 40\n"),
        ("range-bands", DRIFT, "British foot (bow), range 3", "\nOrders: black all advance\n"),
    ] {
        // As long as a line that a mail program has wrapped.
        let challenge = format!("{:<59}as white", format!("challenge {BOB} {rules}"));
        let attached = Draft::new(ANN, &challenge).attach("own.txt", own);
        let in_subject =
            Draft { subject: challenge.clone(), attachments: attached.attachments.clone(), ..Draft::new(ANN, "") };
        let titled = Draft::new(ANN, &format!("{challenge}\n\n{own}"));
        let bare = Draft::new(ANN, &format!("{challenge}\n{}", own.split_once('\n').unwrap().1.trim_start()));
        for draft in [in_subject, titled, bare] {
            let [_, bob] = club.send(draft);
            bob.expect("invitation", shown);
        }
        let [ann, bob] = club.send(attached);
        let [_] = club.send(ann.reply("accept"));
        let [_, bob] = club.send(bob.reply("accept"));
        let record = club.export(&bob.game).ok().out;
        assert!(record.contains(pinned), "{record}");
        run_on("audit", record).ok();
    }
    for (lines, words) in [
        ("Turns: 3\nShp: white cruiser Ajax at 10 24 heading E", "did you mean \"Ship\""),
        ("First black\nTurns: 3", "a colon after its first word"),
        ("Turns: 3\nWeather: foul\nFirst: black", "no header called \"Weather\""),
        ("Turns: 3\n\nReef: 10 10, 20 10, 20 20", "no header called \"Reef\""),
        ("Include: convoy.txt", "attach it"),
    ] {
        let [refusal] = club.send(Draft::new(ANN, &format!("challenge {BOB} naval\n{lines}")));
        refusal.expect("refusal", words);
    }
}

#[test]
fn a_title_may_read_like_an_order_unless_it_names_a_piece_and_a_stray_line_among_headers_is_named() {
    for title in ["Zulu attack", "Charge!", "\"Buffs attack\""] {
        run_on("adjudicate", format!("{title}\nRules: range-bands")).ok().says(title);
    }
    for order in ["Buffs attack", "all advance", "Advance to 2"] {
        run_on("adjudicate", format!("{order}\nRules: range-bands")).fails(1, "-:1:1: this order stands above");
    }
    let file = format!("Rules: naval\n{}", CONVOY.split_once('\n').unwrap().1);
    for (broken, place) in [(file.replace("Ship: black", "Ship black"), 6), (file.replace("Shoal:", "The shoal"), 4)] {
        run_on("adjudicate", broken).fails(1, &format!("-:{place}:1: this line stands among the headers"));
    }
}
