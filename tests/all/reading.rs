//! What the judge takes from mail in the shapes that mail programs give it.

use std::fs;

use serde_json::{Value, json};

use crate::support::{ANN, Draft, in_project, run_on};

fn read(raw: impl AsRef<[u8]>) -> Value {
    run_on("read --json", raw).json()
}

#[test]
fn every_sample_reads_as_expected_with_either_line_end() {
    let expected: Value =
        serde_json::from_str(&fs::read_to_string(in_project("tests/mail/expected.json")).unwrap()).unwrap();
    assert!(expected.as_object().unwrap().len() >= 10);
    for (name, reading) in expected.as_object().unwrap() {
        let mail = fs::read_to_string(in_project("tests/mail").join(name)).unwrap().replace("\r\n", "\n");
        assert_eq!(&read(&mail), reading, "{name}");
        assert_eq!(&read(mail.replace('\n', "\r\n")), reading, "{name} with CRLF");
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
    ] {
        assert_eq!(kind(ANN, name, value), "human", "{name}");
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
fn html_nested_without_end_is_read_as_far_as_its_orders() {
    let body = format!("<p>c2-c4</p>{}<p>resign</p>", "<div>".repeat(40_000));
    assert_eq!(read(Draft { is_html: true, ..Draft::new(ANN, &body) }.to_bytes())["orders"], json!(["c2-c4"]));
}
