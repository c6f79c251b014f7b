//! The operator's data and the user's files: nothing is lost or replaced unasked.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, chown};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::support::{ANN, BOB, Club, Draft, Letter, Match, eventually, run, run_on};

fn published_game(club: &Club) -> Match<'_> {
    let mut game = club.begin("battle");
    game.write(1, "resign");
    game.publish();
    game
}

fn published(club: &Club) -> String {
    published_game(club).latest[0].game.clone()
}

fn lose_everything_but_the_backup(club: &Club) {
    fs::remove_dir_all(club.path("data")).unwrap();
    club.empty_the_mailbox();
}

fn has_anywhere(path: &Path, words: &str) -> bool {
    if path.is_dir() {
        fs::read_dir(path).unwrap().any(|entry| has_anywhere(&entry.unwrap().path(), words))
    } else {
        fs::read(path).is_ok_and(|bytes| bytes.windows(words.len()).any(|it| it == words.as_bytes()))
    }
}

#[test]
fn with_its_data_lost_nothing_begins_afresh_or_replaces_the_backup_or_the_site() {
    let club = Club::new();
    let id = published(&club);
    let key = club.operate(&["key"]).ok().out;
    let backup = ["backup", "nightly"];
    let build = ["archive", "--config", "judge.toml"];
    club.operate(&backup).ok();
    club.operate(&build).ok().says("One game");
    let good = fs::read(club.path("nightly")).unwrap();
    lose_everything_but_the_backup(&club);

    club.post_draft(&Draft::new(ANN, "games"));
    club.operate(&["serve", "--once"]).fails(2, "a judge has run here");
    assert_eq!(club.operate(&["doctor"]).says("FIX a judge has run here").code, 2);
    assert!(!club.path("data").exists() && club.collect().is_empty());
    club.operate(&backup).fails(2, "galloper restore");
    club.operate(&build).fails(2, "the site is as it was");

    // Even when it has been told to begin again.
    club.operate(&["serve", "--once", "--afresh"]).ok();
    club.operate(&["serve", "--once", "--afresh"]).fails(2, "leave out --afresh");
    club.operate(&backup).fails(2, "another judge's backup");
    club.operate(&build).fails(2, "the site is as it was");
    assert!(fs::read(club.path("nightly")).unwrap() == good && club.path(&format!("site/{id}.html")).exists());

    club.operate(&["restore", "nightly"]).ok();
    club.serve();
    assert_eq!(club.operate(&["key"]).ok().out, key);
    club.operate(&build).ok().says("One game");
}

#[test]
fn a_judge_that_keeps_its_keys_but_begins_afresh_is_another_judge() {
    let club = Club::new();
    club.begin("battle");
    club.operate(&["backup", "nightly"]).ok();
    fs::remove_dir_all(club.path("data/db")).unwrap();
    club.operate(&["serve", "--once"]).fails(2, "--afresh");
    club.operate(&["serve", "--once", "--afresh"]).ok();
    assert!(club.collect().is_empty(), "the old judge's mail is not answered again");
    club.operate(&["backup", "nightly"]).fails(2, "another judge's backup");
}

#[test]
fn an_archive_folder_that_is_lost_is_filled_again() {
    let club = Club::new();
    let filed = club.path(&format!("data/archive/{}.txt", published(&club)));
    club.operate(&["archive", "--config", "judge.toml"]).ok();
    fs::remove_dir_all(club.path("data/archive")).unwrap();
    club.operate(&["archive", "--config", "judge.toml"]).fails(2, "the site is as it was");
    club.serve();
    assert!(filed.exists());
}

#[test]
fn a_backup_keeps_the_one_before() {
    let club = Club::new();
    let mut game = club.begin("battle");
    let read = |name| fs::read(club.path(name)).unwrap();
    club.operate(&["backup", "nightly"]).ok();
    let first = read("nightly");
    game.write(0, "resign");
    club.operate(&["key", "--new"]).ok();
    club.operate(&["backup", "nightly"]).ok();
    assert!(read("nightly.previous") == first && read("nightly") != first);

    fs::write(club.path("nightly"), &first[..first.len() - 100]).unwrap();
    club.operate(&["backup", "nightly"]).ok();
    assert!(read("nightly.previous") == first);
}

