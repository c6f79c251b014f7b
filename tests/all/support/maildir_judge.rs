//! The club's judge as the real binary on a Maildir, started afresh for every mail.

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::club::{self, ANN, BOB, Backend};
use super::draft::{Draft, JUDGE};
use super::letter::Letter;
use super::process::{Run, Running, eventually, finish, galloper, run, run_on};

pub type Club = club::Club<MaildirJudge>;

pub struct MaildirJudge {
    folder: tempfile::TempDir,
    posted: Cell<usize>,
    /// All that it has logged, and all that it has sent.
    pub log: RefCell<String>,
    pub sent: RefCell<Vec<Letter>>,
    /// All that was posted to it.
    pub received: RefCell<Vec<Vec<u8>>>,
}

impl MaildirJudge {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Backend for MaildirJudge {
    fn post(&self, raw: &[u8]) {
        let name = format!("{:06}", self.posted.replace(self.posted.get() + 1));
        self.received.borrow_mut().push(raw.to_vec());
        fs::write(self.path(&name), raw).unwrap();
        fs::rename(self.path(&name), self.path("in/new").join(name)).unwrap();
    }

    fn run(&self) {
        let served = run(&[&"serve", &"--once", &"--config", &self.path("judge.toml")]).ok();
        self.log.borrow_mut().push_str(&served.err);
    }

    fn collect(&self) -> Vec<Letter> {
        let mut paths: Vec<_> =
            fs::read_dir(self.path("out/new")).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let mut letters = Vec::new();
        for path in paths {
            letters.push(Letter::parse(&fs::read(&path).unwrap()));
            fs::remove_file(path).unwrap();
        }
        self.sent.borrow_mut().extend(letters.clone());
        letters
    }
}

impl Club {
    pub fn new() -> Self {
        let club = Self::with(MaildirJudge {
            folder: tempfile::tempdir().unwrap(),
            posted: 0.into(),
            log: RefCell::default(),
            sent: RefCell::default(),
            received: RefCell::default(),
        });
        let mailbox = "[maildir]\ninbox = \"in\"\noutbox = \"out\"\n";
        let config = format!("address = {JUDGE:?}\ndata = \"data\"\nauthentication_server = \"club.test\"\n{mailbox}");
        fs::write(club.config(), config).unwrap();
        for folder in ["in/new", "out/new"] {
            fs::create_dir_all(club.path(folder)).unwrap();
        }
        club
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.judge.path(name)
    }

    pub fn config(&self) -> PathBuf {
        self.path("judge.toml")
    }

    /// What a player has been sent.
    pub fn inbox_of(&self, address: &str) -> Vec<Vec<u8>> {
        self.judge
            .sent
            .borrow()
            .iter()
            .filter(|mail| mail.to == address)
            .map(|mail| mail.raw.clone().into_bytes())
            .collect()
    }

    pub fn written_by(&self, address: &str) -> Vec<Vec<u8>> {
        let is_his = |raw: &&Vec<u8>| String::from_utf8_lossy(raw).lines().next().unwrap().contains(address);
        self.judge.received.borrow().iter().filter(is_his).cloned().collect()
    }

    /// A new folder of `.eml` files.
    pub fn save(&self, mails: &[Vec<u8>]) -> PathBuf {
        let folder = tempfile::tempdir_in(self.judge.folder.path()).unwrap().keep();
        for (n, raw) in mails.iter().enumerate() {
            fs::write(folder.join(format!("{n}.eml")), raw).unwrap();
        }
        folder
    }

    /// As [`Club::audit_with`], but with no `--sent`.
    pub fn audit_by(&self, inbox: &[Vec<u8>], record: &str) -> Run {
        finish(&mut galloper(&[&"audit", &"-", &"--mail", &self.save(inbox)]), record.as_bytes())
    }

    /// `galloper audit`, with a player's mail and further arguments.
    pub fn audit_for(&self, address: &str, record: &str, more: &[&str]) -> Run {
        self.audit_with(&self.inbox_of(address), &self.written_by(address), record, more)
    }

