//! Just enough of an SMTP server for a judge. A test's script may refuse any command.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;

use super::Shared;

/// Is given a command, or `.` and the mail, and may give a refusal.
pub type Script = Box<dyn FnMut(&str, &str) -> Option<&'static str> + Send>;

pub fn converse(stream: TcpStream, state: &Shared) -> io::Result<()> {
    let say = |text: &str| (&stream).write_all(format!("{text}\r\n").as_bytes());
    let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
    say("220 ready")?;
    while let Some(mut command) = lines.next() {
        let mut mail = String::new();
        if command == "DATA" {
            say("354 go on")?;
            let body = lines.by_ref().take_while(|line| line != ".");
            mail.extend(body.map(|line| format!("{}\r\n", line.strip_prefix('.').unwrap_or(&line))));
            command = ".".to_owned();
        }
        let mut state = state.lock().unwrap();
        let refusal = (state.refuse)(&command, &mail);
        if command == "." && refusal.is_none() {
            state.deliver(&mail);
        }
        say(refusal.unwrap_or(match command.split(' ').next() {
            Some("EHLO") => "250-provider.test\r\n250-SMTPUTF8\r\n250 AUTH PLAIN",
            Some("AUTH") => "235 welcome",
            Some("QUIT") => "221 bye",
            _ => "250 ok",
        }))?;
        state.heard.push(command);
    }
    Ok(())
}
