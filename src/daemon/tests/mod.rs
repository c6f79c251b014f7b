//! The office on an injected clock: real mail in, the real store, and the outbox read back.

mod deadlines;

use mail_builder::MessageBuilder;
use mail_parser::MessageParser;

use super::Clerk;
use super::office::Office;
use crate::dice::Digest;
use crate::judge::Game;
use crate::mail::Arrival;
use crate::record::{Keyring, SigningKey};
use crate::store::Store;
use crate::tests::assert_well_worded;

const HOUR: u64 = 60 * 60;
const DAY: u64 = 24 * HOUR;
const PLAYERS: [&str; 2] = ["ann@club.test", "bob@club.test"];

struct Club {
    office: Office,
    now: u64,
    written: u32,
    /// Each player's latest subject, which has his token.
    subjects: [String; 2],
    _folder: tempfile::TempDir,
}

#[derive(Debug)]
struct Sent {
    to: String,
    kind: String,
    text: String,
}

impl Sent {
    #[track_caller]
    fn expect(&self, kind: &str, words: &str) {
        assert!(self.kind == kind && self.text.contains(words), "wanted a {kind} with {words:?}, got {self:?}");
    }
}

impl Club {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let office = Office {
            address: "judge@club.test".parse().unwrap(),
            store: Store::open(folder.path()).unwrap(),
            keys: Keyring { current: SigningKey::new(Digest::default()), retired: Vec::new() },
            days_for_a_link: 7,
        };
        Self { office, now: 20_000 * DAY, written: 0, subjects: Default::default(), _folder: folder }
    }

    fn post(&mut self, from: &str, subject: &str, text: &str) {
        self.written += 1;
        let mail = MessageBuilder::new().from(from).subject(subject).message_id(format!("{}.{from}", self.written));
        let raw = mail.text_body(text).write_to_vec().unwrap();
        self.office.handle(&Arrival { raw, is_oversized: false, name: None, bookmark: None }, self.now).unwrap();
    }

    /// A player answers his latest mail.
    fn write(&mut self, player: usize, text: &str) -> Vec<Sent> {
        self.post(PLAYERS[player], &self.subjects[player].clone(), text);
        self.deliver()
    }

    fn wait(&mut self, seconds: u64) -> Vec<Sent> {
        self.now += seconds;
        self.office.tend(self.now).unwrap();
        self.deliver()
    }

    fn deliver(&mut self) -> Vec<Sent> {
        let mut sent = Vec::new();
        for parcel in self.office.store.outbox().map(Result::unwrap) {
            self.office.store.sent(&parcel).unwrap();
            let mail = MessageParser::default().parse(&parcel.raw).unwrap();
            let (subject, text) = (mail.subject().unwrap(), mail.body_text(0).unwrap());
            assert_well_worded(&text);
            if let Some(player) = PLAYERS.iter().position(|to| *to == parcel.to.as_str() && subject.ends_with(']')) {
                self.subjects[player] = subject.to_owned();
            }
            sent.push(Sent {
                to: parcel.to.to_string(),
                kind: mail.header_raw("X-Galloper-Kind").unwrap().trim().to_owned(),
                text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            });
        }
        sent
    }

    /// Ann's first.
    fn game(&self) -> Game {
        let store = &self.office.store;
        store.game(&store.games_of(&PLAYERS[0].parse().unwrap()).unwrap()[0].0).unwrap().unwrap()
    }

    fn record(&self) -> String {
        self.office.store.record(self.game().id()).unwrap().unwrap()
    }
}
