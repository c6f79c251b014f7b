//! The commands that work on files: their output, their errors and their exit codes.

use std::fs;

use serde_json::{Value, json};

use crate::support::{run, run_on};

const GAME: &str = "The fight at the ford

Rules: chessboard-war   # Bath's
White: King Arthur
Black: King Modred
First: white
Place: white foot c3, archer e2
Place: black foot c4 r18

c3xc4 [4 2 1 3]
";

#[test]
fn adjudicate_prints_the_report_the_board_and_the_dice() {
    let report = run_on("adjudicate", GAME).ok().out;
    let words = report.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "The fight at the ford",
        "King Arthur's foot soldiers",
        "Black is to act",
        "Throw 1: 4 2 1 3.",
        "retired to c5",
        "taken on trust",
    ] {
        assert!(words.contains(expected), "{expected:?} in:\n{report}");
    }
    assert!(report.contains("   4 . .[F]. . . . . . . . . . . . . . . 4\n   3 . . * ."), "{report}");
}

#[test]
fn adjudicate_gives_the_promised_json() {
    let pieces = json!({"c4": "F", "c5": "f", "e2": "A", "i18": "k", "j1": "K", "r18": "f"});
    let expected = json!({"file": "-", "rules": "chessboard-war", "version": 1, "result": null, "to_act": "black", "waiting": ["black"], "orders": 1, "pieces": pieces});
    assert_eq!(run_on("adjudicate --json", GAME.replacen("Rules:", "Version: 1\nRules:", 1)).ok().json(), expected);

    let over = run_on("adjudicate --json", format!("{GAME}board; say \"well; #1\"\nwhite: resign")).ok().json();
    assert_eq!((&over["result"], &over["to_act"], &over["orders"]), (&json!("black"), &Value::Null, &json!(2)));
    let deploying = run_on("adjudicate --json", "Rules: chessboard-war").ok().json();
    assert_eq!((&deploying["to_act"], &deploying["waiting"]), (&json!("white"), &json!(["white", "black"])));
}

#[test]
fn a_draw_needs_both_sides_and_an_offer_lapses_when_the_other_plays_on() {
    let result = |orders: &str| run_on("adjudicate --json", format!("{GAME}{orders}")).ok().json()["result"].clone();
    assert_eq!(result("white: draw\nblack: draw"), "draw");
    assert_eq!(result("draw; c5-c6; draw"), "draw");
    assert_eq!(result("white: draw\nc5-c6\nblack: draw"), Value::Null);
    run_on("adjudicate", format!("{GAME}white: draw\nwhite: draw")).fails(1, "already offered");
}

#[test]
fn an_error_shows_the_line_a_caret_the_reason_and_the_nearest_orders() {
    let run = run_on("adjudicate", format!("{GAME}2. c5-c6; e2 to e4 # too far\n")).fails(1, "");
    let expected =
        "-:11:17: an archer moves one square, in any direction; from e2 it can reach d1, d2, d3, e1, e3, f1, f2, f3
  | 2. c5-c6; e2 to e4 # too far
  |                 ^^
  the nearest legal orders are \"e2-e3\", \"e2-f3\", \"e2-d3\" and \"e2-f2\"
";
    assert_eq!((&*run.out, &*run.err), ("", expected));
}

#[test]
fn a_bad_header_or_line_is_named_with_its_cure() {
    for (file, place, words) in [
        ("", "1:1", "no \"Rules:\" header"),
        ("Rules: chesboard-war", "1:8", "did you mean \"chessboard-war\"?"),
        ("Rules: chessboard-war\nVersion: 9", "2:10", "needs a newer galloper"),
        ("Rules: chessboard-war\nPlce: white foot c3", "2:1", "did you mean \"Place\"?"),
        ("Frist: black\nRules: chessboard-war", "1:1", "did you mean \"First\"?"),
        ("Rules: chessboard-war\nFirst: green", "2:8", "\"white\" or \"black\""),
        ("Rules: chessboard-war\nSeed: a\nSeed: b", "3:1", "given twice"),
        ("Rules: chessboard-war\nPlace: white foot c3 z9", "2:22", "off the board"),
        ("Rules: chessboard-war\nArmy: 30 horse", "2:7", "only 29 horse"),
        ("c3-c4\nRules: chessboard-war", "1:1", "above the headers"),
        ("Rules: chessboard-war\nwhite: deploy arthur\nFirst: black", "3:1", "headers come before"),
        ("Rules: chessboard-war\nresign", "2:1", "black: resign"),
        ("Rules: chessboard-war\nGood luck, all", "2:1", "not an order"),
        (&format!("{GAME}c5xc4 [1 7 1 1]"), "11:10", "no face 7"),
        (&format!("{GAME}c5xc4 [1 2]"), "11:8", "needs more dice: 2 dice for c4 to defend"),
        (&format!("{GAME}c5-c6 [1]"), "11:8", "needs no dice"),
    ] {
        run_on("adjudicate", file).fails(1, &format!("-:{place}: ")).fails(1, words);
    }
}

