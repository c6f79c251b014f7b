//! The operator's commands, and a disk that fills.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use crate::support::{ANN, BOB, Club, Draft, Letter, Run, check_record, finish, galloper, run_on};

fn init(folder: &std::path::Path, answers: &str) -> Run {
    finish(galloper(&[&"init"]).current_dir(folder), answers.as_bytes())
}

#[test]
fn init_writes_each_providers_settings_and_keeps_the_password_to_itself() {
    for (answers, imap, smtp) in [
        ("club@gmail.com\n\nhunter 2\n\n", "imap.gmail.com", json!({"host": "smtp.gmail.com", "mails_a_day": 450})),
        ("club@own.test\nFastmail\nhunter 2\n\n", "imap.fastmail.com", json!({"host": "smtp.fastmail.com"})),
        (
            "club@me.com\n\nhunter 2\n\n",
            "imap.mail.me.com",
            json!({"host": "smtp.mail.me.com", "port": 587, "security": "starttls"}),
        ),
        (
            "club@own.test\nicloud\nme@own.test\nme@icloud.com\nhunter 2\n\n",
            "imap.mail.me.com",
            json!({"user": "me@icloud.com"}),
        ),
        ("club@yahoo.co.uk\n\nhunter 2\n\n", "imap.mail.yahoo.com", json!({"host": "smtp.mail.yahoo.com"})),
        ("club@gmx.de\n\nhunter 2\n\n", "imap.gmx.net", json!({"host": "mail.gmx.net"})),
        ("club@outlook.com\nimap\n\n\n\nget\n\n", "outlook.office365.com", json!({"token_command": "get"})),
        ("club@live.own.test\n\n\n\n\nhunter 2\n\n", "imap.live.own.test", json!({"port": 465})),
        (
            "club@x.onmicrosoft.com\n\nget \"it\"\n\n",
            "outlook.office365.com",
            json!({"security": "starttls", "token_command": "get \"it\""}),
        ),
        (
            "nonsense\nclub@own.test\npop\nimap\n\nout.own.test:587\nme\nhunter 2\n\n",
            "imap.own.test",
            json!({"port": 587, "security": "starttls", "user": "me"}),
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let run = init(folder.path(), answers).ok().says("galloper doctor --config judge.toml");
        let text = fs::read_to_string(folder.path().join("judge.toml")).unwrap();
        let written: serde_json::Value = toml::from_str(&text).unwrap();
        assert_eq!(written["imap"]["host"], imap);
        for (key, value) in smtp.as_object().unwrap() {
            assert_eq!(written["smtp"][key], *value, "{text}");
        }
        assert!(!(run.out + &text).contains("hunter"));
        if answers.contains("hunter") {
            let password = folder.path().join(written["imap"]["password_file"].as_str().unwrap());
            assert_eq!(fs::read_to_string(&password).unwrap(), "hunter 2\n");
            assert_eq!(password.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        }
        // It reads the configuration, and reaches no server.
        finish(galloper(&[&"key"]).current_dir(&folder), b"").ok();
        assert!(
            fs::read_to_string(folder.path().join("judge.service")).unwrap().contains("galloper\" serve --config \"/")
        );
        init(folder.path(), answers).fails(2, "is there already");
    }
    let folder = tempfile::tempdir().unwrap();
    init(folder.path(), "club@gmail.com\n").fails(2, "nothing was written");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    let mut elsewhere = galloper(&[&"init", &"--config", &"Ann's club/judge.toml"]);
    finish(elsewhere.current_dir(&folder), b"club@gmail.com\n\n\nAnybody\n")
        .ok()
        .says(r"doctor --config 'Ann'\''s club/judge.toml'");
    init(folder.path(), "club@gmail.com\n\n\nann@a.test, @b.test\n").ok().says("GALLOPER_PASSWORD");
    assert!(
        fs::read_to_string(folder.path().join("judge.toml"))
            .unwrap()
            .contains(r#"openers = ["ann@a.test", "@b.test"]"#)
    );
}

#[test]
fn the_operator_sees_and_ends_a_game_while_the_judge_runs() {
    let club = Club::new();
    let game = club.battle("horse e7", "foot e12");
    let id = &game.latest[0].game;
    club.operate(&["doctor"]).ok().says("The judge is ready");
    club.operate(&["status"]).ok().says("The judge is not running").says("1 in play, 0 on hold, 0 over");

    let mut daemon = club.start();
    club.operate(&["status", "--games"]).ok().says("The judge is running").says("ann@club.test (white), awaited");
    club.operate(&["end", id, "--winner", "pink", "--reason", "x"]).fails(1, "there is no side called \"pink\"");
    club.operate(&["end", "abc123", "--draw", "--reason", "x"]).fails(2, "has no game abc123");
    club.operate(&["end", id, "--reason", "x"]).fails(2, "--winner <SIDE>|--draw|--void");
    club.operate(&["end", id, "--void", "--reason", "Ask sec@club.test"]).fails(2, "no mail address");
    club.operate(&["resume", id]).fails(1, "not on hold");
    club.operate(&["end", id, "--winner", "Black", "--reason", "Ann has \"gone\" abroad\nresign"]).ok();
    let closing = club.await_mails(2);
    for mail in &closing {
        mail.expect("report", "been adjudged the winner").expect("report", "abroad resign");
    }
    club.operate(&["end", id, "--draw", "--reason", "again"]).fails(1, "over already");
    for mail in closing {
        club.post_draft(&mail.reply("publish"));
        club.await_mails(1);
    }

    let record = game.record();
    assert_eq!(run_on("adjudicate --json", &record).ok().json()["result"], "black");
    run_on("audit", &record).ok().says("abroad resign");
    check_record(&record).ok();
    assert_eq!(fs::read_to_string(club.path(&format!("data/archive/{id}.txt"))).unwrap(), record);
    club.operate(&["ladder"]).ok().says("1662").says("<bob@club.test>");
    assert_eq!(club.operate(&["ladder", "naval", "--json"]).ok().json(), json!({"ladders": []}));
    club.operate(&["archive", "--config", "judge.toml", "--out", club.path("site").to_str().unwrap()]).ok();
    assert!(fs::read_to_string(club.path("site/index.html")).unwrap().contains("standings.html"));
    assert!(fs::read_to_string(club.path("site/standings.html")).unwrap().contains("<td>1662</td>"));
    club.operate(&["ladder", "draughts"]).fails(2, "draughts");
    let status = club.operate(&["status", "--json"]).ok().json();
    assert_eq!((&status["games"]["finished"], &status["running"]), (&json!(1), &json!(true)));
    assert!(status["reading"]["at"].is_u64());

    assert_eq!(daemon.terminate(), Some(0));
    let log = fs::read_to_string(club.path("judge.log")).unwrap();
    let lines: Vec<serde_json::Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.last().unwrap()["message"], "stopped");
    assert!(!(log + &club.judge.log.borrow()).contains(game.latest[0].token().rsplit('-').next().unwrap()));
}

#[test]
fn a_game_that_is_ended_before_it_begins_is_struck_out_and_its_stranger_is_left_in_peace() {
    let club = Club::new();
    let [ann, _] = club.send(Draft::new(ANN, &format!("challenge {BOB} battle")));
    club.operate(&["end", &ann.game, "--draw", "--reason", "Spam"]).fails(1, "give --void");
    club.operate(&["end", &ann.game, "--void", "--reason", "Spam"]).ok().says("The judge is not running");
    let [told]: [Letter; 1] = club.serve().try_into().unwrap();
    assert_eq!(told.expect("notice", "struck out").to, ANN);
    run_on("audit", club.export(&ann.game).ok().out).ok();
}

#[test]
fn line_breaks_markup_and_paths_in_a_name_subject_or_message_stay_text() {
    const NASTY: &str = "<script>alert(1)</script> ../../x";
    let club = Club::new();
    // An encoded word can hold a line break where a header cannot.
    let encoded = "=?utf-8?q?A=0D=0ABcc:_eve@evil.test=0D=0A=0D=0A=3Cscript=3E../../x?=";
    let name = "=?utf-8?q?A=0D=0ABcc:_eve=0D=0ASigned:_=3Cscript=3E../../x?=";
    let send = |from: &str, token: &str, body: &str| {
        club.post(format!("From: {name} <{from}>\r\nSubject: {encoded} [{token}]\r\nMessage-ID: <../../{}\r\n Bcc: eve>\r\n\r\n{body}\r\n", body.len()).as_bytes());
        club.serve()
    };
    let invitations = send(ANN, "", &format!("challenge {BOB} chessboard-war"));
    let invitations = send(ANN, invitations[0].token(), &format!("accept {NASTY}"));
    let begun = send(BOB, invitations[1].token(), "accept");
    let talk = send(ANN, begun[0].token(), &format!("say {NASTY}\u{85}Bcc: eve\u{2028}Bcc: eve"));
    talk[1].expect("notice", NASTY);
    send(ANN, begun[0].token(), &format!("deploy {NASTY}"))[0].expect("refusal", "<script>");
    send(ANN, begun[0].token(), "board ../../x");
    send(ANN, begun[0].token(), "resign");

    for mail in club.judge.sent.borrow().iter() {
        let headers = mail.raw.split("\r\n\r\n").next().unwrap();
        assert!(!headers.lines().any(|line| line.trim_start().starts_with("Bcc") || line.contains('\r')), "{headers}");
        assert!(!mail.html.contains("<script") && !mail.subject.contains(['<', '/']), "{}", mail.html);
        assert!(mail.attachments.iter().all(|(name, _)| !name.contains('/')));
    }
    let record = club.export(&begun[0].game).ok().out;
    assert!(!record.contains(['<', '\r']) && !record.contains("../"), "{record}");
    assert_eq!(run_on("audit --json", record).ok().json()["finished"], true);
    assert!(club.judge.log.borrow().lines().all(|line| line.starts_with("20") && !line.contains("script")));
    let mut beside: Vec<_> = fs::read_dir(club.path("")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    beside.sort();
    assert_eq!(beside, ["data", "in", "judge.toml", "out"]);
}

/// A file system that only these commands can see, which `$FILL` fills while the judge has work to do.
const ON_A_SMALL_DISK: &str = r#"
    mkdir disk && mount -t tmpfs -o size=32m,nr_inodes=100 none disk && cp -a data/. disk && mount --bind disk data || exit 9
    bytes() { cat /dev/zero >data/filler; truncate -s "-$1" data/filler; }
    files() { for n in $(seq 100); do touch "data/filler$n"; done; for n in $(seq "$1"); do rm "data/filler$n"; done; }
    $FILL 2>/dev/null
    timeout -s KILL 100 "$GALLOPER" serve --once 2>full.log
    echo "exit $?"
    rm data/filler*
    "$GALLOPER" serve --once && umount data && rm -r data && cp -a disk data && umount disk && rmdir disk
"#;

#[test]
#[ignore = "needs root, to mount a small disk: run scripts/test"]
fn a_full_disk_stops_the_judge_with_a_clear_message_and_loses_nothing() {
    // Running out of files is not foreseen, and so takes sled by surprise in the middle of a write:
    // the report of this speech is long enough to need a file of its own.
    let order = format!("e7-e9{}", format!("\nsay {}", "\u{8a9e}".repeat(9_000)).repeat(20));
    for room in ["bytes 0", "bytes 8500K", "files 0", "files 2"] {
        let club = Club::new();
        let game = club.battle("horse e7", "foot e12");
        club.post_draft(&game.latest[0].reply(&order));
        for n in 0..30 {
            club.post_draft(&Draft::new(&format!("p{n}@club.test"), "rules chessboard-war"));
        }
        let mut shell = Command::new("unshare");
        shell.args(["--mount", "sh", "-c", ON_A_SMALL_DISK]).current_dir(club.path(""));
        finish(shell.env("GALLOPER", env!("CARGO_BIN_EXE_galloper")).env("FILL", room), b"").ok().says("exit 2");
        let log = fs::read_to_string(club.path("full.log")).unwrap();
        assert!(log.contains("galloper: the disk is full") && !log.contains("panicked"), "{room}: {log}");

        let mut readers: Vec<_> = club.collect().into_iter().map(|mail| mail.to).collect();
        readers.sort();
        assert!(readers.len() == 32 && readers.windows(2).all(|pair| pair[0] != pair[1]), "{room}: {readers:?}");
        assert_eq!(game.record().matches("e7-e9").count(), 1);
        assert_eq!(game.audit()["valid"], true);
    }
}
