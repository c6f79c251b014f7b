//! A broken configuration or data folder gets a clear message, and changes nothing.

use std::fs;

use crate::support::{ANN, BOB, Club, Draft, run};

#[test]
fn a_broken_configuration_is_named_with_its_line() {
    let smtp = "[smtp]\nhost = \"localhost\"\n";
    let start = "address = \"judge@club.test\"\n";
    for (text, line, words) in [
        (String::new(), 1, "missing field `address`"),
        ("address = \"judge\"".to_owned(), 1, "expected a plain address"),
        (format!("{start}dta = \"data\""), 2, "unknown field `dta`"),
        (format!("{start}data = "), 2, ""),
        (format!("{start}data = \"\""), 2, "name a folder"),
        (format!("{start}data = \"ｄａｔａ\""), 2, "full-width letters"),
        (format!("{start}version = 2"), 2, "version 1"),
        (format!("{start}version\u{a0}=\u{a0}\u{201c}1\u{201d}"), 2, "with no quotation marks"),
        (format!("{start}{smtp}"), 2, "both needed"),
        (format!("{start}[maildir]\n{smtp}"), 2, "keep one or the other"),
        (format!("{start}[maildir]\ninbox = \"a\"\noutbox = \"a\""), 2, "different folders"),
        (format!("{start}[imap]\nhost = \"localhost\"\npassword = \"hunter2\"\n{smtp}"), 4, "unknown field `password`"),
        (format!("{start}[imap]\nhost = \"localhost\"\npassword_env = \"hunter2\"\n{smtp}"), 4, "is not set"),
        (
            format!("{start}[imap]\nhost = \"localhost\"\npassword_env = \"NO_SUCH_VARIABLE\"\n{smtp}"),
            4,
            "NO_SUCH_VARIABLE is not set",
        ),
        (format!("{start}[imap]\nhost = \"localhost\"\npassword_file = \"none\"\n{smtp}"), 4, "cannot be read"),
        (format!("{start}[imap]\nhost = \"localhost\"\nca_file = \"judge.toml\"\n{smtp}"), 4, "no certificate"),
        (format!("{start}[imap]\nhost = \"localhost\"\nsecurity = \"ssl\"\n{smtp}"), 4, "`tls`, `starttls`"),
        (
            format!("{start}[imap]\nhost = \"mail.invalid\"\nsecurity = \"none\"\n{smtp}"),
            4,
            "only for a server on this machine",
        ),
    ] {
        let club = Club::new();
        fs::write(club.config(), &text).unwrap();
        let run = run(&[&"serve", &"--once", &"--config", &club.config()]).fails(2, words);
        assert!(run.err.starts_with(&format!("{}:{line}:", club.config().display())), "{text}\n{}", run.err);
        assert!(!run.err.contains("hunter2") && !club.path("data").exists());
    }
    run(&[&"serve", &"--config", &"no-such.toml"]).fails(2, "no-such.toml:1:1: the configuration cannot be read");
    let log = run(&[&"serve", &"--config", &"no-such.toml", &"--log", &"json"]).fails(2, "`galloper init`").err;
    assert_eq!(serde_json::from_str::<serde_json::Value>(&log).unwrap()["level"], "ERROR");
}

#[test]
fn an_address_alone_is_enough_to_run_on_a_maildir() {
    let club = Club::new();
    fs::write(club.config(), "\u{feff}address = \"judge@club.test\"\r\n").unwrap();
    club.export("abc123").fails(2, "there is no database");
    let [help] = club.send(Draft::new(ANN, "help"));
    help.expect("help", "I am Galloper");
}

#[test]
fn a_damaged_key_stops_the_judge_and_loses_nothing() {
    let club = Club::new();
    let [_, bob] = club.send(Draft::new(ANN, &format!("challenge {BOB} chessboard-war")));
    club.post_draft(&bob.reply("accept"));
    fs::write(club.path("data/judge.key"), "rubbish").unwrap();
    run(&[&"serve", &"--once", &"--config", &club.config()]).fails(2, "restore it from a backup");
    fs::remove_file(club.path("data/judge.key")).unwrap();
    for command in [&["serve", "--once"][..], &["key"], &["backup", "tonight"]] {
        club.operate(command).fails(2, "judge.key is lost");
    }
    assert!(!club.path("data/judge.key").exists());
    // The game goes on with the copy in `keys`.
    club.operate(&["key", "--new"]).ok();
    club.serve()[0].expect("notice", "acceptance");
}

#[test]
fn a_start_that_was_killed_while_sled_wrote_its_snapshot_does_no_harm() {
    let club = Club::new();
    let game = club.begin("battle");
    fs::write(club.path("data/db/snap.7FFFFFFFFFFFFFFF.generating"), "half").unwrap();
    assert_eq!(game.audit()["valid"], true);
}
