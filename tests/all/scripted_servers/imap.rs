//! Just enough of an IMAP server for a judge. A test's script may change any answer.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use super::Shared;

/// Is given a command without its tag, or nothing for the greeting, and the usual answer with `TAG` for its
/// tag. Each character stands for a byte. An empty answer hangs up.
pub type Script = Box<dyn FnMut(&str, String) -> String + Send>;

pub struct Mailbox {
    pub folders: Vec<Folder>,
    /// How far the server's clock is ahead of this machine's, in seconds.
    pub ahead: i64,
    /// If so, it copies nothing.
    pub is_full: bool,
    pub script: Script,
}

#[derive(Clone, Default)]
pub struct Folder {
    pub name: String,
    pub attributes: &'static str,
    pub last_uid: u32,
    pub mails: Vec<Stored>,
}

#[derive(Clone)]
pub struct Stored {
    pub uid: u32,
    pub flags: Vec<String>,
    arrived: i64,
    raw: String,
}

impl Mailbox {
    pub fn new() -> Self {
        let inbox = Folder { name: "INBOX".to_owned(), ..Folder::default() };
        Self { folders: vec![inbox], ahead: 0, is_full: false, script: Box::new(|_, usual| usual) }
    }

    pub fn folder(&mut self, name: &str) -> Option<&mut Folder> {
        self.folders.iter_mut().find(|folder| folder.name == name)
    }

    pub fn add(&mut self, folder: &str, raw: &[u8], flags: &str) {
        let arrived = jiff::Timestamp::now().as_second() + self.ahead;
        let raw = raw.iter().map(|byte| char::from(*byte)).collect();
        let flags = words(flags);
        self.folder(folder).unwrap().add(Stored { uid: 0, flags, arrived, raw });
    }

    /// The untagged lines; `None` for a refusal.
    fn obey(&mut self, command: &str, selected: &mut String) -> Option<String> {
        let (verb, rest) = command.trim_start_matches("UID ").split_once(' ').unwrap_or((command, ""));
        let name = rest.split('"').nth(1).unwrap_or_default();
        let mut lines = String::new();
        match verb {
            "CAPABILITY" => lines += "* CAPABILITY IMAP4rev1 IDLE UIDPLUS\r\n",
            "LIST" => lines
                .extend(self.folders.iter().map(|it| format!("* LIST ({}) \"/\" \"{}\"\r\n", it.attributes, it.name))),
            "CREATE" => self.folders.push(Folder { name: name.to_owned(), ..Folder::default() }),
            "STATUS" => {
                let folder = self.folder(name)?;
                let count = folder.mails.len();
                let next = folder.last_uid + 1;
                lines = format!("* STATUS \"{name}\" (MESSAGES {count} UIDNEXT {next} UIDVALIDITY 7)\r\n");
            }
            "SELECT" | "EXAMINE" => {
                let folder = self.folder(name)?;
                let count = folder.mails.len();
                let next = folder.last_uid + 1;
                lines = format!(
                    "* FLAGS (\\Seen)\r\n* {count} EXISTS\r\n* OK [UIDVALIDITY 7] ok\r\n* OK [UIDNEXT {next}] ok\r\n"
                );
                lines += "* OK [PERMANENTFLAGS (\\Seen \\Deleted \\*)] ok\r\n";
                name.clone_into(selected);
            }
            "FETCH" => lines.extend(self.folder(selected)?.chosen(rest).map(|mail| mail.fetched(rest))),
            "SEARCH" => {
                let found = self.folder(selected)?.mails.iter().filter(|mail| mail.matches(rest));
                lines = format!("* SEARCH{}\r\n", found.map(|mail| format!(" {}", mail.uid)).collect::<String>());
            }
            "STORE" => {
                let flags = words(rest.split(['(', ')']).nth(1)?);
                for mail in self.folder(selected)?.chosen(rest) {
                    mail.flags.extend(flags.clone());
                }
            }
            "COPY" if !self.is_full => {
                let mail = self.folder(selected)?.chosen(rest).next()?.clone();
                self.folder(name)?.add(mail);
            }
            "EXPUNGE" => self.folder(selected)?.mails.retain(|mail| !mail.has("\\Deleted")),
            "LOGIN" | "LOGOUT" | "NOOP" | "ID" | "APPEND" => {}
            _ => return None,
        }
        Some(lines)
    }
}

impl Folder {
    fn add(&mut self, mail: Stored) {
        self.last_uid += 1;
        self.mails.push(Stored { uid: self.last_uid, ..mail });
    }