    pub fn audit_with(&self, inbox: &[Vec<u8>], sent: &[Vec<u8>], record: &str, more: &[&str]) -> Run {
        let mut audit = galloper(&[&"audit", &"-", &"--mail", &self.save(inbox), &"--sent", &self.save(sent)]);
        finish(audit.args(more), record.as_bytes())
    }

    /// The judge acts on one mail, though the player wrote another.
    pub fn tamper(&self, mail: &Letter, written: &str, judged: &str) -> Vec<Letter> {
        self.post_draft(&mail.reply(judged));
        *self.judge.received.borrow_mut().last_mut().unwrap() = mail.reply(written).to_bytes();
        self.serve()
    }

    /// Copies one folder of the club's over another.
    pub fn copy(&self, from: &str, to: &str) {
        let _ = fs::remove_dir_all(self.path(to));
        finish(Command::new("cp").arg("-a").args([self.path(from), self.path(to)]), b"").ok();
    }

    /// One of the operator's commands.
    pub fn operate(&self, words: &[&str]) -> Run {
        finish(galloper(&[]).args(words).current_dir(self.path("")), b"")
    }

    /// The daemon proper, once it answers for itself.
    pub fn start(&self) -> Running {
        let log = fs::File::create(self.path("judge.log")).unwrap();
        let daemon =
            Running(galloper(&[&"serve", &"--log", &"json", &"--config", &self.config()]).stderr(log).spawn().unwrap());
        eventually("the daemon to listen", || self.path("data/db/control").exists().then_some(()));
        daemon
    }

    /// Waits for a running daemon to send so many.
    pub fn await_mails(&self, count: usize) -> Vec<Letter> {
        eventually("the daemon's mail", || {
            (fs::read_dir(self.path("out/new")).unwrap().count() >= count).then(|| self.collect())
        })
    }

    /// Deletes all the mail that the judge has read, which would show that an old database is old.
    pub fn empty_the_mailbox(&self) {
        fs::remove_dir_all(self.path("in/cur")).unwrap();
    }

    /// As a dishonest operator would, leaving no trace.
    pub fn roll_back(&self, copy: &str) {
        self.copy(copy, "data");
        self.empty_the_mailbox();
    }

    pub fn export(&self, game: &str) -> Run {
        run(&[&"export", &"--config", &self.config(), &game])
    }

    /// Makes him no stranger, so that he is sent every invitation, and whole.
    pub fn introduce(&self, address: &str) {
        let [own, _] = self.send(Draft::new(address, &format!("challenge friend.of.{address} battle")));
        let [_] = self.send(own.reply("accept"));
        let [_] = self.send(own.reply("decline"));
        self.judge.sent.borrow_mut().clear();
        self.judge.received.borrow_mut().clear();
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

    /// Three throws: the toss, and an attack by each side on a different wing.
    pub fn skirmish(&self) -> Match<'_> {
        let mut game = self.battle("horse e7, foot n7", "foot e12 n12");
        game.play("n7-n8 n12-n11 n8-n9 n11-n10 e7-e9 e12-e11 e9xe11");
        // Whoever kills has an extra move.
        if let Some(victor) = game.latest.iter().position(|mail| mail.is_waiting && mail.says("\"hold\"")) {
            game.write(victor, "hold");
        }
        game.write(1, "n10xn9")[1].expect("report", "Throw 3:");
        game
    }
}

/// A game in play, with each player's latest mail.
pub struct Match<'a> {
    pub club: &'a Club,
    pub latest: Vec<Letter>,
}

impl Match<'_> {
    /// A player answers his latest mail. Gives all that the judge then sends.
    pub fn write(&mut self, player: usize, text: &str) -> Vec<Letter> {
        let mails = self.club.exchange(&self.latest[player].reply(text));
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

    /// Both agree that the game go into the archive.
    pub fn publish(&mut self) {
        for player in 0..2 {
            self.write(player, "publish");
        }
    }

    pub fn record(&self) -> String {
        self.club.export(&self.latest[0].game).ok().out
    }

    pub fn audit(&self) -> serde_json::Value {
        run_on("audit --json", self.record()).ok().json()
    }
}
