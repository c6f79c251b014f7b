//! A judge on a Maildir, started afresh for every mail.

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::PathBuf;

use super::{ANN, BOB, Draft, JUDGE, Mail, Run, run, run_on};

pub struct Club {
    folder: tempfile::TempDir,
    posted: Cell<usize>,
    /// All that the judge has logged, and all that it has sent.
    pub log: RefCell<String>,
    pub sent: RefCell<Vec<Mail>>,
}

impl Club {
    pub fn new() -> Self {
        let club = Self {
            folder: tempfile::tempdir().unwrap(),
            posted: 0.into(),
            log: RefCell::default(),
            sent: RefCell::default(),
        };
        fs::write(
            club.config(),
            format!("address = {JUDGE:?}\ndata = \"data\"\n[maildir]\ninbox = \"in\"\noutbox = \"out\"\n"),
        )
        .unwrap();
        ["in/new", "out/new"].iter().for_each(|folder| fs::create_dir_all(club.path(folder)).unwrap());
        club
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn config(&self) -> PathBuf {
        self.path("judge.toml")
    }

    /// Delivers a mail without running the judge.
    pub fn post(&self, raw: &[u8]) {
        let name = format!("{:06}", self.posted.replace(self.posted.get() + 1));
        fs::write(self.path(&name), raw).unwrap();
        fs::rename(self.path(&name), self.path("in/new").join(name)).unwrap();
    }

    /// What the judge has sent since the last call, oldest first.
    pub fn collect(&self) -> Vec<Mail> {
        let mut paths: Vec<_> =
            fs::read_dir(self.path("out/new")).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let mails: Vec<_> = paths.iter().map(|path| Mail::parse(&fs::read(path).unwrap())).collect();
        paths.iter().for_each(|path| fs::remove_file(path).unwrap());
        self.sent.borrow_mut().extend(mails.clone());
        mails
    }

    pub fn serve(&self) -> Vec<Mail> {
        self.log.borrow_mut().push_str(&run(&[&"serve", &"--once", &"--config", &self.config()]).ok().err);
        self.collect()
    }

    /// Sends a mail that must get exactly `N` in answer.
    #[track_caller]
    pub fn send<const N: usize>(&self, draft: Draft) -> [Mail; N] {
        self.post(&draft.to_bytes());
        self.serve().try_into().unwrap_or_else(|mails: Vec<Mail>| {
            panic!(
                "wanted {N} answers, got {}:\n{}",
                mails.len(),
                mails.iter().map(|mail| &*mail.text).collect::<String>()
            )
        })
    }

    pub fn export(&self, game: &str) -> Run {
        run(&[&"export", &"--config", &self.config(), &game])
    }

    /// Ann challenges Bob, as White, and both accept.
    pub fn begin(&self, terms: &str) -> Match<'_> {
        let [ann, bob] = self.send(Draft::new(ANN, &format!("challenge {BOB} {terms} as white")));
        let [_] = self.send(ann.reply("accept for the king"));
        Match { club: self, latest: self.send::<2>(bob.reply("accept Tally  ho")).to_vec() }
    }

    /// Chessboard War with both sides deployed, and White to move.
    pub fn battle(&self, white: &str, black: &str) -> Match<'_> {
        let mut game = self.begin("chessboard-war");
        game.write(0, &format!("deploy foot a1, {white}"));
        game.write(1, &format!("deploy foot r18, {black}"));
        if game.latest[1].is_waiting {
            game.write(1, "r18-r17");
        }
        game
    }
}

/// A game in play, with each player's latest mail.
pub struct Match<'a> {
    pub club: &'a Club,
    pub latest: Vec<Mail>,
}

impl Match<'_> {
    /// A player answers his latest mail. Gives all that the judge then sends.
    pub fn write(&mut self, player: usize, text: &str) -> Vec<Mail> {
        self.club.post(&self.latest[player].reply(text).to_bytes());
        let mails = self.club.serve();
        for latest in &mut self.latest {
            if let Some(mail) = mails.iter().rfind(|mail| mail.to == latest.to && mail.game == latest.game) {
                *latest = mail.clone();
            }
        }
        mails
    }

    /// The players make these moves in turn, White first.
    #[track_caller]
    pub fn play(&mut self, moves: &str) {
        for (turn, order) in moves.split(' ').enumerate() {
            self.write(turn % 2, order);
            self.latest[turn % 2].expect("report", order);
        }
    }

    pub fn record(&self) -> String {
        self.club.export(&self.latest[0].game).ok().out
    }

    pub fn audit(&self) -> serde_json::Value {
        run_on("audit --json", self.record()).ok().json()
    }
}
