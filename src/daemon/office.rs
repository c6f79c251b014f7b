//! One mail, from its bytes to one transaction.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::chores::past_damage;
use super::watchdog::Watchdog;
use super::{Clerk, Config, Error, entropy, keyring};
use crate::dice::Digest;
use crate::judge::{
    Context, Correspondent, Delay, Effects, Game, Mail, Pass, PlayerRatings, Policy, Storage, Token, Tournament, blot,
};
use crate::mail::{self, Arrival, Bounce, Incoming, Mark};
use crate::notation::{Address, GameId};
use crate::reason::{Reason, reason};
use crate::record::Keyring;
use crate::store::{Grounds, Parcel, Store, StoreError, Transaction};

/// A long thread names many mails; the newest and the first are enough.
const MOST_TOKENS: usize = 8;
const BUG: &str = "the judge has a bug; please report it";
const KILLER: &str = "the judge has twice died while judging it; give it more memory before you retry it";

/// With one mail alone: the mail, if it is a person's, and what is wrong.
type Trouble = (Option<Box<Mail>>, String);

/// A mail from the mailbox with the hash of its bytes, which is worked out only once.
pub struct Received<'a> {
    pub arrival: &'a Arrival,
    pub hash: Digest,
}

impl<'a> Received<'a> {
    pub fn new(arrival: &'a Arrival) -> Self {
        Self { arrival, hash: Digest::of(&arrival.raw) }
    }

    pub fn key(&self) -> Digest {
        mail::delivery_key(self.hash, self.arrival.name.as_deref())
    }

    /// `None` if the reader panics.
    pub fn parse(&self) -> Option<Incoming> {
        catch_unwind(|| Incoming::parse(&self.arrival.raw, Some(self.key()))).ok()
    }

    /// `mail` is what it was parsed as.
    pub fn identity(&self, mail: Option<&Incoming>) -> Digest {
        mail.map_or_else(|| self.key(), |mail| mail.identity)
    }
}

pub struct MailHandler {
    pub address: Address,
    pub store: Store,
    pub keys: Keyring,
    pub policy: Policy,
    pub data: PathBuf,
    pub archive: PathBuf,
    /// Whose `Authentication-Results` are believed.
    pub authentication_server: Option<String>,
    /// Mail that arrived before this was there before the judge first ran.
    pub backlog_until: u64,
    /// A reply may be in a junk folder that cannot be read, so no deadline is acted on.
    pub is_junk_unread: bool,
    /// A running judge's.
    pub watchdog: Option<Watchdog>,
}

/// The loop and the operator take turns.
#[derive(Clone)]
pub struct SharedOffice(pub Arc<Mutex<MailHandler>>);

impl SharedOffice {
    /// An office keeps nothing outside the store, so a panic leaves it sound.
    pub fn enter(&self) -> MutexGuard<'_, MailHandler> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clerk for SharedOffice {
    fn handle(&mut self, arrival: &Arrival, now: u64) -> Result<Mark, StoreError> {
        self.enter().handle(arrival, now)
    }

    fn is_anothers(&mut self, arrival: &Arrival) -> Result<bool, StoreError> {
        if arrival.mark.is_none() || arrival.unfetched.is_some() {
            return Ok(false);
        }
        let store = &self.enter().store;
        let received = Received::new(arrival);
        Ok(!store.has_handled(received.key())? && !store.has_handled(received.identity(received.parse().as_ref()))?)
    }

    fn tend(&mut self, now: u64) -> Result<Duration, Error> {
        let mut office = self.enter();
        // All that was there has been read, so what else comes in that first second is new.
        office.backlog_until = office.store.timeline()?.unwrap_or_default().began;
        Ok(office.tend(now)?)
    }

    fn delay(&mut self, parcel: &Parcel, now: u64) -> Result<Option<Delay>, StoreError> {
        self.enter().delay(parcel, now)
    }

