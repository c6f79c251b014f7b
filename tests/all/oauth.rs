//! `galloper token`, against a sign-in server that answers as Microsoft's is documented to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::support::{finish, galloper};

/// Each request must have the words that go with its answer. Gives the server's address.
fn authority(script: Vec<(&'static str, Value)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for ((words, answer), stream) in script.into_iter().zip(listener.incoming().flatten()) {
            let mut reader = BufReader::new(&stream);
            let head: Vec<_> =
                reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let length =
                head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let form = std::io::read_to_string(reader.take(length.unwrap())).unwrap();
            assert!(form.contains(words) && form.contains("client_id=our-app"), "{form}");
            let status = if answer["error"].is_string() { "400 Bad Request" } else { "200 OK" };
            write!(&stream, "HTTP/1.1 {status}\r\nConnection: close\r\n\r\n{answer}").unwrap();
        }
    });
    address
}

#[test]
fn one_sign_in_serves_the_command_that_init_writes_with_no_path_and_each_failure_names_its_cure() {
    let tokens = |name: &str, seconds: u64| json!({"access_token": name, "refresh_token": format!("after-{name}"), "expires_in": seconds});
    let prompt = json!({"device_code": "hidden", "user_code": "AB12", "verification_uri": "https://sign.in.test", "interval": 0});
    let authority = authority(vec![
        ("SMTP.Send", json!({"error": "invalid_client", "error_description": "No such application\r\nTrace: 1"})),
        ("IMAP.AccessAsUser.All", prompt),
        ("device_code=hidden", json!({"error": "authorization_pending"})),
        ("device_code=hidden", tokens("first", 0)),
        ("refresh_token=after-first", json!({"error": "invalid_grant", "error_description": "Revoked"})),
        ("refresh_token=after-first", tokens("second", 0)),
        ("refresh_token=after-second", tokens("third", 3600)),
    ]);
    let folder = tempfile::tempdir().unwrap();
    finish(galloper(&[&"init"]).current_dir(&folder), b"club@hotmail.co.uk\n\n\n\n")
        .ok()
        .says("galloper token judge.token --sign-in ID")
        .never_says("password");
    let configuration: Value = toml::from_str(&fs::read_to_string(folder.path().join("judge.toml")).unwrap()).unwrap();
    let run = |more: &str| {
        let command = format!("{} {more}", configuration["imap"]["token_command"].as_str().unwrap());
        finish(Command::new("/bin/sh").args(["-c", &command]).env_clear().current_dir(&folder), b"")
    };
    let sign_in = format!("--sign-in our-app --authority {authority}");

    run("").fails(2, "--sign-in");
    run(&sign_in).fails(2, "No such application); check the application's ID");
    run(&sign_in).ok().says("Open https://sign.in.test, type the code AB12").never_says("first");
    assert!(!run("").fails(2, "Revoked); run this again with --sign-in").err.contains("after-first"));
    assert_eq!([(); 3].map(|()| run("").ok().out), ["second\n", "third\n", "third\n"]);
    assert_eq!(folder.path().join("judge.token").metadata().unwrap().permissions().mode() & 0o077, 0);
    assert!(fs::read_to_string(folder.path().join("judge.service")).unwrap().contains("\nEnvironment=\"PATH=/"));
}
