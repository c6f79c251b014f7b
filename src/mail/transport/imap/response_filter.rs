//! Stands between a server and the `imap` crate, which fails or panics at any line that it does not expect.
//!
//! The crate is given only the answers to the command in hand, in a form that it can parse.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use imap::extensions::idle::SetReadTimeout;

use super::socket::Socket;
use crate::mail::limits::LARGEST_MAIL;

const LONGEST_RESPONSE: usize = LARGEST_MAIL + (1 << 20);
const LONGEST_ALERT: usize = 300;
const MOST_ALERTS: usize = 5;

pub struct ResponseFilter {
    socket: Socket,
    input: Vec<u8>,
    output: VecDeque<u8>,
    command: Command,
    /// News of new mail that came before the server's go-ahead, where the crate wants that first.
    is_news_held: bool,
    alerts: Alerts,
}

/// What a server has asked that its user be told, such as a quota that is nearly spent.
#[derive(Clone, Default)]
pub struct Alerts(Arc<Mutex<Vec<String>>>);

#[derive(Default)]
struct Command {
    tag: String,
    /// In capitals, and without any `UID`. Empty before the greeting.
    verb: String,
    is_running: bool,
    awaits_go_ahead: bool,
}

impl Alerts {
    pub fn add(&self, alert: String) {
        let mut alerts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if alerts.len() < MOST_ALERTS && !alerts.contains(&alert) {
            alerts.push(alert);
        }
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl ResponseFilter {
    pub fn new(socket: Socket, alerts: Alerts) -> Self {
        Self {
            socket,
            input: Vec::new(),
            output: VecDeque::new(),
            command: Command::default(),
            is_news_held: false,
            alerts,
        }
    }

    /// Anything that has been read ahead is dropped.
    pub fn into_socket(self) -> Socket {
        self.socket
    }

    /// `None` at the end of the stream. A time-out loses nothing that has been read.
    fn next_response(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut chunk = [0; 16 << 10];
        loop {
            let wanted = match response_length(&self.input) {
                Ok(length) => {
                    let rest = self.input.split_off(length);
                    return Ok(Some(std::mem::replace(&mut self.input, rest)));
                }
                Err(wanted) if wanted > LONGEST_RESPONSE => return Err(io::Error::other("its answer was too long")),
                Err(wanted) => wanted,
            };
            if wanted > self.input.capacity() {
                self.input.reserve_exact(wanted - self.input.len() + chunk.len());
            }
            match self.socket.read(&mut chunk)? {
                0 => return Ok(None),
                length => self.input.extend(&chunk[..length]),
            }
        }
    }

    /// What the crate is to see in place of one response.
    fn filter_response(&mut self, response: Vec<u8>) -> io::Result<Vec<u8>> {
        let line = first_line(&response);
        let upper = line.to_ascii_uppercase();
        let words: Vec<_> = upper.split_whitespace().take(3).collect();
        // The answer to a login may repeat the password.
        let is_login = matches!(self.command.verb.as_str(), "LOGIN" | "AUTHENTICATE");
        if !is_login && ["[ALERT]", "[OVERQUOTA]"].iter().any(|code| upper.contains(code)) {
            self.alerts.add(remark(&line).chars().take(LONGEST_ALERT).collect());
        }
        let verb = self.command.verb.as_str();
        let filtered = match words[..] {
            ["*", "BYE", ..] if verb != "LOGOUT" => {
                return Err(io::Error::other(format!("it said: {}", remark(&line))));
            }
            ["*", ..] if verb.is_empty() => "* OK ready".to_owned(),
            [first, ..] if first.starts_with('+') => return Ok(self.go_ahead(&line)),
            ["*", _, "EXISTS"] if self.command.awaits_go_ahead => {
                self.is_news_held = true;
                return Ok(Vec::new());
            }
            ["*", count, "EXISTS"] => format!("* {count} EXISTS"),
            ["*", _, kind] if kind.starts_with("FETCH") && verb == "FETCH" => return Ok(fetch(response)),
            ["*", "SEARCH", ..] if verb == "SEARCH" => {
                let uids = upper.split_whitespace().skip(2).filter(|word| word.parse::<u32>().is_ok());
                ["* SEARCH"].into_iter().chain(uids).collect::<Vec<_>>().join(" ")
            }
            ["*", "CAPABILITY", ..] if verb == "CAPABILITY" => {
                format!("* CAPABILITY IMAP4rev1 {}", atoms(&upper["* ".len()..]).replace('\\', ""))
            }
            ["*", "OK", "[PERMANENTFLAGS"] if matches!(verb, "SELECT" | "EXAMINE") => {
                format!("* OK [PERMANENTFLAGS ({})] flags", flags_after("[PERMANENTFLAGS", &line))
            }
            ["*", "OK", code @ ("[UIDVALIDITY" | "[UIDNEXT")] if matches!(verb, "SELECT" | "EXAMINE") => {
                format!("* OK {code} {}] number", number_after(code, &upper).unwrap_or_default())
            }
            ["*", "LIST", ..] if verb == "LIST" => return Ok(folder(response)),
            ["*", "STATUS", ..] if verb == "STATUS" => return Ok(folder(response)),
            [tag, status, ..] if tag.eq_ignore_ascii_case(&self.command.tag) => self.conclude(status, &line),
            _ => return Ok(Vec::new()),
        };
        Ok(if_parsable(format!("{filtered}\r\n").into_bytes()))
    }

    fn go_ahead(&mut self, line: &str) -> Vec<u8> {
        let news = if std::mem::take(&mut self.is_news_held) { "* 1 EXISTS\r\n" } else { "" };
        match self.command.verb.as_str() {
            "AUTHENTICATE" => format!("+ {}\r\n", line[1..].trim()).into_bytes(),
            _ if std::mem::take(&mut self.command.awaits_go_ahead) => format!("+ go on\r\n{news}").into_bytes(),
            _ => Vec::new(),
        }
    }

    fn conclude(&mut self, status: &str, line: &str) -> String {
        self.command.is_running = false;
        let status = match status {
            "OK" if !self.command.awaits_go_ahead => "OK",
            "BAD" => "BAD",
            _ => "NO",
        };
        format!("{} {status} {}", self.command.tag, remark(line))
    }
}

/// The length of the first whole response, or else how many bytes there must be at the least.
fn response_length(input: &[u8]) -> Result<usize, usize> {
    let mut start = 0;
    loop {
        let rest = input.get(start..).ok_or(start)?;
        let end = start + 1 + rest.iter().position(|byte| *byte == b'\n').ok_or(input.len() + 1)?;
        match literal_length(&input[start..end]).filter(|_| has_literals(input)) {
            Some(length) => start = end.saturating_add(length),
            None => return Ok(end),
        }
    }
}

/// The text of a status may end in braces, and mean nothing by them.
fn has_literals(response: &[u8]) -> bool {
    let start = response[..response.len().min(6)].to_ascii_uppercase();
    start.starts_with(b"* ") && ![&b"* OK "[..], b"* NO ", b"* BAD ", b"* BYE "].iter().any(|it| start.starts_with(it))
}

fn literal_length(line: &[u8]) -> Option<usize> {
    let inside = line.trim_ascii_end().strip_suffix(b"}")?.rsplit(|byte| *byte == b'{').next()?;
    str::from_utf8(inside).ok()?.parse().ok()
}

/// In ASCII, with a question mark for anything else.
fn first_line(response: &[u8]) -> String {
    let line = response.split(|byte| *byte == b'\n').next().unwrap_or_default().trim_ascii();
    line.iter().map(|byte| if matches!(byte, b' '..=b'~') { char::from(*byte) } else { '?' }).collect()
}

/// The server's own words after a status. Its code is put in round brackets, so that the crate leaves it alone.
fn remark(line: &str) -> String {
    let words = line.splitn(3, ' ').nth(2).unwrap_or("no reason given");
    if words.starts_with('[') { words.replacen('[', "(", 1).replacen(']', ")", 1) } else { words.to_owned() }
}

fn if_parsable(response: Vec<u8>) -> Vec<u8> {
    if is_parsable(&response) { response } else { Vec::new() }
}

fn is_parsable(response: &[u8]) -> bool {
    imap_proto::parser::parse_response(response).is_ok_and(|(rest, _)| rest.is_empty())
}

/// The crate takes a name that is not ASCII only as a literal.
fn folder(response: Vec<u8>) -> Vec<u8> {
    let as_literal = || {
        let (before, name) = str::from_utf8(&response).ok()?.trim_end().strip_suffix('"')?.rsplit_once('"')?;
        Some(format!("{before}{{{}}}\r\n{name}\r\n", name.len()).into_bytes())
    };
    if is_parsable(&response) { response } else { if_parsable(as_literal().unwrap_or_default()) }
}

/// One that cannot be parsed is written again with the items that the judge needs. To drop it would lose a mail.
fn fetch(response: Vec<u8>) -> Vec<u8> {
    if is_parsable(&response) {
        return response;
    }
    let mut text = String::new();
    let mut body = None;
    let mut rest = &response[..];
    while let Some(end) = rest.iter().position(|byte| *byte == b'\n') {
        let (line, after) = rest.split_at(end + 1);
        let (literal, after) = after.split_at(literal_length(line).unwrap_or(0).min(after.len()));
        let line = first_line(line);
        if line.to_ascii_uppercase().contains("BODY[") && body.is_none() && !literal.is_empty() {
            body = Some(literal);
        }
        text.extend([&line, " "]);
        rest = after;
    }
    let upper = text.to_ascii_uppercase();
    let mut items = vec![format!("FLAGS ({})", flags_after("FLAGS", &text))];
    for name in ["UID", "RFC822.SIZE"] {
        items.extend(number_after(name, &upper).map(|number| format!("{name} {number}")));
    }
    let date = upper.split_once("INTERNALDATE \"").and_then(|(_, rest)| rest.split_once('"'));
    items.extend(date.map(|(date, _)| format!("INTERNALDATE \"{}\"", date.replace('\\', ""))));
    items.extend(body.map(|body| format!("BODY[] {{{}}}\r\n", body.len())));
    let mut rewritten = format!("* 1 FETCH ({}", items.join(" ")).into_bytes();
    rewritten.extend(body.unwrap_or_default().iter().map(|byte| if *byte == 0 { b' ' } else { *byte }));
    rewritten.extend(b")\r\n");
    if_parsable(rewritten)
}

fn number_after(name: &str, text: &str) -> Option<u32> {
    let mut words = text.split([' ', '(', ')', ']']).filter(|word| !word.is_empty());
    words.find(|word| *word == name).and(words.next())?.parse().ok()
}

fn flags_after(name: &str, text: &str) -> String {
    let start = text.to_ascii_uppercase().find(&format!("{name} (")).map(|at| at + name.len() + " (".len());
    atoms(start.and_then(|start| text[start..].split(')').next()).unwrap_or_default())
}

/// Those of the words that are plain enough for the crate.
fn atoms(words: &str) -> String {
    let is_plain = |word: &&str| {
        let name = word.strip_prefix('\\').unwrap_or(word);
        *word == "\\*" || (!name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "$=+-_.".contains(c)))
    };
    words.split_whitespace().filter(is_plain).collect::<Vec<_>>().join(" ")
}

impl Read for ResponseFilter {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.output.is_empty() {
            let Some(response) = self.next_response()? else { return Ok(0) };
            self.output = self.filter_response(response)?.into();
        }
        let length = self.output.read(buffer)?;
        if self.output.is_empty() {
            self.output.shrink_to_fit();
        }
        Ok(length)
    }
}

impl Write for ResponseFilter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A server that has not finished its last answer would only keep us waiting again.
        if self.command.is_running && bytes.ends_with(b" LOGOUT\r\n") {
            return Err(io::ErrorKind::NotConnected.into());
        }
        if !self.command.is_running {
            let line = first_line(bytes);
            let mut words = line.split(' ').filter(|word| *word != "UID");
            let Some((tag, verb)) = words.next().zip(words.next()) else {
                // The crate ends an IDLE that the server has refused or ended, and waits for an answer.
                self.output.extend(format!("{} OK done\r\n", self.command.tag).as_bytes());
                return Ok(bytes.len());
            };
            let awaits_go_ahead = matches!(verb, "IDLE" | "APPEND");
            self.command = Command { tag: tag.to_owned(), verb: verb.to_owned(), is_running: true, awaits_go_ahead };
        }
        self.socket.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.socket.flush()
    }
}

impl SetReadTimeout for ResponseFilter {
    fn set_read_timeout(&mut self, timeout: Option<Duration>) -> imap::Result<()> {
        self.socket.set_read_timeout(timeout)
    }
}