#[test]
fn a_second_judge_on_the_mailbox_stops() {
    let club = Club::new();
    club.begin("battle");
    let config = fs::read_to_string(club.config()).unwrap();
    fs::write(club.path("other.toml"), config.replace("\"data\"", "\"other\"")).unwrap();
    let other = |more: &[&str]| club.operate(&[&["serve", "--once", "--config", "other.toml"], more].concat());
    other(&[]).fails(2, "a judge has run here or on this mailbox");
    let mut running = club.start();
    other(&["--afresh"]).fails(2, "another judge is reading the Maildir");
    assert_eq!(running.terminate(), Some(0));

    other(&["--afresh"]).ok();
    club.post_draft(&Draft::new(ANN, "games"));
    club.operate(&["serve", "--once"]).fails(2, "another judge has been reading this mailbox");
    assert!(club.collect().is_empty());
    club.operate(&["serve", "--once", "--override"]).ok();
    club.collect()[0].expect("notice", "Battle");
}

#[test]
fn a_restore_undoes_no_ruling_and_no_wish_for_privacy_and_tells_all_the_players_of_a_lost_game() {
    let club = Club::new();
    let mut withdrawn = published_game(&club);
    let ruled = club.begin("battle");
    club.operate(&["backup", "monday"]).ok();

    club.operate(&["end", &ruled.latest[0].game, "--winner", "black", "--reason", "Gone"]).ok();
    withdrawn.write(0, "private");
    let [own] =
        club.send(Draft { is_vouched_for: false, ..Draft::new("cat@club.test", "challenge dan@club.test battle") });
    let [_, _] = club.send(own.reply("accept"));
    let [_] =
        club.send(Draft { is_vouched_for: false, ..Draft::new("eve@evil.test", "challenge fay@club.test battle") });
    let record = ruled.record();
    let ladder = club.operate(&["ladder"]).ok().out;
    lose_everything_but_the_backup(&club);

    club.operate(&["restore", "monday"]).ok();
    let sent = club.serve();
    assert_eq!((ruled.record(), club.operate(&["ladder"]).ok().out), (record, ladder));
    assert!(!club.path(&format!("data/archive/{}.txt", withdrawn.latest[0].game)).exists());
    let is_told = |mail: &&Letter| mail.says(&format!("game {} is lost", own.game));
    assert_eq!(
        sent.iter().filter(is_told).map(|mail| &*mail.to).collect::<Vec<_>>(),
        ["cat@club.test", "dan@club.test"]
    );
    assert!(sent.iter().all(|mail| mail.to != "fay@club.test") && club.serve().is_empty());
}

#[test]
fn with_the_whole_mailbox_gone_the_database_that_is_replaced_still_keeps_a_game_private() {
    let club = Club::new();
    let mut game = published_game(&club);
    club.operate(&["backup", "monday"]).ok();
    game.write(0, "private");
    fs::remove_dir_all(club.path("in")).unwrap();
    club.operate(&["restore", "monday"]).ok();
    club.serve();
    assert!(!club.path(&format!("data/archive/{}.txt", game.latest[0].game)).exists());
}

#[test]
fn a_forgotten_address_leaves_the_files_of_a_running_judge_and_stays_out_after_a_restore() {
    let club = Club::new();
    let id = published(&club);
    let game = club.begin("battle");
    club.operate(&["backup", "monday"]).ok();
    let data = club.path("data");
    assert!(has_anywhere(&data, BOB));
    let [asked] = club.send(game.latest[1].reply("forget me"));

    let mut daemon = club.start();
    club.post_draft(&asked.reply("forget me"));
    club.await_mails(2);
    let log = || fs::read_to_string(club.path("judge.log")).unwrap();
    eventually("the rewriting", || log().contains("rewrote the database").then_some(()));
    club.post_draft(&game.latest[0].reply("games"));
    club.await_mails(1)[0].expect("notice", &id);
    assert_eq!(daemon.terminate(), Some(0));
    assert!(!has_anywhere(&data, BOB) && !club.path(&format!("data/archive/{id}.txt")).exists());
    let record = game.record();

    lose_everything_but_the_backup(&club);
    club.operate(&["restore", "monday"]).ok();
    assert!(club.serve().iter().all(|mail| mail.to != BOB || mail.kind == "report"));
    assert!(!has_anywhere(&data, BOB) && !club.path(&format!("data/archive/{id}.txt")).exists());
    assert_eq!(game.record(), record);
}

