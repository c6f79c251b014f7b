//! What a doubting player can ask for, and what he is told.

use std::fs;
use std::process::Command;

use crate::support::{ANN, BOB, Club, Draft, check_record, finish, run, run_on, sha};

#[test]
fn a_players_mail_proves_the_same_as_an_mbox_a_maildir_or_loose_files() {
    let club = Club::new();
    let game = club.skirmish();
    let record = club.path("record.txt");
    let mails = club.inbox_of(BOB);
    fs::write(&record, game.record()).unwrap();
    let separate = |raw: &Vec<u8>| format!("From x Sun May  3 10:00:00 2026\n{}\n\n", String::from_utf8_lossy(raw));
    fs::create_dir_all(club.path("Maildir/.Sent")).unwrap();
    for (mails, mbox, maildir) in
        [(&mails, "mbox", "Maildir/cur"), (&club.written_by(BOB), "sent", "Maildir/.Sent/cur")]
    {
        fs::write(club.path(mbox), mails.iter().map(separate).collect::<String>().replace("\r\n", "\n")).unwrap();
        fs::rename(club.save(mails), club.path(maildir)).unwrap();
    }

    let loose = (club.save(&mails), club.save(&club.written_by(BOB)));
    let findings = [loose, (club.path("mbox"), club.path("sent")), (club.path("Maildir"), club.path("Maildir/.Sent"))]
        .map(|(mail, sent)| run(&[&"audit", &record, &"--json", &"--mail", &mail, &"--sent", &sent]).ok().json());
    assert!(findings.iter().all(|found| *found == findings[0]), "{findings:?}");
    assert_eq!(findings[0]["mail"]["orders"], game.record().matches("\nblack: ").count());
    run(&[&"audit", &record, &"--mail", &club.path("mbox"), &"--sent", &club.path("sent")])
        .says("the one in your invitation")
        .says("Your own orders in it, as player 2, are those that you sent")
        .says("That your opponent was told the same");

    let strangers = club.save(&[Draft::new(ANN, "Dear Bob").to_bytes()]);
    run(&[&"audit", &record, &"--mail", &strangers]).fails(1, "holds nothing from the judge");
    run(&[&"audit", &record, &"--mail", &"no-such-folder"]).fails(2, "cannot be read");
}

#[test]
fn the_mail_alone_proves_what_it_can() {
    let club = Club::new();
    let game = club.skirmish();
    let mut mails = club.inbox_of(ANN);
    let alone = |mails: &[Vec<u8>], json: &str| run(&[&"audit", &"--mail", &club.save(mails), &json]);
    let whole = alone(&mails, "--json").ok().json();
    assert_eq!((&whole["throws"], &whole["head"]), (&game.audit()["throws"], &game.audit()["head"]));

    let lost = mails.iter().position(|raw| String::from_utf8_lossy(raw).contains("black: e12-e11")).unwrap();
    mails.remove(lost);
    assert_eq!(alone(&mails, "--json").not_proved().json()["mail"]["loose_throws"], 2);
    run(&[&"audit", &"--mail", &club.save(&mails)]).not_proved().says("a mail is missing there");
    assert_eq!(alone(&mails[1..], "--json").json()["error"]["kind"], "no_invitation");
}

#[test]
fn a_copy_that_has_been_through_the_post_audits_as_the_original_or_is_not_called_cheating() {
    let club = Club::new();
    let record = club.skirmish().record();
    let verdict = |copy: &str| run_on("audit --json", copy).json();
    let quoted = |text: &str| text.lines().map(|line| format!("> {line}\n")).collect::<String>();
    let rewrapped = |width| {
        textwrap::fill(
            &record.replace('\n', " "),
            textwrap::Options::new(width).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation),
        )
    };
    for copy in [
        record.replace('\n', "\r\n"),
        format!("Ann wrote:\n{}", quoted(&quoted(&record))),
        record.replace("\n  ", "\n"),
        rewrapped(66),
        quoted(&rewrapped(200)),
    ] {
        assert_eq!(verdict(&copy), verdict(&record), "{copy}");
    }
    run_on("audit", quoted(&record)).ok().says("quoted or re-wrapped, which did it no harm");

    let middle = record.find("Throw: 2").unwrap();
    for copy in [&record[..middle + 30], &record.replace("white: e7-e9", "white: e7-e5")] {
        assert_eq!(verdict(copy)["error"]["blame"], "copy");
        run_on("audit", copy).says("That is no proof of cheating");
    }
}