    fn make_amends(&mut self, parcel: &Parcel, now: u64) -> Result<(), StoreError> {
        self.enter().make_amends(parcel, now)
    }

    fn is_needed(&mut self, parcel: &Parcel) -> Result<bool, StoreError> {
        self.enter().is_needed(parcel)
    }

    fn files_left_out(&mut self, parcel: &Parcel, files: Vec<String>, now: u64) -> Result<(), StoreError> {
        self.enter().files_left_out(parcel, files, now)
    }

    fn take_back(&mut self, parcel: &Parcel, now: u64) -> Result<(), StoreError> {
        let office = self.enter();
        let mut transaction = Transaction::default();
        let bounce = Bounce { text: parcel.headers(), our_trouble: None, date: None };
        if past_damage(office.note_bounce(&bounce, &mut transaction, now))?.is_some() {
            office.store.commit(transaction)?;
        }
        Ok(())
    }
}

impl MailHandler {
    pub fn open(config: &Config, store: Store) -> Result<Self, Error> {
        config.use_templates()?;
        Ok(Self {
            address: config.address.clone(),
            policy: config.policy()?,
            keys: keyring(&config.data, false)?,
            data: config.data.clone(),
            archive: config.archive(),
            authentication_server: config.authentication_server(),
            backlog_until: 0,
            is_junk_unread: false,
            watchdog: None,
            store,
        })
    }

