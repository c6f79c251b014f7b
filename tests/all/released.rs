//! What a club stored with any release opens in this one. `tests/released/README.md` says how to add a release.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use crate::support::{ANN, BOB, Club, Draft, Letter, Match, finish, in_project, run, run_on};

const CY: &str = "cy@club.test";
/// Every key that there is for a judge on mail servers.
const CONFIGURATION: &str = r#"version = 1
address = "judge@club.test"
data = "data"
days_for_a_link = 5
openers = ["ann@club.test", "@club.test"]
authentication_server = "club.test"

[limits]
mails_an_hour = 100
open_challenges = 20

[imap]
host = "localhost"
port = 993
security = "tls"
user = "judge"
password_env = "GALLOPER_PASSWORD"
folder = "INBOX"

[smtp]
host = "localhost"
security = "starttls"
password_file = "password"
mails_a_minute = 10
mails_a_day = 400
"#;

/// Whoever is awaited gives an order, which must be entered.
fn play_on(game: &mut Match) {
    let before = game.record();
    let player = game.latest.iter().position(|mail| mail.is_waiting).unwrap_or(0);
    let order = match run_on("moves", &before).out.lines().last() {
        // Those are the first seat's, and in a sealed turn it may be the other that is awaited.
        Some(_) if game.latest[player].says("\"continue\"") => "continue".to_owned(),
        Some(order) => order.to_owned(),
        None if before.contains("Rules: dice-table") => "roll 2d6 attack".to_owned(),
        None if player == 0 => {
            "secret roll d6 Rain?\nunit Uhlans: Blue\nTo Blue in 1 turn: Come.\nnext turn".to_owned()
        }
        None => "March.".to_owned(),
    };
    let answers = game.write(player, &order);
    assert!(game.record().len() > before.len(), "{order}: {}", answers[0].text);
}

/// A game of each rule set in mid-play, and something of everything else that a judge keeps.
fn found_a_club() -> Club {
    let club = Club::new();
    fs::create_dir(club.path("kept")).unwrap();
    let keep = |name: String, bytes: &[u8]| fs::write(club.path("kept").join(name), bytes).unwrap();

    let mut rated = club.battle("horse e7", "foot e12");
    rated.play("e7-e9 e12-e11");
    rated.write(1, "resign");
    keep(format!("{}.txt", rated.latest[0].game), rated.record().as_bytes());
    rated.write(0, "seek battle\ntournament battle for 4\nzone Europe/London");

    for rules in run(&[&"rules"]).ok().out.lines() {
        let mut game =
            Match { club: &club, latest: club.send::<2>(Draft::new(ANN, &format!("challenge {BOB} {rules}"))).into() };
        game.write(0, "accept one");
        game.write(1, "accept two");
        // An odd number leaves an order sealed, where turns are.
        (0..3).for_each(|_| play_on(&mut game));
        let id = game.latest[0].game.clone();
        if rules == "battle" {
            let [asked] = club.send(Draft::new(CY, &format!("watch {id}")));
            let [_] = club.send(asked.reply(&format!("watch {id}")));
        }
        keep(format!("{id}.txt"), game.record().as_bytes());
        (0..2).for_each(|player| keep(format!("{id}.{player}.eml"), game.latest[player].raw.as_bytes()));
    }
    fs::write(club.path("servers.toml"), CONFIGURATION).unwrap();
    club.operate(&["backup", "judge.backup"]).ok();
    club
}

fn pack(club: &Club, file: &Path) {
    let mut tar = Command::new("tar");
    tar.args(["--owner=0", "--group=0", "-czf"]).arg(file).arg("-C").arg(club.path(""));
    finish(tar.args(["judge.toml", "servers.toml", "judge.backup", "data", "kept"]), b"").ok();
}

fn unpack(file: &Path) -> Club {
    let club = Club::new();
    finish(Command::new("tar").arg("--no-same-owner").arg("-xzf").arg(file).arg("-C").arg(club.path("")), b"").ok();
    club
}

fn kept(club: &Club) -> Vec<(String, PathBuf)> {
    let files = fs::read_dir(club.path("kept")).unwrap().map(|entry| entry.unwrap().path());
    let records = files.filter(|path| path.extension().unwrap() == "txt");
    records.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), path)).collect()
}

fn opens_whole(file: &Path) {
    let (club, restored) = (unpack(file), unpack(file));
    fs::remove_dir_all(restored.path("data")).unwrap();
    restored.operate(&["restore", "judge.backup"]).ok();
    club.operate(&["status", "--config", "servers.toml"]).ok();
    club.operate(&["ladder"]).ok().says(ANN);
    assert!(kept(&club).len() > 2);

    for (id, path) in kept(&club) {
        let record = fs::read_to_string(&path).unwrap();
        run(&[&"audit", &path]).ok();
        assert_eq!((club.export(&id).ok().out, restored.export(&id).ok().out), (record.clone(), record));
        let letter = |player| fs::read(path.with_extension(format!("{player}.eml"))).map(|raw| Letter::parse(&raw));
        if let Ok(latest) = (0..2).map(letter).collect() {
            let mut game = Match { club: &club, latest };
            play_on(&mut game);
            // Only an ending shows that an umpire's secrets are all there.
            game.write(0, if game.record().contains("Screen:") { "end game" } else { "resign" });
            assert_eq!(game.audit()["finished"], true, "{id}");
        }
    }
}