#[test]
fn the_shell_checker_tells_damage_from_false_dice_and_says_when_a_game_is_not_over() {
    let club = Club::new();
    let mut game = club.skirmish();
    let record = game.record();
    let quoted: String = record.lines().map(|line| format!("> {line}\r\n")).collect();
    for copy in [&record, &quoted, &format!("\u{feff}{record}"), &record.replace('\n', "\r").replace(' ', "\u{a0}")] {
        check_record(copy).ok().says("Throws: 3 The game is not over");
    }
    let throw = record.find("Throw: 2").unwrap();
    let changed = record.replace("Throw: 2 d6 [", "Throw: 2 d6 [1 ");
    for copy in [&record[..throw + 30], &record[..record.len() - 9], &changed, &record.replace("\n  ", "\n"), ""] {
        assert_eq!(check_record(copy).says("damaged copy").never_says("FAILS").code, 1);
    }
    game.write(0, "resign");
    check_record(&game.record()).ok().never_says("not over");
}

#[test]
fn a_dispute_sends_every_player_the_walk_through_and_its_steps_are_true() {
    let club = Club::new();
    let mut game = club.skirmish();
    let record = game.record();
    let audit = game.audit();
    let mails = game.write(1, "Dispute throw 2");
    let walk = run_on("audit --throw 2", &record).ok().out;
    let walk = walk.split_once('\n').unwrap().1.trim();
    assert_eq!(mails.len(), 2);
    mails[0].expect("dispute", "Bob has asked for the proof of throw 2");
    assert!(mails.iter().all(|mail| mail.text.contains(walk)), "{walk}\n{}", mails[0].text);
    assert_eq!(game.record(), record);

    let figure = |start: &str| {
        let from = &walk[walk.find(start).unwrap()..];
        from.split("\n\n").next().unwrap().to_owned()
    };
    for start in ["galloper/1 genesis", "galloper/1 throw"] {
        assert!(walk.contains(&sha(&figure(start).split_whitespace().collect::<Vec<_>>().join(" "))), "{start}");
    }
    let bytes = finish(&mut Command::new("sh"), figure("head -c").as_bytes()).ok().out;
    let bytes = bytes.split_whitespace().map(|byte| byte.parse::<u64>().unwrap());
    let faces: Vec<_> = bytes.filter(|byte| *byte < 252).map(|byte| byte % 6 + 1).collect();
    let dice = audit["throws"][1]["dice"].as_array().unwrap();
    assert_eq!(faces, dice.iter().map(|die| die["face"].as_u64().unwrap()).collect::<Vec<_>>());

    game.write(0, "dispute 9")[0].expect("refusal", "the game has had three throws");
    run_on("audit --throw 0", &record).fails(2, "there is no throw 0");
}

#[test]
fn luck_is_told_on_request_at_the_end_and_in_the_audit() {
    let club = Club::new();
    let mut quiet = club.battle("horse e7", "foot e12");
    quiet.write(0, "luck")[0].expect("notice", "No die has been thrown for either side");
    let mut game = club.skirmish();
    let told = game.write(0, "luck").remove(0);
    // A horse kills on a 4 or more with two dice: 33 chances in 36.
    told.expect("notice", "Of the chances that Ann took").expect("notice", "of 1, against 0.9 expected");
    let line = told.text.lines().find(|line| line.starts_with("- Attacks")).unwrap();
    game.write(0, "resign")[1].expect("report", "Were the dice against you?").expect("report", line);
    run_on("audit", game.record()).ok().says(line);
}

#[test]
fn a_new_key_signs_new_games_and_the_old_one_finishes_its_own() {
    use std::os::unix::fs::PermissionsExt;

    let club = Club::new();
    let mut old = club.battle("horse e7", "foot e12");
    let first = run(&[&"key", &"--config", &club.config()]).ok().out;
    let second = run(&[&"key", &"--new", &"--config", &club.config()]).ok().out;
    assert_ne!(first, second);
    let [invitation, _] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war")));
    assert_eq!(invitation.proof("The judge's key"), second.trim());
    old.play("e7-e9");
    run_on(&format!("audit --key {}", first.trim()), old.record()).ok();
    let kept = club.path(&format!("data/keys/{}.key", first.trim()));
    for key in [&kept, &club.path("data/judge.key")] {
        assert_eq!(fs::metadata(key).unwrap().permissions().mode() & 0o077, 0);
    }

    fs::rename(&kept, club.path("mislaid")).unwrap();
    club.operate(&["serve", "--once"]).fails(2, "which is lost");
    club.operate(&["serve", "--once", "--override"]).ok();
    club.send::<1>(old.latest[1].reply("e12-e11"))[0].expect("refusal", "which I no longer have");
    fs::rename(club.path("mislaid"), &kept).unwrap();
    old.write(1, "e12-e11")[0].expect("report", "It is your move");
}
