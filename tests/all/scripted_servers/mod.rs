//! The judge against servers that are scripted to answer as real providers do.

mod doctor;
mod imap;
mod reading;
mod sending;
mod smtp;

use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{fs, io, thread};

use self::imap::{Folder, Mailbox};
use crate::support::{ANN, BOB, Draft, JUDGE, Letter, Run, Running, eventually, finish, galloper};

struct Provider {
    state: Shared,
    folder: tempfile::TempDir,
}

type Shared = Arc<Mutex<State>>;

struct State {
    mailbox: Mailbox,
    refuse: smtp::Script,
    /// What it does to a mail on its way, and the folder in which it files one for the judge.
    transit: fn(&str) -> String,
    filing: &'static str,
    /// Every command that either server was given.
    heard: Vec<String>,
    delivered: Vec<Letter>,
}

impl State {
    fn deliver(&mut self, raw: &str) {
        let raw = (self.transit)(raw);
        match Letter::parse(raw.as_bytes()) {
            mail if mail.to == JUDGE => self.mailbox.add(self.filing, raw.as_bytes(), ""),
            mail => self.delivered.push(mail),
        }
    }
}

impl Provider {
    fn new() -> Self {
        let state = State {
            mailbox: Mailbox::new(),
            refuse: Box::new(|_, _| None),
            transit: str::to_owned,
            filing: "INBOX",
            heard: Vec::new(),
            delivered: Vec::new(),
        };
        let provider = Self { state: Arc::new(Mutex::new(state)), folder: tempfile::tempdir().unwrap() };
        let section = |name: &str, converse| {
            let port = provider.listen(converse);
            format!(
                "[{name}]\nhost = \"127.0.0.1\"\nport = {port}\nsecurity = \"none\"\npassword_file = \"password\"\n"
            )
        };
        let imap = section("imap", imap::converse);
        let smtp = section("smtp", smtp::converse);
        let top = format!("address = {JUDGE:?}\nauthentication_server = \"club.test\"\n");
        fs::write(provider.folder.path().join("judge.toml"), top + &imap + &smtp).unwrap();
        fs::write(provider.folder.path().join("password"), "hunter2").unwrap();
        provider
    }

    /// Ann and Bob have begun a game. Gives the mail that asks each to deploy.
    fn with_a_game(terms: &str) -> (Self, [Letter; 2]) {
        let provider = Self::new();
        let begun = provider.begin(terms);
        (provider, begun)
    }

    fn begin(&self, terms: &str) -> [Letter; 2] {
        let [ann, bob] = self.send(&Draft::new(ANN, &format!("challenge {BOB} {terms}")));
        let [_] = self.send(&ann.reply("accept"));
        self.send(&bob.reply("accept"))
    }

    fn listen(&self, converse: fn(TcpStream, &Shared) -> io::Result<()>) -> u16 {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = self.state.clone();
        let port = listener.local_addr().unwrap().port();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                thread::spawn(move || stream.set_nodelay(true).and_then(|()| converse(stream, &state)));
            }
        });
        port
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Adds a line below the first that begins so.
    fn configure(&self, below: &str, line: &str) {
        let path = self.folder.path().join("judge.toml");
        fs::write(&path, fs::read_to_string(&path).unwrap().replacen(below, &format!("{below}\n{line}\n"), 1)).unwrap();
    }

    fn script(&self, script: impl FnMut(&str, String) -> String + Send + 'static) {
        self.state().mailbox.script = Box::new(script);
    }

    fn refuse(&self, script: impl FnMut(&str, &str) -> Option<&'static str> + Send + 'static) {
        self.state().refuse = Box::new(script);
    }

    fn add_folder(&self, name: &str, attributes: &'static str) {
        self.state().mailbox.folders.push(Folder { name: name.to_owned(), attributes, ..Folder::default() });
    }

    fn post(&self, draft: &Draft) {
        self.state().mailbox.add("INBOX", &draft.to_bytes(), "");
    }

    fn operate(&self, words: &str) -> Run {
        finish(galloper(&[]).args(words.split(' ')).current_dir(&self.folder), b"")
    }

    fn once(&self) -> Run {
        self.operate("serve --once")
    }

    fn start(&self) -> Running {
        let log = fs::File::create(self.folder.path().join("log")).unwrap();
        Running(galloper(&[&"serve"]).current_dir(&self.folder).stderr(log).spawn().unwrap())
    }

    fn await_log(&self, words: &str) {
        eventually(words, || fs::read_to_string(self.folder.path().join("log")).unwrap().contains(words).then_some(()));
    }

    /// Exactly `N` must have been delivered since the last call.
    #[track_caller]
    fn delivered<const N: usize>(&self) -> [Letter; N] {
        let mails = std::mem::take(&mut self.state().delivered);
        mails.try_into().unwrap_or_else(|mails: Vec<Letter>| {
            panic!("wanted {N} mails, got {}:\n{}", mails.len(), mails.iter().map(|it| &*it.text).collect::<String>())
        })
    }

    fn await_mail(&self) -> Letter {
        eventually("a mail", || self.state().delivered.pop())
    }

    #[track_caller]
    fn send<const N: usize>(&self, draft: &Draft) -> [Letter; N] {
        self.post(draft);
        self.once().ok();
        self.delivered()
    }

    fn times_heard(&self, start: &str) -> usize {
        self.state().heard.iter().filter(|command| command.starts_with(start)).count()
    }
}

/// Leaves the headers for which `is_kept`, given each one's name and those that are kept above it.
fn sift_headers(raw: &str, is_kept: impl Fn(&str, &[&str]) -> bool) -> String {
    let (head, body) = raw.split_once("\r\n\r\n").unwrap();
    let mut names = Vec::new();
    let mut keeps = true;
    let lines = head.split("\r\n").filter(|line| {
        if !line.starts_with([' ', '\t']) {
            let name = line.split(':').next().unwrap();
            keeps = is_kept(name, &names);
            names.push(name);
        }
        keeps
    });
    format!("{}\r\n\r\n{body}", lines.collect::<Vec<_>>().join("\r\n"))
}

fn keep_one_of_each(raw: &str) -> String {
    sift_headers(raw, |name, above| !above.contains(&name))
}

fn strip_x_headers(raw: &str) -> String {
    sift_headers(raw, |name, _| !name.starts_with("X-"))
}
