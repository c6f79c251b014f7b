//! What the judge takes from mail in the shapes that mail programs give it.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{ANN, Club, Draft, Run, finish, in_project, run_on};

fn read(raw: impl AsRef<[u8]>) -> Value {
    run_on("read --json", raw).json()
}

/// With LF, and with CRLF.
fn with_either_line_end(path: &Path) -> [Vec<u8>; 2] {
    let raw = fs::read(path).unwrap();
    let lines: Vec<_> = raw.split(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
    [lines.join(&b"\n"[..]), lines.join(&b"\r\n"[..])]
}

fn mails_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(".eml")).collect();
    assert!(!names.is_empty(), "{} holds no mail", folder.display());
    names
}

#[test]
fn every_sample_reads_as_expected_with_either_line_end() {
    for folder in ["tests/mail", "tests/mail/programs"].map(in_project) {
        let expected: Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
        let names = mails_in(&folder);
        assert_eq!(names.len(), expected.as_object().unwrap().len());
        for name in names {
            for mail in with_either_line_end(&folder.join(&name)) {
                assert_eq!(read(mail), expected[&name], "{name}");
            }
        }
    }
}

#[test]
fn robots_are_known_by_any_one_sign_but_outlook_is_not_a_robot() {
    let kind = |from: &str, name, value: &str| {
        read(Draft { headers: vec![(name, value.to_owned())], ..Draft::new(from, "help") }.to_bytes())["kind"].clone()
    };
    for (name, value) in [
        ("Auto-Submitted", "auto-generated"),
        ("Return-Path", "<>"),
        ("Precedence", "bulk"),
        ("List-Id", "<club.test>"),
        ("X-Autoreply", "yes"),
        ("X-Apple-Action", "VACATION"),
    ] {
        assert_eq!(kind(ANN, name, value), "automatic", "{name}");
    }
    for from in ["MAILER-DAEMON@club.test", "no-reply@club.test", "postmaster@club.test"] {
        assert_eq!(kind(from, "X-Other", "1"), "automatic", "{from}");
    }
    for (name, value) in [
        ("X-Auto-Response-Suppress", "All"),
        ("Auto-Submitted", "no"),
        ("X-Apple-Action", "FORWARD"),
        ("Return-Path", "<ann@club.test>"),
        ("Return-Path", "<bounce+1a2b@relay.test>"),
        ("X-MS-Exchange-Inbox-Rules-Loop", ANN),
        ("Disposition-Notification-To", ANN),
        ("Precedence", "normal"),
    ] {
        assert_eq!(kind(ANN, name, value), "human", "{name}");
    }
    for (subject, wanted) in [
        ("Automatische Antwort: Your move", "automatic"),
        ("Read: Your move", "automatic"),
        ("Re: Automatic reply: Your move", "human"),
        ("Out of office next week, so here is my move", "human"),
    ] {
        assert_eq!(read(format!("From: {ANN}\nSubject: {subject}\n\nhelp"))["kind"], wanted, "{subject}");
    }
}

#[test]
fn a_flowed_line_is_joined_and_the_subject_is_read_only_if_the_body_has_no_order() {
    let flowed = format!(
        "From: {ANN}\nSubject: resign\nContent-Type: text/plain; format=flowed\n\nfire f4-f6 \ng4-f6\nI shall never \nresign\n"
    );
    assert_eq!(read(flowed)["orders"], json!(["fire f4-f6 g4-f6"]));
    assert_eq!(
        read(format!("From: {ANN}\nSubject: Re: AW: C3-C4 [abc123-1-000000000000]\n\nThanks!\n"))["orders"],
        json!(["c3-c4"])
    );
}

#[test]
fn a_malformed_order_spoils_the_mail_and_rubbish_does_no_harm() {
    let run = run_on("read --json", format!("From: {ANN}\n\nc2-c4\nc3-\n"));
    assert_eq!((run.code, &run.json()["orders"], &run.json()["error"]["line"]), (1, &json!([]), &json!(2)));
    for rubbish in [&b""[..], b"\xff\x00\xfe", b"From: \n\n", b"Subject: no sender\n\nhelp"] {
        assert_eq!(read(rubbish), json!({"kind": "automatic", "orders": []}));
    }
}

#[test]
fn an_answer_below_an_unmarked_quotation_is_asked_about_and_then_taken() {
    let club = Club::new();
    let game = club.battle("horse e7", "foot e12");
    let mut beneath = game.latest[0].reply_in_program(1, "");
    beneath.body.push_str("\ne7-e9\n");
    let [question] = club.send(beneath);
    question.expect("refusal", "cannot tell whether you wrote it").expect("refusal", "Nothing has changed");
    let [report, _] = club.send(question.reply_in_program(1, "e7-e9"));
    report.expect("report", "e7-e9");
}