#[test]
fn a_rewriting_that_was_cut_short_loses_nothing() {
    let club = Club::new();
    let game = club.begin("battle");
    let record = game.record();
    for has_moved_the_old in [false, true] {
        fs::create_dir(club.path("data/rewriting")).unwrap();
        club.copy("data/db", "data/rewriting/db");
        if has_moved_the_old {
            fs::rename(club.path("data/db"), club.path("data/rewriting/old")).unwrap();
        }
        club.serve();
        assert!(game.record() == record && !club.path("data/rewriting").exists());
    }
}

#[test]
#[ignore = "needs root, to give files to another user: run scripts/test"]
fn what_root_restores_belongs_to_the_judges_own_user() {
    const JUDGES_USER: u32 = 54321;
    fn is_all_his(path: &Path) -> bool {
        let mut entries = fs::read_dir(path).into_iter().flatten();
        path.metadata().unwrap().uid() == JUDGES_USER && entries.all(|entry| is_all_his(&entry.unwrap().path()))
    }
    let club = Club::new();
    club.begin("battle");
    club.operate(&["backup", "monday"]).ok();
    chown(club.path("data"), Some(JUDGES_USER), None).unwrap();
    for command in [&["restore", "monday"][..], &["status"], &["key", "--new"]] {
        club.operate(command).ok();
        assert!(is_all_his(&club.path("data")), "{command:?}");
    }
    fs::remove_dir_all(club.path("data")).unwrap();
    chown(club.config(), Some(JUDGES_USER), None).unwrap();
    club.operate(&["restore", "monday"]).ok();
    assert!(is_all_his(&club.path("data")));
}

#[test]
fn mail_from_before_the_first_run_is_answered_only_if_it_is_recent_and_holds_a_command() {
    let club = Club::new();
    for (name, days, text) in [("old", 400, "help"), ("stale", 8, "help"), ("chat", 1, "Lunch?"), ("keen", 6, "help")] {
        let path = club.path(&format!("in/new/{name}"));
        fs::write(&path, Draft::new(&format!("{name}@club.test"), text).to_bytes()).unwrap();
        File::open(path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60)).unwrap();
    }
    club.post_draft(&Draft::new("now@club.test", "Lunch?"));
    assert_eq!(club.serve().iter().map(|mail| &*mail.to).collect::<Vec<_>>(), ["keen@club.test"]);
    assert!(club.serve().is_empty() && club.path("in/cur/old:2,").exists());
    club.send::<1>(Draft::new("chat@club.test", "Lunch today?"))[0].expect("help", "no order");
}

#[test]
fn no_command_replaces_a_file_that_it_did_not_write() {
    let club = Club::new();
    let orders = "Rules: battle\n";
    let mine = ["game.txt", "photo.png", "report.txt", "galloper-audit.1", "site/standings.html"];
    let id = published(&club);
    club.operate(&["archive", &format!("data/archive/{id}.txt")]).ok();
    for name in mine {
        fs::write(club.path(name), orders).unwrap();
    }
    std::os::unix::fs::symlink("game.txt", club.path("link.txt")).unwrap();
    fs::write(
        club.path("data/archive/standings.json"),
        r#"{"ladders": [{"rules": "battle", "rungs": []}], "tournaments": []}"#,
    )
    .unwrap();
    for command in [
        &["board", "game.txt", "--out", "photo.png"][..],
        &["demo", "--out", "."],
        &["man", "."],
        &["archive", "--config", "judge.toml"],
    ] {
        club.operate(command).fails(2, "galloper did not write");
    }
    for name in ["game.txt", "link.txt"] {
        club.operate(&["board", "game.txt", "--out", name]).fails(2, "is the game itself");
    }
    assert!(mine.iter().all(|name| fs::read_to_string(club.path(name)).unwrap() == orders));

    // Its own it replaces, until somebody edits it.
    for rules in ["battle", "chessboard-war"] {
        run_on(&format!("board --out {}", club.path("board.txt").display()), format!("Rules: {rules}")).ok();
    }
    fs::write(club.path("board.txt"), fs::read_to_string(club.path("board.txt")).unwrap() + "My notes").unwrap();
    club.operate(&["board", "game.txt", "--out", "board.txt"]).fails(2, "galloper did not write");
    for _ in 0..2 {
        run(&[&"man", &club.path("man1")]).ok();
    }
}