    pub fn desk(&self, now: u64) -> Context<'_> {
        Context { address: &self.address, keys: &self.keys, policy: &self.policy, now }
    }

    /// An error is the disk's, and nothing has been done. Any other trouble sets the mail aside.
    pub fn handle(&self, arrival: &Arrival, now: u64) -> Result<Mark, StoreError> {
        let received = Received::new(arrival);
        let failed_fetch = self.store.unfetched(&arrival.place)?;
        // An earlier judge's mail is none of a new one's business.
        let is_an_earlier_judges = arrival.mark.is_some() && self.is_backlog(arrival);
        let commit = |mut transaction: Transaction| {
            if let Some(bookmark) = &arrival.bookmark {
                transaction.bookmark(bookmark);
            }
            if arrival.unfetched.is_none() {
                transaction.handled(received.key());
                if let Some(docket) = &failed_fetch {
                    transaction.unshelve(docket);
                }
            }
            self.store.commit(transaction)
        };
        let pass_over_repeat = || {
            if arrival.mark.is_none() {
                mail::log_passed_over(&arrival.raw, "it was handled before");
            }
            if arrival.mark.is_none() || arrival.bookmark != self.store.bookmark()? || failed_fetch.is_some() {
                commit(Transaction::default())?;
            }
            Ok(arrival.mark.unwrap_or(Mark::Judged))
        };

        if let Some(why) = &arrival.unfetched {
            let transaction = if failed_fetch.is_some() || is_an_earlier_judges {
                Transaction::default()
            } else {
                let why = format!("it cannot be fetched, and is being tried again ({why})");
                self.set_aside_unread(arrival, &why, reason!("mail.unfetched"), now)?
            };
            commit(transaction)?;
            return Ok(Mark::Idle);
        }
        if is_an_earlier_judges || self.store.has_handled(received.key())? {
            return pass_over_repeat();
        }
        let handle_new_delivery = || {
            let mail = received.parse();
            if self.store.has_handled(received.identity(mail.as_ref()))? {
                return pass_over_repeat();
            }
            let (transaction, mark) = self.handle_new_mail(mail, &received, now)?;
            commit(transaction)?;
            Ok(mark)
        };
        self.guarded(&received, |transaction| commit(transaction).map(|()| Mark::Idle), handle_new_delivery, now)
    }

    /// For a mail that the store does not know. Gives what to commit, and how to mark the mail.
    fn handle_new_mail(
        &self,
        mail: Option<Incoming>,
        received: &Received,
        now: u64,
    ) -> Result<(Transaction, Mark), StoreError> {
        let arrival = received.arrival;
        let identity = received.identity(mail.as_ref());
        let is_replay = arrival.mark.is_some() && mail.as_ref().is_some_and(|mail| mail.from.is_some());
        if arrival.mark.is_none() {
            self.hold_if_restored(now)?;
        } else if is_replay && !self.store.is_restored()? {
            tracing::error!("the mailbox has judged mail that the database has forgotten, so that is an old copy");
            let mut warning = Transaction::default();
            warning.restored();
            self.store.commit(warning)?;
        }
        let kept = self.keep_if_busy(mail.as_ref(), arrival, now)?;
        let is_kept = kept.is_some();
        let mut transaction = match kept {
            Some(transaction) => transaction,
            None => self.judge_or_set_aside(mail, received, now)?,
        };
        let mark = if is_kept || transaction.writes_entries() { Mark::Judged } else { Mark::Idle };
        transaction.handled(identity);
        Ok((transaction, arrival.mark.unwrap_or(mark)))
    }

    /// Runs `handle` under the watchdog's eye. For a mail that has twice killed the judge, `commit` is given
    /// the transaction that sets it aside.
    pub(super) fn guarded<T>(
        &self,
        received: &Received,
        commit: impl FnOnce(Transaction) -> Result<T, StoreError>,
        handle: impl FnOnce() -> Result<T, StoreError>,
        now: u64,
    ) -> Result<T, StoreError> {
        let Some(watchdog) = &self.watchdog else { return handle() };
        if watchdog.is_a_killer(received.hash) {
            return commit(self.set_aside_unread(received.arrival, KILLER, reason!("mail.set_aside"), now)?);
        }
        watchdog.guard(received.hash, handle)
    }

    /// Whether a mail has a reply code of this judge's, by no more than its start. A bounce has one in its body.
    pub(super) fn has_good_code(&self, start: &[u8], now: u64) -> Result<bool, StoreError> {
        let mut texts = Incoming::threading_in(start);
        texts.extend(Bounce::read(start).map(|bounce| bounce.text));
        let from = Incoming::parse(mail::head(start), None).from;
        let tokens = few(texts.iter().flat_map(|text| Token::find_in(text)).collect());
        let passes = few(texts.iter().flat_map(|text| Pass::find_in(text)).collect());
        self.desk(now).has_good_code(from.as_ref(), &tokens, &passes, &self.store)
    }

    fn is_backlog(&self, arrival: &Arrival) -> bool {
        arrival.arrived.is_some_and(|arrived| arrived < self.backlog_until)
    }

    /// A mail that was set aside. Gives the trouble, if it is still there.
    pub fn judge_again(&self, raw: Vec<u8>, now: u64) -> Result<Result<Transaction, String>, StoreError> {
        let arrival = Arrival { raw, ..Arrival::default() };
        let received = Received::new(&arrival);
        Ok(self.judge(received.parse(), &received, now)?.map_err(|(_, why)| why))
    }

    pub(super) fn judge_or_set_aside(
        &self,
        mail: Option<Incoming>,
        received: &Received,
        now: u64,
    ) -> Result<Transaction, StoreError> {
        match self.judge(mail, received, now)? {
            Ok(transaction) => Ok(transaction),
            Err((post, why)) => self.set_aside(received.arrival, post, &why, reason!("mail.set_aside"), now),
        }
    }

    /// Stores a decision that no mail caused.
    pub fn carry_out(&self, mut decision: Effects, now: u64) -> Result<(), StoreError> {
        let mut transaction = Transaction::default();
        self.enact(&mut decision, None, &mut transaction, now)?;
        self.store.commit(transaction)
    }

    fn judge(
        &self,
        mail: Option<Incoming>,
        received: &Received,
        now: u64,
    ) -> Result<Result<Transaction, Trouble>, StoreError> {
        let arrival = received.arrival;
        let Some(mail) = mail else { return Ok(Err((None, "it could not be parsed".to_owned()))) };
        let why_unanswered =
            if mail.from.is_some() { "it is the judge's own" } else { &mail.why_unanswered }.to_owned();
        let post = self.post(mail, received)?.map(Box::new);
        let mut transaction = Transaction::default();
        let attempt = catch_unwind(AssertUnwindSafe(|| match &post {
            Some(post) => self.answer(post, arrival.mark, &mut transaction, now),
            None if let Some(bounce) = Bounce::read(&arrival.raw) => {
                mail::log_passed_over(&arrival.raw, "it is a bounce");
                self.note_bounce(&bounce, &mut transaction, now)
            }
            None => {
                mail::log_passed_over(&arrival.raw, &why_unanswered);
                Ok(())
            }
        }));
        match attempt {
            Ok(Err(damage @ StoreError::Damaged(_))) => Ok(Err((post, damage.to_string()))),
            Ok(outcome) => outcome.map(|()| Ok(transaction)),
            Err(_) => Ok(Err((post, BUG.to_owned()))),
        }
    }

    /// `None` for a robot's mail.
    fn post(&self, mail: Incoming, received: &Received) -> Result<Option<Mail>, StoreError> {
        let arrival = received.arrival;
        let Some(from) = mail.from.filter(|from| *from != self.address) else { return Ok(None) };
        let server = self.authentication_server.as_ref();
        // Nobody's clock is charged for a gap that may never have been.
        let gap = self.store.timeline()?.and_then(|line| line.doubt).filter(|doubt| doubt.grounds == Grounds::Gap);
        Ok(Some(Mail {
            name: mail.name,
            message_id: mail.message_id,
            hash: received.hash,
            tokens: few(mail.threading.iter().flat_map(|text| Token::find_in(text)).collect()),
            passes: few(mail.threading.iter().flat_map(|text| Pass::find_in(text)).collect()),
            is_forged: server.is_some_and(|server| mail::is_forged(&arrival.raw, server)),
            is_vouched_for: server.is_some_and(|server| mail::is_vouched_for(&arrival.raw, server, &from)),
            is_copied: mail::is_copied(&arrival.raw, [&self.address, &from]),
            is_backlog: self.is_backlog(arrival),
            is_replay: arrival.mark.is_some(),
            is_from_a_list: mail.is_from_a_list,
            arrived: gap.map(|gap| gap.sure).into_iter().chain(arrival.arrived).min(),
            offset: mail::offset(&arrival.raw),
            texts: if arrival.is_oversized { Err(mail::too_large()) } else { mail.texts },
            unread_file: mail.unread_file,
            from,
        }))
    }

    fn answer(
        &self,
        post: &Mail,
        mark: Option<Mark>,
        transaction: &mut Transaction,
        now: u64,
    ) -> Result<(), StoreError> {
        let decision = self.desk(now).decide(post, &self.store)?;
        let mut decision = if mark == Some(Mark::Idle) { decision.kept_idle() } else { decision };
        let answers = self.enact(&mut decision, Some(post), transaction, now)?;
        match decision.passed_over.filter(|_| answers.is_empty()) {
            Some(why) => tracing::info!(from = %post.from, "passed over a mail: {why}"),
            None => tracing::info!(from = %post.from, game = %games_in(&decision), %answers, "judged a mail"),
        }
        Ok(())
    }

    fn note_bounce(&self, bounce: &Bounce, transaction: &mut Transaction, now: u64) -> Result<(), StoreError> {
        let tokens = few(Token::find_in(&bounce.text).collect());
        let written = bounce.our_trouble.as_ref().map(|_| bounce.date.unwrap_or(now).min(now));
        let mut decision = self.desk(now).bounced(&tokens, written, &self.store)?;
        let answers = self.enact(&mut decision, None, transaction, now)?;
        let games = games_in(&decision);
        tracing::info!(game = %games, %answers, "a mail has come back");
        let what = match (games.is_empty(), tokens.is_empty()) {
            (false, _) => format!(
                "a letter of game {games} has come back, and will be written again; `galloper status --games` says whose"
            ),
            (true, true) => "a mail has come back with no reply code, so nobody's clock is stopped for it".to_owned(),
            (true, false) => return Ok(()),
        };
        if let Some(cause) = &bounce.our_trouble {
            self.store.warn(format!("{what} ({})", blot(cause, false)), now)?;
        }
        Ok(())
    }

    /// Only its headers are looked at.
    fn set_aside_unread(
        &self,
        arrival: &Arrival,
        why: &str,
        apology: Reason,
        now: u64,
    ) -> Result<Transaction, StoreError> {
        let head = Arrival { raw: mail::head(&arrival.raw).to_vec(), mark: arrival.mark, ..Arrival::default() };
        let head = Received::new(&head);
        let post = match head.parse() {
            Some(mail) => self.post(mail, &head)?,
            None => None,
        };
        self.set_aside(arrival, post.map(Box::new), why, apology, now)
    }

    fn set_aside(
        &self,
        arrival: &Arrival,
        mut post: Option<Box<Mail>>,
        why: &str,
        apology: Reason,
        now: u64,
    ) -> Result<Transaction, StoreError> {
        let mut transaction = Transaction::default();
        if let Some(post) = &mut post {
            post.tokens = Vec::new();
            post.texts = Err(apology);
            match self.answer(post, arrival.mark, &mut transaction, now) {
                // What is known of the writer may be the very thing that is damaged.
                Err(StoreError::Damaged(_)) => transaction = Transaction::default(),
                outcome => outcome?,
            }
        }
        let from = post.as_ref().map(|post| &post.from);
        let id = transaction.refer_to_operator(arrival, from, why, now)?;
        tracing::error!(%id, from = %from.map_or("nobody", Address::as_str), "set a mail aside: {why}");
        Ok(transaction)
    }
}