#[test]
fn a_subject_is_not_obeyed_again_when_its_writer_answers_his_own_mail() {
    let club = Club::new();
    let first = Draft { subject: "challenge bob@club.test chessboard-war".to_owned(), ..Draft::new(ANN, "") };
    let second = Draft {
        subject: format!("Re: {}", first.subject),
        parent: Some(first.message_id.clone()),
        ..Draft::new(ANN, "Well?")
    };
    let [invitation, _] = club.send(first);
    assert_eq!(invitation.kind, "invitation");
    let [help] = club.send(second);
    help.expect("help", "If you meant \"challenge bob@club.test chessboard-war\"");
}

fn nested(depth: usize) -> String {
    let opening: String =
        (0..depth).map(|n| format!("Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n")).collect();
    let closing: String = (0..depth).rev().map(|n| format!("\n--b{n}--")).collect();
    format!("{opening}\nhelp{closing}\n")
}

fn side_by_side(parts: usize) -> String {
    format!("Content-Type: multipart/mixed; boundary=b\n\n--b\n\nhelp\n{}--b--\n", "--b\n".repeat(parts - 1))
}

fn html(markup: &str) -> String {
    format!("Content-Type: text/html\n\n<p>help</p>{markup}")
}

/// Each is all of a mail but its `From`, with the words that refuse it.
fn past_the_limits() -> Vec<(String, &'static str)> {
    let attributes: String = (0..200_000).map(|n| format!(" a{n}")).collect();
    vec![
        (format!("\nhelp\n{}", "0123456789".repeat(10).repeat(1 << 20)), "25 MB in all"),
        (nested(10_000), "more than 20 deep"),
        (side_by_side(2_000_000), "more than the 200 parts"),
        (format!("{}\nhelp", "A: b\n".repeat(1_500_000)), "256 KB of headers"),
        (html(&"<div>".repeat(40_000)), "nested more than 500 deep"),
        (html(&format!("<p{attributes}>")), "tag that is too long"),
        (format!("\nhelp\n{}", "> 012345678\n".repeat(700_000)), "2 MB of text"),
        (html(&"<br>".repeat(400_000)), "the 50000 lines"),
        (format!("\nhelp\n{}", "Hello\n".repeat(5_000)), "I read 5000 lines"),
        (format!("\nhelp\n{}", "x".repeat(10_001)), "more than 10000 characters"),
        (format!("\n{}", "help\n".repeat(201)), "may hold 200 commands"),
        ("Content-Type: multipart/encrypted; boundary=b\n\n--b\n\nVersion: 1\n--b--\n".to_owned(), "is encrypted"),
        ("Content-Type: multipart/mixed; boundary=b\n\n--b\n\nc3-c1".to_owned(), "cut short"),
    ]
}

/// The binary, with 256 MB of address space.
fn capped(arguments: &[&str], path: &Path) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -v 262144 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_galloper")]);
    finish(shell.args(arguments).arg(path), b"")
}

#[test]
fn a_mail_past_a_limit_is_refused_within_256_mb_and_its_sender_is_told() {
    let club = Club::new();
    club.serve();
    let mut wanted = Vec::new();
    for (number, (mail, words)) in past_the_limits().into_iter().enumerate() {
        let from = format!("player{number}@club.test");
        let path = club.path(&format!("in/new/{number:02}"));
        fs::write(&path, format!("From: {from}\n{mail}")).unwrap();
        let run = capped(&["read", "--json"], &path);
        assert_eq!((run.code, &run.json()["kind"], &run.json()["orders"]), (1, &json!("human"), &json!([])), "{words}");
        run.says(words);
        wanted.push((from, words));
    }
    fs::write(club.path("in/new/robot"), format!("From: {ANN}\nAuto-Submitted: auto-replied\n{}", nested(30))).unwrap();
    capped(&["serve", "--once", "--config"], &club.config()).ok();
    let answers = club.collect();
    assert_eq!(answers.len(), wanted.len());
    for (from, words) in wanted {
        answers.iter().find(|mail| mail.to == from).unwrap().expect("refusal", words);
    }
}

#[test]
fn a_mail_at_the_limits_is_read() {
    let enclosed = "Content-Type: message/rfc822\n\n".repeat(100_000);
    for mail in [
        nested(20),
        side_by_side(200),
        html(&"<div>".repeat(500)),
        html(&"<p>Unclosed".repeat(1_000)),
        format!("\nhelp\n{}", ">\n".repeat(49_000)),
        format!("\nhelp\n\n{}", "x".repeat(10_000)),
        format!("Content-Type: multipart/mixed; boundary=b\n\n--b\n\nhelp\n--b\n{enclosed}\n--b--\n"),
    ] {
        assert_eq!(read(format!("From: {ANN}\n{mail}")), json!({"kind": "human", "orders": ["help"]}), "{mail:.80}");
    }
}