#[test]
fn one_bad_file_does_not_stop_the_rest_and_the_worst_decides_the_exit() {
    let folder = tempfile::tempdir().unwrap();
    let [good, bad, missing] = ["good", "bad", "missing"].map(|name| folder.path().join(name));
    fs::write(&good, GAME).unwrap();
    fs::write(&bad, format!("{GAME}c3-c9")).unwrap();
    assert_eq!(run(&[&"adjudicate", &bad, &good]).code, 1);

    let run = run(&[&"adjudicate", &"--json", &bad, &missing, &good]);
    let lines: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((run.code, lines.len()), (2, 3));
    assert_eq!((&lines[0]["error"]["line"], &lines[0]["error"]["column"]), (&json!(11), &json!(1)));
    assert!(lines[1]["error"]["message"].as_str().unwrap().contains("cannot be read"));
    assert_eq!((&lines[2]["file"], &lines[2]["orders"]), (&json!(good), &json!(1)));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let expected = run_on("adjudicate --json", GAME).ok().out;
    let untidy = GAME
        .replace('\n', " \r\n")
        .replace("c3xc4", "\u{feff}1.\u{a0}C3 \u{d7}\u{200b} C4")
        .replace("Place", "\tPLACE");
    let utf16: Vec<u8> = format!("\u{feff}{untidy}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [untidy.as_bytes(), &utf16, GAME.replace('\n', "\r").as_bytes(), GAME.trim_end().as_bytes()] {
        assert_eq!(run_on("adjudicate --json", file).ok().out, expected);
    }
}

#[test]
fn a_fresh_seed_is_printed_and_gives_the_same_game_again() {
    let file = GAME.replace(" [4 2 1 3]", "");
    let first = run_on("adjudicate --json", &file).ok().json();
    let seed = first["seed"].as_str().unwrap();
    assert_eq!(
        run_on("adjudicate --json", file.replace("First:", &format!("Seed: {seed}\nFirst:"))).ok().json(),
        first
    );
    assert!(run_on("adjudicate", &file).ok().out.contains("a fresh one was drawn"));
    assert!(run_on("moves", &file).ok().err.contains("Seed: "));
}

#[test]
fn the_demo_plays_a_whole_game_by_mail_whose_record_is_an_orders_file_too() {
    let folder = tempfile::tempdir().unwrap();
    let demo = run(&[&"demo", &"--out", &folder.path()]).ok();
    assert!(demo.out.lines().count() < 120, "{}", demo.out);
    demo.says("Subject: ").says("is sound").says("galloper play chessboard-war");
    let record = folder.path().join("record.txt");
    assert_eq!(run(&[&"audit", &"--json", &record]).ok().json()["finished"], true);
    assert_ne!(run(&[&"adjudicate", &"--json", &record]).ok().json()["result"], Value::Null);
    assert_eq!(run(&[&"moves", &record]).ok().out, "");
    assert!(fs::read_to_string(folder.path().join("report.txt")).unwrap().contains("Arthur"));
    assert!(fs::read_dir(folder.path().join("mail/out/cur")).unwrap().count() > 10);
}

#[test]
fn bad_usage_exits_with_2_and_every_command_has_help() {
    run(&[&"demo", &"--rules", &"chess"]).fails(2, "no game called \"chess\"");
    run(&[&"adjudicate"]).fails(2, "FILE");
    run_on("audit --key 12ab", "").fails(2, "64 hexadecimal digits");
    run(&[&"read", &"no-such.eml"]).fails(2, "no-such.eml:1:1: ");
    for command in ["demo", "adjudicate", "moves", "odds", "audit", "read", "serve", "export"] {
        assert!(run(&[&command, &"--help"]).ok().out.lines().count() > 8, "{command}");
    }
}
