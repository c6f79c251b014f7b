//! What goes wrong on the judge's own machine.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{ANN, BOB, Club, Draft, finish, run, sha};

#[test]
fn a_damaged_database_names_the_cure() {
    for (file, rubbish) in [("conf", &[7; 300][..]), ("db", &[7; 5_000]), ("db", b"")] {
        let club = Club::new();
        club.begin("battle");
        club.operate(&["backup", "monday"]).ok();
        fs::write(club.path("data/db").join(file), rubbish).unwrap();
        club.operate(&["serve", "--once"]).fails(2, "`galloper restore`");
        assert_eq!(club.operate(&["doctor"]).says("`galloper restore`").code, 2);
        club.operate(&["restore", "monday"]).ok();
        club.serve()[0].expect("notice", "is on hold");
    }
}

#[test]
fn what_a_killed_backup_or_restore_has_left_is_cleared() {
    let club = Club::new();
    club.serve();
    fs::write(club.path("monday.partial"), "half").unwrap();
    fs::create_dir_all(club.path("data/restoringAbc123/db")).unwrap();
    club.operate(&["backup", "monday"]).ok();
    club.serve();
    assert!(!club.path("monday.partial").exists() && !club.path("data/restoringAbc123").exists());
}

#[test]
fn a_log_that_cannot_be_written_stops_nothing() {
    let club = Club::new();
    for format in ["text", "json"] {
        club.post_draft(&Draft::new(ANN, "help"));
        let script = format!("exec \"$0\" serve --once --log {format} 2>/dev/full");
        finish(
            Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_galloper")]).current_dir(club.path("")),
            b"",
        )
        .ok();
        assert_eq!(club.collect().len(), 1);
    }
}

#[test]
fn a_mail_that_has_twice_killed_the_judge_is_set_aside() {
    let club = Club::new();
    club.serve();
    let killer = String::from_utf8(Draft::new(ANN, "help").to_bytes()).unwrap();
    fs::write(club.path("data/db/in-hand"), format!("{} 1 2\n!", sha(&killer))).unwrap();
    club.post(killer.as_bytes());
    let [told, help] = club.send(Draft::new(BOB, "help"));
    assert!(told.to == ANN && told.kind == "refusal" && help.kind == "help");
    assert_eq!(club.operate(&["status", "--check"]).says("set aside").code, 1);
    club.operate(&["retry", "--all"]).ok();
    club.serve()[0].expect("help", "I am Galloper");
}

#[test]
fn a_monitor_learns_of_a_judge_that_is_not_reading() {
    let club = Club::new();
    club.serve();
    club.operate(&["status", "--check"]).ok().says("Nothing needs you");
    assert_eq!(club.operate(&["status", "--check", "--after", "0"]).says("galloper serve").code, 1);
}

#[test]
fn mail_that_a_reader_has_moved_is_judged_and_its_answer_is_private() {
    let club = Club::new();
    let _judge = club.start();
    club.post_draft(&Draft::new(ANN, "help"));
    club.await_mails(1);
    fs::write(club.path("read"), Draft::new(BOB, "help").to_bytes()).unwrap();
    fs::rename(club.path("read"), club.path("in/cur/read:2,S")).unwrap();
    let answer = crate::support::eventually("an answer", || fs::read_dir(club.path("out/new")).unwrap().next());
    assert_eq!(answer.unwrap().metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn a_file_that_is_given_by_mistake_is_refused_by_name_and_not_read() {
    let club = Club::new();
    let game = club.begin("battle");
    let inbox = club.save(&club.inbox_of(ANN));
    let record = club.path("record");
    fs::write(&record, game.record()).unwrap();
    // Larger than any machine's memory, though they take no room.
    for (name, start) in [("takeout.zip", &b"PK\x03\x04"[..]), ("film.bin", b"\x7fELF")] {
        let path = inbox.join(name);
        fs::write(&path, start).unwrap();
        fs::File::options().write(true).open(&path).unwrap().set_len(1 << 40).unwrap();
        for command in ["audit", "adjudicate", "report"] {
            run(&[&command, &path]).fails(2, name);
        }
        run(&[&"audit", &record, &"--mail", &path]).fails(2, name);
    }
    assert!(run(&[&"audit", &record, &"--mail", &inbox]).ok().err.contains("takeout.zip was not read"));
}
