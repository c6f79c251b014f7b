//! The office on an injected clock: real mail in, the real store, and the outbox read back.

mod clocks;
mod company;
mod contests;
mod deadlines;
mod free;
mod help;
mod limits;
mod mending;
mod opponent;
mod people;
mod safety;
mod shelves;
mod stored;
mod storms;

use std::sync::{Arc, Mutex};

use mail_builder::MessageBuilder;
use mail_builder::headers::raw::Raw;
use mail_parser::MessageParser;

use super::SharedClerk;
use super::office::{MailHandler, SharedOffice};
use crate::dice::Digest;
use crate::judge::{Game, Policy};
use crate::mail::{Arrival, Rewriting};
use crate::record::{Keyring, SigningKey};
use crate::store::Store;
use crate::tests::assert_well_worded;

const HOUR: u64 = 60 * 60;
const DAY: u64 = 24 * HOUR;
const PLAYERS: [&str; 2] = ["ann@club.test", "bob@club.test"];

struct Club {
    office: MailHandler,
    now: u64,
    written: u32,
    /// Whether the club's server says of each mail that its `From` is true.
    vouches: bool,
    /// Each player's latest subject, which has his token.
    subjects: [String; 2],
    _folder: tempfile::TempDir,
}

#[derive(Debug)]
struct Sent {
    to: String,
    subject: String,
    kind: String,
    text: String,
    raw: String,
}

/// Who got what, such as `ann report`.
fn summary(sent: &[Sent]) -> Vec<String> {
    sent.iter().map(|mail| format!("{} {}", mail.to.split('@').next().unwrap(), mail.kind)).collect()
}

fn challenge(opponent: &str) -> String {
    format!("challenge {opponent} {} as white", crate::engine::RuleSet::judged().next().unwrap().name)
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
        let office = MailHandler {
            address: "judge@club.test".parse().unwrap(),
            store: Store::open(folder.path()).unwrap(),
            keys: Keyring { current: SigningKey::new(Digest::default()), retired: Vec::new() },
            policy: Policy::default(),
            data: folder.path().to_owned(),
            archive: folder.path().join("archive"),
            authentication_server: Some("club.test".to_owned()),
            backlog_until: 0,
            is_junk_unread: false,
            watchdog: None,
        };
        Self { office, now: 20_000 * DAY, written: 0, vouches: true, subjects: Default::default(), _folder: folder }
    }

    /// As a judge that has just been started would have it, with nothing but the store.
    fn reopened(&self) -> MailHandler {
        let MailHandler { address, store, policy, data, archive, authentication_server, .. } = &self.office;
        MailHandler {
            address: address.clone(),
            store: store.clone(),
            keys: Keyring { current: SigningKey::new(Digest::default()), retired: Vec::new() },
            policy: policy.clone(),
            data: data.clone(),
            archive: archive.clone(),
            authentication_server: authentication_server.clone(),
            backlog_until: 0,
            is_junk_unread: false,
            watchdog: None,
        }
    }

    /// The same office, as the daemon's loop has it.
    fn clerk(&self) -> (SharedClerk, SharedOffice) {
        let office = SharedOffice(Arc::new(Mutex::new(self.reopened())));
        (SharedClerk(Mutex::new(Box::new(office.clone()))), office)
    }

    fn post(&mut self, from: &str, subject: &str, text: &str) {
        self.written += 1;
        let mail = MessageBuilder::new().from(from).subject(subject).message_id(format!("{}.{from}", self.written));
        let results = if self.vouches { "club.test; dmarc=pass" } else { "club.test; dmarc=none" };
        let mail = mail.header("Authentication-Results", Raw::new(results));
        self.arrive(mail.text_body(text).write_to_vec().unwrap());
    }

    fn arrive(&mut self, raw: impl Into<Vec<u8>>) {
        self.office.handle(&Arrival { raw: raw.into(), ..Arrival::default() }, self.now).unwrap();
    }

    /// With no token.
    fn mail(&mut self, from: &str, text: &str) -> Vec<Sent> {
        self.post(from, "Hello", text);
        self.deliver()
    }

    fn reply(&mut self, from: &str, mail: &Sent, text: &str) -> Vec<Sent> {
        self.post(from, &mail.subject, text);
        self.deliver()
    }

    /// Ann has challenged Bob, and both have accepted.
    fn with_a_game() -> Self {
        let mut club = Self::new();
        club.mail(PLAYERS[0], &challenge(PLAYERS[1]));
        club.write(0, "accept");
        club.write(1, "accept");
        club
    }

    /// A legal order for somebody whose turn it is, and who that is.
    fn next_order(&self) -> (usize, String) {
        let game = self.game();
        let player = game.players().find(|player| game.ledger.waits_for(*player)).unwrap();
        (player, game.ledger.state().example(game.ledger.seat_of(player).unwrap()).unwrap())
    }

    /// Shows that the game is not stuck.
    #[track_caller]
    fn play_on(&mut self) {
        let ((player, order), before) = (self.next_order(), self.record());
        let sent = self.write(player, &order);
        assert!(self.record().len() > before.len(), "{order}: {sent:?}");
    }

    /// A player answers his latest mail.
    fn write(&mut self, player: usize, text: &str) -> Vec<Sent> {
        self.post(PLAYERS[player], &self.subjects[player].clone(), text);
        self.deliver()
    }

    /// A player asks, and answers the letter that asks whether he meant it.
    #[track_caller]
    fn confirm(&mut self, player: usize, command: &str) -> Vec<Sent> {
        let asked = self.write(player, command);
        asked[0].expect("notice", "if it was you, reply");
        self.reply(PLAYERS[player], &asked[0], command)
    }

    fn wait(&mut self, seconds: u64) -> Vec<Sent> {
        self.now += seconds;
        self.office.tend(self.now).unwrap();
        self.deliver()
    }

    fn deliver(&mut self) -> Vec<Sent> {
        for note in self.office.store.unsent_memos().unwrap() {
            self.office.store.memo_sent(&note).unwrap();
        }
        let mut sent = Vec::new();
        for parcel in self.office.store.outbox().map(Result::unwrap) {
            let (raw, enclosures) = self.office.store.unpack(&parcel).unwrap().unwrap();
            let mut whole = Rewriting::of(&raw);
            whole.enclosures.extend(enclosures);
            let raw = if whole.enclosures.is_empty() { raw } else { whole.to_bytes() };
            self.office.store.sent(&parcel).unwrap();
            let mail = MessageParser::default().parse(&raw).unwrap();
            let (subject, text) = (mail.subject().unwrap(), mail.body_text(0).unwrap());
            assert_well_worded(&text);
            if let Some(player) =
                PLAYERS.iter().position(|to| *to == parcel.to.as_str() && mail.header_raw("X-Galloper-Game").is_some())
            {
                self.subjects[player] = subject.to_owned();
            }
            sent.push(Sent {
                to: parcel.to.to_string(),
                subject: subject.to_owned(),
                raw: String::from_utf8_lossy(&raw).into_owned(),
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
