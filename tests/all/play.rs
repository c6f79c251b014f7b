//! `galloper play`, under a real terminal and from a pipe.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::support::{Run, eventually, finish, galloper, in_project, run};

fn play(folder: &Path, words: &str, lines: &str) -> Run {
    finish(galloper(&[&"play"]).args(words.split(' ')).current_dir(folder), lines.as_bytes())
}

fn position(file: &Path) -> Value {
    let mut position = run(&[&"adjudicate", &"--json", &file]).ok().json();
    position["file"] = Value::Null;
    position
}

#[test]
fn at_a_real_terminal_the_board_has_colour_and_lines_are_edited_and_completed() {
    let folder = tempfile::tempdir().unwrap();
    let mut script = Command::new("script");
    script.args(["-qec", "\"$GALLOPER\" play battle --level easy", "/dev/null"]).current_dir(folder.path());
    script
        .env("GALLOPER", env!("CARGO_BIN_EXE_galloper"))
        .env("TERM", "xterm")
        .env_remove("NO_COLOR")
        .env_remove("CLICOLOR");
    let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("script, of util-linux");
    let (mut keys, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let screen = Arc::new(Mutex::new(String::new()));
    let shared = screen.clone();
    let reader = std::thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(length @ 1..) = output.read(&mut bytes) {
            *shared.lock().unwrap() += &String::from_utf8_lossy(&bytes[..length]);
        }
    });
    // Keys that are typed before the prompt would not reach the line editor.
    let mut type_after = |words: &str, typed: &str| {
        eventually(words, || {
            screen.lock().unwrap().rsplit_once(words).filter(|(_, rest)| rest.contains("White> ")).map(drop)
        });
        keys.write_all(typed.as_bytes()).unwrap();
    };
    type_after("Type your move", "hin\t\r");
    // Ctrl-A goes to the start of the line.
    type_after("You could play", "2-d4\x01d\r");
    type_after("1. You: d2-d4", "\x04");
    assert!(child.wait().unwrap().success());
    reader.join().unwrap();
    let screen = screen.lock().unwrap();
    assert!(screen.contains("\x1b[31m") && screen.contains("galloper play battle-1.txt"), "{screen}");
    assert_eq!(position(&folder.path().join("battle-1.txt"))["orders"], 2);
}

#[test]
fn every_game_with_a_board_is_played_undone_kept_and_gone_on_with() {
    for rules in run(&[&"rules"]).ok().out.lines() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, file) = (folder.path(), folder.path().join("game.txt"));
        let first =
            play(folder, &format!("{rules} --level easy --seed a --out game.txt"), "hint\nyes\nhelp\nmoves\nhistory\n");
        if first.code == 2 {
            first.fails(2, "has no board");
            continue;
        }
        first.ok().says("galloper play game.txt");
        let (kept, orders) = (fs::read(&file).unwrap(), position(&file)["orders"].as_u64().unwrap());
        play(folder, "game.txt", "hint\nyes\nundo\n").ok().says("its easy level").says("That is taken back");
        assert_eq!(fs::read(&file).unwrap(), kept);
        play(folder, "game.txt", "hint\nyes\nresign\n")
            .ok()
            .says("Galloper has won by resignation")
            .says("galloper report");
        assert!(position(&file)["orders"].as_u64().unwrap() > orders + 1);
    }
}

#[test]
fn a_refused_line_changes_nothing_and_no_other_file_is_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let played =
        play(folder, "battle --as both", "d2-d8\ne2-e4; d2-d4\nwhat now\npreview d2-d4\nMove d2 to d4\nd7-d5 [6]\n");
    assert_eq!(played.code, 1);
    played.says("I found no order").says("is legal, and needs no dice").says("I throw the dice").says("Black>");
    assert_eq!(position(&folder.join("battle-1.txt"))["orders"], 1);
    play(folder, "naval --out battle-1.txt", "").fails(2, "is there already");
    play(folder, "battle --out battle-1.txt", "d7-d5\n").ok().says("goes on after one order");
    play(folder, "chess", "").fails(2, "no game called");
}

#[test]
fn real_dice_are_asked_for_one_throw_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = "Rules: hundred-years\nUnit: white Bowmen, 20 archers at 30 10 facing N\nUnit: black Pikes, 30 pikes at 30 40 facing S\n";
    fs::write(folder.path().join("mill.txt"), scenario).unwrap();
    let turn = "Bowmen: hold\nPikes: advance 12\n";
    play(
        folder.path(),
        "mill.txt --real-dice",
        &format!("{turn}60\n30\n3\n{turn}undo\nPikes: advance 12\nPikes lose 9\n"),
    )
    .ok()
    .says("Throw 8 dice for Bowmen to fire at Pikes. Give the total")
    .says("The dice cannot fall so")
    .says("Throw 7 dice for Pikes to save, needing 4 or more");
    assert_eq!(fs::read_to_string(folder.path().join("mill.txt")).unwrap(), scenario);
    assert_eq!(position(&folder.path().join("mill-1.txt"))["units"]["Pikes"]["strength"], 17);
}

/// A record's headers, and its orders with the faces of each throw on the line below.
fn as_played_at_a_table(record: &str) -> (String, Vec<String>) {
    let entries = record[record.find("Record:").unwrap()..].replace("\n  ", " ");
    let headers = entries.lines().skip(3).take_while(|entry| !entry.starts_with("Dice:"));
    let mut lines = Vec::new();
    for entry in entries.lines() {
        if entry.starts_with("Throw:") {
            let faces: Vec<_> = entry.split('[').skip(1).map(|run| run.split(']').next().unwrap()).collect();
            lines.push(format!("[{}]", faces.join(" ")));
        } else if entry.starts_with("Ruling: the challenger is") {
            lines.clear();
        } else if entry.starts_with(char::is_lowercase) {
            lines.push(entry.to_owned());
        }
    }
    (headers.map(|header| format!("{header}\n")).collect(), lines)
}

#[test]
fn the_orders_and_dice_of_a_judges_game_come_to_the_same_end_by_play_and_by_adjudicate() {
    let mut checked = 0;
    for path in fs::read_dir(in_project("archive")).unwrap().map(|entry| entry.unwrap().path().join("record.txt")) {
        let record = fs::read_to_string(&path).unwrap_or_default();
        if !record.contains("\nblack:") {
            continue;
        }
        let folder = tempfile::tempdir().unwrap();
        let (headers, lines) = as_played_at_a_table(&record);
        let lines = lines.join("\n") + "\n";
        fs::write(folder.path().join("by-hand.txt"), format!("{headers}{lines}")).unwrap();
        assert_eq!(position(&folder.path().join("by-hand.txt")), position(&path), "{path:?}");
        fs::write(folder.path().join("start.txt"), headers).unwrap();
        play(folder.path(), "start.txt --real-dice --out typed.txt", &lines).ok();
        assert_eq!(position(&folder.path().join("typed.txt")), position(&path), "{path:?}");
        checked += 1;
    }
    assert!(checked >= 7, "{checked}");
}