#[test]
fn a_sites_page_is_written_aside_and_keeps_its_permissions() {
    let club = Club::new();
    published(&club);
    club.operate(&["archive", "--config", "judge.toml"]).ok();
    let page = club.path("site/index.html");
    fs::hard_link(&page, club.path("being-read")).unwrap();
    let before = fs::read(&page).unwrap();
    let mode = page.metadata().unwrap().mode();
    club.operate(&["archive", "--config", "judge.toml", "--title", "Another"]).ok();
    assert!(fs::read(club.path("being-read")).unwrap() == before && fs::read(&page).unwrap() != before);
    assert!(mode == page.metadata().unwrap().mode() && mode & 0o004 != 0);
}

#[test]
fn a_file_of_a_real_table_must_give_every_face_and_a_drawn_seed_is_always_printed() {
    let placed = "Rules: chessboard-war\nPlace: white foot c3 k3\nPlace: black foot c4 k4 r18\n";
    let forgotten = format!("{placed}First: white\nc3xc4 [1 6]\nhold\nk4xk3\n");
    for command in ["report", "adjudicate", "board", "moves", "odds --games 2"] {
        run_on(command, &forgotten).fails(1, "-:7:1: this order needs").fails(1, "has no brackets");
        run_on(command, format!("Seed: club night\n{forgotten}")).ok();
        let drawn = run_on(command, format!("{placed}First: white\nc3xc4\n")).ok();
        assert!(format!("{}{}", drawn.out, drawn.err).contains("Seed: "), "{command}");
    }
    assert!(run_on("report --json", format!("{placed}First: white\nc3xc4\n")).ok().json()["seed"].is_string());
    run_on("report", "Rules: dice\nroll d6 rain\nroll 2d6 attack [3 4]\n").fails(1, "-:2:1: this order needs one die");
    // Whichever way the toss falls, and whichever order it makes illegal.
    for _ in 0..10 {
        run_on("report", format!("{placed}k3-j3\nr18-r17\nc3xc4 [1 6]\n")).fails(1, "before its first order");
    }
    run_on("report", format!("{placed}First: white\nc3xc4\nz99-z98\n")).fails(1, "\"Seed: ");
}

#[test]
fn a_judge_that_is_left_running_stops_when_its_backup_is_restored_elsewhere() {
    let club = Club::new();
    club.begin("battle");
    club.operate(&["backup", "monday"]).ok();
    fs::write(club.path("new.toml"), fs::read_to_string(club.config()).unwrap().replace("\"data\"", "\"new\""))
        .unwrap();
    club.operate(&["restore", "monday", "--config", "new.toml"]).ok();
    club.operate(&["serve", "--once", "--config", "new.toml"]).ok();
    club.operate(&["serve", "--once"]).fails(2, "another judge has been reading");
    club.operate(&["serve", "--once", "--override"]).ok();
    club.operate(&["serve", "--once", "--config", "new.toml"]).fails(2, "another judge has been reading");
}

#[test]
fn a_restore_does_not_forget_somebody_who_was_forgotten_before_and_has_come_back() {
    for begins_afresh in [false, true] {
        let club = Club::new();
        let game = club.begin("battle");
        club.operate(&["backup", "first"]).ok();
        let [asked] = club.send(game.latest[0].reply("forget me"));
        let [_, _] = club.send(asked.reply("forget me"));
        if begins_afresh {
            lose_everything_but_the_backup(&club);
            club.operate(&["serve", "--once", "--afresh"]).ok();
        }
        let again = club.begin("battle");
        club.operate(&["backup", "second"]).ok();
        for backup in &["first", "second"][usize::from(begins_afresh)..] {
            club.operate(&["restore", backup]).ok();
            club.serve();
        }
        assert_eq!(again.audit()["finished"], false);
    }
}

#[test]
fn a_game_that_a_restore_has_lost_leaves_the_archive_and_its_private_still_ends_a_standing_consent() {
    let club = Club::new();
    published(&club);
    let mut in_play = club.begin("battle");
    club.operate(&["backup", "monday"]).ok();
    let lost = published(&club);
    club.begin("battle").write(0, "private");
    club.operate(&["restore", "monday"]).ok();
    club.serve();
    assert!(
        !club.path(&format!("data/archive/{lost}.txt")).exists()
            && club.path(&format!("data/lost/{lost}.txt")).exists()
    );

    club.operate(&["resume", "--all"]).ok();
    in_play.write(1, "resign");
    assert_eq!(in_play.audit()["finished"], true);
    assert!(!club.path(&format!("data/archive/{}.txt", in_play.latest[0].game)).exists());
}