#[test]
fn every_released_club_opens_whole_and_its_games_go_on() {
    let files = fs::read_dir(in_project("tests/released")).unwrap().map(|entry| entry.unwrap().path());
    let clubs: Vec<_> = files.filter(|path| path.extension().is_some_and(|ending| ending == "gz")).collect();
    assert!(!clubs.is_empty());
    clubs.iter().for_each(|file| opens_whole(file));
}

#[test]
fn a_club_can_be_packed_for_a_release() {
    let club = found_a_club();
    let file = std::env::var_os("RELEASE").map_or(club.path("club.tar.gz"), PathBuf::from);
    pack(&club, &file);
    assert_eq!(kept(&unpack(&file)).len(), run(&[&"rules"]).ok().out.lines().count() + 1);
}

#[test]
fn what_was_in_an_archive_before_players_were_asked_stays_there() {
    let club = unpack(&in_project("tests/released/0.1.0.tar.gz"));
    let filed = |club: &Club| {
        let records = fs::read_dir(club.path("data/archive")).unwrap().map(|entry| entry.unwrap().path());
        let mut records: Vec<_> = records.filter(|path| path.extension().unwrap() == "txt").collect();
        records.sort();
        (records, fs::read_to_string(club.path("data/archive/standings.json")).unwrap().contains("\"Ann\""))
    };
    let before = filed(&club);
    assert!(!before.0.is_empty() && before.1);
    fs::remove_dir_all(club.path("data/archive")).unwrap();
    club.serve();
    assert_eq!(filed(&club), before);

    // The backup of 0.1.0 is this judge's own.
    club.operate(&["backup", "judge.backup"]).ok();
    club.operate(&["restore", "judge.backup.previous"]).ok();
    club.serve();
    club.operate(&["backup", "judge.backup"]).ok();
}

/// One of the mails that 0.1.0 judged for its released club, byte for byte, and the name that it had in the Maildir.
const OLD_MAIL: &str = "From: \"Ann\" <ann@club.test>\r\nTo: <judge@club.test>\r\nSubject: Hello\r\n\
    Message-ID: <16.ann@club.test>\r\nDate: Sat, 26 Dec 2026 09:44:06 +0000\r\nMIME-Version: 1.0\r\n\
    Content-Type: text/plain; charset=\"utf-8\"\r\nContent-Transfer-Encoding: 7bit\r\n\r\nchallenge bob@club.test battle";
const OLD_NAME: &str = "000016";

/// The logged lines about mail that was judged, and about mail that was known.
fn judged_and_known(club: &Club) -> (usize, usize) {
    club.serve();
    let log = club.judge.log.take();
    (log.matches("judged a mail").count(), log.matches("it was handled before").count())
}

#[test]
fn mail_that_an_earlier_release_judged_is_known_when_it_comes_again() {
    for is_from_the_backup in [false, true] {
        let club = unpack(&in_project("tests/released/0.1.0.tar.gz"));
        if is_from_the_backup {
            club.operate(&["restore", "judge.backup"]).ok();
        }
        // The inbox is not in the packed club, so the mail is put back as 0.1.0 left it.
        let original = club.path("in/cur").join(format!("{OLD_NAME}:2,Sg"));
        fs::create_dir_all(club.path("in/cur")).unwrap();
        fs::write(&original, OLD_MAIL).unwrap();
        let delivered = UNIX_EPOCH + Duration::from_secs(1_798_278_246);
        fs::File::open(&original).unwrap().set_modified(delivered).unwrap();

        club.post(OLD_MAIL.as_bytes());
        club.post(format!("Received: by mx2.club.test\r\n{OLD_MAIL}").as_bytes());
        club.post(OLD_MAIL.replace("<16.", "<new.").as_bytes());
        assert_eq!(judged_and_known(&club), (1, 2));

        fs::remove_file(original).unwrap();
        club.post(format!("Received: by mx3.club.test\n{}\n", OLD_MAIL.replace('\r', "")).as_bytes());
        assert_eq!(judged_and_known(&club), (0, 1));
    }
}

#[test]
fn a_delivery_that_an_earlier_release_judged_is_known_by_its_key_alone() {
    let club = unpack(&in_project("tests/released/0.1.0.tar.gz"));
    club.serve();
    fs::write(club.path("in/new").join(OLD_NAME), OLD_MAIL).unwrap();
    assert_eq!(judged_and_known(&club), (0, 1));
}