    /// By the set of UIDs with which the text begins.
    fn chosen(&mut self, text: &str) -> impl Iterator<Item = &mut Stored> {
        let set = text.split(' ').next().unwrap();
        let last = self.mails.last().map_or(0, |mail| mail.uid);
        self.mails.iter_mut().filter(move |mail| match set.strip_suffix(":*") {
            Some(first) => mail.uid >= last.min(first.parse().unwrap()),
            None => set.split(',').any(|uid| uid.parse() == Ok(mail.uid)),
        })
    }
}

impl Stored {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own.eq_ignore_ascii_case(flag))
    }

    fn matches(&self, query: &str) -> bool {
        let subject = self.raw.lines().find(|line| line.starts_with("Subject:")).unwrap_or_default();
        match query.split(' ').collect::<Vec<_>>()[..] {
            ["KEYWORD", flag] => self.has(flag),
            ["SUBJECT", word] => subject.contains(word),
            ["DRAFT", "SUBJECT", word] => self.has("\\Draft") && subject.contains(word),
            ["UID", _] => true,
            _ => false,
        }
    }

    fn fetched(&self, query: &str) -> String {
        let literal = |name: &str, text: &str| format!("{name} {{{}}}\r\n{text}", text.chars().count());
        let items = if query.contains("[HEADER]") {
            literal("BODY[HEADER]", &format!("{}\r\n\r\n", self.raw.split("\r\n\r\n").next().unwrap()))
        } else if query.contains("BODY") {
            literal("BODY[]", &self.raw)
        } else {
            let date = jiff::Timestamp::from_second(self.arrived).unwrap().strftime("%d-%b-%Y %H:%M:%S +0000");
            format!("FLAGS ({}) INTERNALDATE \"{date}\" RFC822.SIZE {}", self.flags.join(" "), self.raw.len())
        };
        format!("* {0} FETCH (UID {0} {items})\r\n", self.uid)
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

pub fn converse(stream: TcpStream, state: &Shared) -> io::Result<()> {
    let answer = |tag: &str, command: &str, usual: String| {
        let text = (state.lock().unwrap().mailbox.script)(command, usual);
        if text.is_empty() {
            return Err(ErrorKind::ConnectionAborted.into());
        }
        let text = format!("\n{text}").replace("\nTAG ", &format!("\n{tag} "));
        (&stream).write_all(&text.chars().skip(1).map(|c| c as u8).collect::<Vec<_>>()).map(|()| text)
    };
    answer("", "", "* OK ready\r\n".to_owned())?;
    let mut reader = BufReader::new(&stream);
    let mut selected = String::new();
    while let Some(line) = reader.by_ref().lines().next().transpose()? {
        let (tag, command) = line.split_once(' ').unwrap();
        state.lock().unwrap().heard.push(command.to_owned());
        if command == "IDLE" {
            if answer(tag, command, "+ idling\r\n".to_owned())?.contains("\n+") {
                idle(&mut reader, state, &selected)?;
                answer(tag, "DONE", "TAG OK done\r\n".to_owned())?;
            }
            continue;
        }
        if command.starts_with("APPEND") {
            (&stream).write_all(b"+ go on\r\n")?;
            let mut raw = vec![0; command.split(['{', '}']).nth(1).unwrap().parse::<usize>().unwrap() + 2];
            reader.read_exact(&mut raw)?;
            let folder = command.split('"').nth(1).unwrap();
            let flags = command.split(['(', ')']).nth(1).unwrap();
            state.lock().unwrap().mailbox.add(folder, &raw, flags);
        }
        let lines = state.lock().unwrap().mailbox.obey(command, &mut selected);
        answer(tag, command, lines.map_or("TAG NO no such thing\r\n".to_owned(), |lines| lines + "TAG OK done\r\n"))?;
    }
    Ok(())
}

/// Tells of each mail that has no mark, until the client says `DONE`.
fn idle(reader: &mut BufReader<&TcpStream>, state: &Shared, selected: &str) -> io::Result<()> {
    let mut stream = *reader.get_ref();
    stream.set_read_timeout(Some(Duration::from_millis(20)))?;
    while reader.fill_buf().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
        let mails = state.lock().unwrap().mailbox.folder(selected).unwrap().mails.clone();
        if mails.iter().any(|mail| mail.flags.is_empty()) {
            write!(stream, "* {} EXISTS\r\n", mails.len())?;
            break;
        }
    }
    stream.set_read_timeout(None)?;
    reader.read_line(&mut String::new()).map(drop)
}