pub(super) fn few<T: PartialEq>(mut found: Vec<T>) -> Vec<T> {
    found.dedup();
    if found.len() > MOST_TOKENS {
        found.drain(MOST_TOKENS / 2..found.len() - MOST_TOKENS / 2);
    }
    found
}

fn games_in(decision: &Effects) -> String {
    decision.games.iter().map(|touched| touched.game.id().as_str()).collect::<Vec<_>>().join(",")
}

impl Storage for Store {
    type Error = StoreError;

    fn game(&self, id: &GameId) -> Result<Option<Game>, StoreError> {
        self.game(id)
    }

    fn record(&self, id: &GameId) -> Result<Option<String>, StoreError> {
        self.record(id)
    }

    fn seeks(&self) -> Result<Vec<crate::judge::OpenChallenge>, StoreError> {
        self.seeks()
    }

    fn mentions(&self, address: &Address) -> Result<crate::judge::Mentions, StoreError> {
        self.mentions(address)
    }

    fn games_of(&self, address: &Address) -> Result<Vec<(GameId, bool)>, StoreError> {
        self.games_of(address)
    }

    fn correspondent(&self, address: &Address) -> Result<Correspondent, StoreError> {
        self.correspondent(address)
    }

    fn card(&self, address: &Address) -> Result<PlayerRatings, StoreError> {
        self.card(address)
    }

    fn cards(&self) -> Result<BTreeMap<String, PlayerRatings>, StoreError> {
        self.cards()
    }

    fn tournament(&self, id: &GameId) -> Result<Option<Tournament>, StoreError> {
        self.tournament(id)
    }

    fn tournaments(&self) -> Result<Vec<Tournament>, StoreError> {
        self.tournaments()
    }

    fn secret(&self) -> Result<Digest, StoreError> {
        self.secret(entropy()?)
    }

    fn entropy(&self) -> Result<Digest, StoreError> {
        Ok(entropy()?)
    }
}
