//! The club's judge as a mail handler in this process: the real store, no mailbox, and a clock that a test sets.

use std::cell::{Cell, RefCell};
use std::path::Path;

use super::club::{self, ANN, BOB, Backend};
use super::draft::{Draft, JUDGE};
use super::letter::Letter;
use crate::daemon::{self, Config, MailHandler};
use crate::dice::Digest;
use crate::engine::registry;
use crate::judge::{Game, Policy};
use crate::mail::{Arrival, EditableMail};
use crate::notation::GameId;
use crate::record::{Keyring, PlayerId, SigningKey};
use crate::store;
use crate::store::Store;
use crate::time::{Seconds, Timestamp};

/// A day in October 2024, in seconds since 1970.
const START: Timestamp = Timestamp(Seconds::days(20_000).0);

pub type Club = club::Club<InProcessJudge>;

pub struct InProcessJudge {
    pub handler: MailHandler,
    now: Cell<Timestamp>,
    /// How much entropy the judge has drawn, if its entropy is to repeat.
    #[cfg(test)]
    seeded_draws: Cell<Option<u32>>,
    /// The text of the last letter that was collected.
    last_text: RefCell<String>,
    _folder: Option<tempfile::TempDir>,
}

impl InProcessJudge {
    fn new(handler: MailHandler, now: Timestamp, folder: Option<tempfile::TempDir>) -> Self {
        Self {
            handler,
            now: now.into(),
            #[cfg(test)]
            seeded_draws: None.into(),
            last_text: RefCell::default(),
            _folder: folder,
        }
    }
}

impl Backend for InProcessJudge {
    fn post(&self, raw: &[u8]) {
        #[cfg(test)]
        daemon::SEEDED_DRAWS.set(self.seeded_draws.get());
        daemon::handle_mail(&self.handler, &Arrival { raw: raw.to_vec(), ..Arrival::default() }, self.now.get())
            .unwrap();
        #[cfg(test)]
        self.seeded_draws.set(daemon::SEEDED_DRAWS.take());
    }

    fn collect(&self) -> Vec<Letter> {
        let store = &self.handler.store;
        for memo in store::restore_memos::unsent(store).unwrap() {
            store::restore_memos::mark_sent(store, &memo).unwrap();
        }
        let mut letters = Vec::new();
        for queued in store::outbox::list(store).map(Result::unwrap) {
            let (raw, enclosures) = store::outbox::load_whole(store, &queued).unwrap().unwrap();
            let mut whole = EditableMail::of(&raw);
            whole.enclosures.extend(enclosures);
            let raw = if whole.enclosures.is_empty() { raw } else { whole.to_bytes() };
            store::outbox::mark_sent(store, &queued).unwrap();
            let letter = Letter::parse(&raw);
            assert_eq!(letter.to, queued.to.as_str());
            #[cfg(test)]
            crate::tests::assert_well_worded(&letter.text);
            self.last_text.replace(letter.text.clone());
            letters.push(letter);
        }
        letters
    }
}

fn handler(store: Store, data: &Path, policy: Policy) -> MailHandler {
    MailHandler {
        address: JUDGE.parse().unwrap(),
        store,
        keys: Keyring { current: SigningKey::new(Digest::default()), retired: Vec::new() },
        policy,
        data: data.to_owned(),
        archive: data.join("archive"),
        authentication_server: Some("club.test".to_owned()),
        backlog_until: Timestamp::EPOCH,
        is_junk_unread: false,
        watchdog: None,
    }
}

impl Default for Club {
    fn default() -> Self {
        Self::new()
    }
}

impl Club {
    /// In a temporary folder.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let handler = handler(store::open(folder.path()).unwrap(), folder.path(), Policy::default());
        Self::with(InProcessJudge::new(handler, START, Some(folder)))
    }

    /// Its games have the same IDs, reply codes and dice each time.
    #[cfg(test)]
    pub fn seeded() -> Self {
        let club = Self::new();
        club.judge.seeded_draws.set(Some(0));
        club
    }

    /// On the data of a configured judge, at the present time.
    pub fn open(config: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        let config = Config::load(config)?;
        daemon::keyring(&config.data, false)?;
        let handler = MailHandler::open(&config, daemon::open_store(&config.data)?)?;
        Ok(Self::with(InProcessJudge::new(handler, daemon::now(), None)))
    }

    /// Ann has challenged Bob, as White, and both have accepted.
    pub fn with_a_game() -> Self {
        let club = Self::new();
        club.mail(ANN, &format!("challenge {BOB} {} as white", registry::judged().next().unwrap().name));
        club.write(0, "accept");
        club.write(1, "accept");
        club
    }

    pub fn handler(&self) -> &MailHandler {
        &self.judge.handler
    }

    /// As a judge that has just been started would have it, with nothing but the store.
    pub fn fresh_handler(&self) -> MailHandler {
        let old = self.handler();
        MailHandler { archive: old.archive.clone(), ..handler(old.store.clone(), &old.data, old.policy.clone()) }
    }

    pub fn store(&self) -> &Store {
        &self.handler().store
    }

    pub fn now(&self) -> Timestamp {
        self.judge.now.get()
    }

    pub fn set_now(&self, now: Timestamp) {
        self.judge.now.set(now);
    }

    /// Time passes while the judge is not running.
    pub fn advance(&self, seconds: Seconds) {
        self.set_now(self.now() + seconds);
    }

    /// Time passes, and then the judge acts on whatever is due.
    pub fn wait(&self, seconds: Seconds) -> Vec<Letter> {
        self.advance(seconds);
        daemon::run_due(self.handler(), self.now()).unwrap();
        self.collect()
    }

    /// Ann's first.
    pub fn game(&self) -> Game {
        self.game_called(&store::games::of_player(self.store(), &ANN.parse().unwrap()).unwrap()[0].0)
    }

    pub fn game_called(&self, id: &GameId) -> Game {
        store::games::load(self.store(), id).unwrap().unwrap()
    }

    /// Of Ann's first game.
    pub fn record(&self) -> String {
        self.record_of(self.game().id())
    }

    pub fn record_of(&self, id: &GameId) -> String {
        store::games::record(self.store(), id).unwrap().unwrap()
    }

    /// A reply with a player's present code, whether or not he has been sent it. It quotes the judge's last letter.
    pub fn mail_in_game(&self, id: &GameId, player: usize, text: &str) -> Draft {
        let game = self.game_called(id);
        let subject = format!("Re: Your move [{}]", game.current_token(PlayerId::from_index(player)));
        Draft::unnamed(game.address(PlayerId::from_index(player)).as_str(), text)
            .with_subject(&subject)
            .quoting(&self.judge.last_text.borrow())
    }

    /// A legal order for somebody whose turn it is in Ann's first game, and who that is.
    pub fn next_order(&self) -> (usize, String) {
        let game = self.game();
        let player = game.players().find(|player| game.ledger.waits_for(*player)).unwrap();
        (player.index(), game.ledger.state().judged().unwrap().example(game.ledger.seat_of(player).unwrap()).unwrap())
    }

    /// Shows that the game is not stuck.
    #[track_caller]
    pub fn play_on(&self) {
        let (player, order) = self.next_order();
        let before = self.record();
        let sent = self.write(player, &order);
        assert!(self.record().len() > before.len(), "{order}: {sent:?}");
    }
}
