//! One mail, from its bytes to one transaction.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Clerk, Config, Error, entropy, keyring};
use crate::dice::Digest;
use crate::judge::{Cabinet, Card, Correspondent, Decision, Desk, Game, Pass, Policy, Post, Token, Tournament};
use crate::mail::{self, Arrival, Incoming, LARGEST_MAIL, Mark};
use crate::notation::{Address, GameId};
use crate::reason::reason;
use crate::record::Keyring;
use crate::store::{Parcel, Store, StoreError, Transaction};

/// A long thread names many mails; the newest and the first are enough.
const MOST_TOKENS: usize = 8;
const BUG: &str = "the judge has a bug; please report it";

/// With one mail alone: the mail, if it is a person's, and what is wrong.
type Trouble = (Option<Box<Post>>, String);

/// The two ways in which the store knows a mail.
#[derive(Clone, Copy)]
struct Names {
    identity: Digest,
    /// A later galloper may read the same bytes differently, and must still know them.
    bytes: Digest,
}

impl Names {
    fn of(mail: Option<&Incoming>, arrival: &Arrival) -> Self {
        Self {
            identity: mail.map_or_else(|| Digest::of(&arrival.raw), |mail| mail.identity),
            bytes: Digest::of_text(format_args!("{} {:?}", Digest::of(&arrival.raw), arrival.name)),
        }
    }
}

pub struct Office {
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
}

/// The loop and the operator take turns.
#[derive(Clone)]
pub struct SharedOffice(pub Arc<Mutex<Office>>);

impl SharedOffice {
    /// An office keeps nothing outside the store, so a panic leaves it sound.
    pub fn enter(&self) -> MutexGuard<'_, Office> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clerk for SharedOffice {
    fn handle(&mut self, arrival: &Arrival, now: u64) -> Result<Mark, StoreError> {
        self.enter().handle(arrival, now)
    }

    fn is_anothers(&mut self, arrival: &Arrival) -> Result<bool, StoreError> {
        let office = self.enter();
        Ok(arrival.mark.is_some() && !office.knows(Names::of(parse(arrival).as_ref(), arrival))?)
    }

    fn tend(&mut self, now: u64) -> Result<Duration, Error> {
        let mut office = self.enter();
        // All that was there has been read, so what else comes in that first second is new.
        office.backlog_until = office.store.first_run(now)?;
        Ok(office.tend(now)?)
    }

    fn take_back(&mut self, parcel: &Parcel, now: u64) -> Result<(), StoreError> {
        let (office, mut transaction) = (self.enter(), Transaction::default());
        office.note_bounce(&parcel.headers(), &mut transaction, now)?;
        office.store.commit(transaction)
    }

    fn make_amends(&mut self, parcel: &Parcel, now: u64) -> Result<(), StoreError> {
        self.enter().make_amends(parcel, now)
    }
}

impl Office {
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
            store,
        })
    }

    pub fn desk(&self, now: u64) -> Desk<'_> {
        Desk { address: &self.address, keys: &self.keys, policy: &self.policy, now }
    }

    /// An error is the disk's, and nothing has been done. Any other trouble sets the mail aside.
    pub fn handle(&self, arrival: &Arrival, now: u64) -> Result<Mark, StoreError> {
        let mail = parse(arrival);
        let names @ Names { identity, bytes } = Names::of(mail.as_ref(), arrival);
        let (mut transaction, was_judged) = (Transaction::default(), arrival.mark.is_some());
        let mut mark = arrival.mark.unwrap_or(Mark::Judged);
        // An earlier judge's mail is none of a new one's business.
        let is_an_earlier_judges = was_judged && self.is_backlog(arrival);
        if !is_an_earlier_judges && !self.knows(names)? {
            let is_replay = was_judged && mail.as_ref().is_some_and(|mail| mail.from.is_some());
            if !was_judged {
                self.hold_if_restored(now)?;
            } else if is_replay && !self.store.is_restored()? {
                tracing::error!("the mailbox has judged mail that the database has forgotten, so that is an old copy");
                let mut warning = Transaction::default();
                warning.restored();
                self.store.commit(warning)?;
            }
            let kept = self.keep_if_busy(mail.as_ref(), arrival, now)?;
            let is_kept = kept.is_some();
            transaction = kept.map_or_else(|| self.judge_or_set_aside(mail, arrival, now), Ok)?;
            if !was_judged && !is_kept && !transaction.writes_entries() {
                mark = Mark::Idle;
            }
            transaction.handled(identity);
        } else if was_judged && arrival.bookmark == self.store.bookmark()? {
            return Ok(mark);
        } else if !was_judged {
            tracing::info!("passed over a mail that was handled before");
        }
        transaction.handled(bytes);
        if let Some(bookmark) = &arrival.bookmark {
            transaction.bookmark(bookmark);
        }
        self.store.commit(transaction).map(|()| mark)
    }

    fn knows(&self, Names { identity, bytes }: Names) -> Result<bool, StoreError> {
        Ok(self.store.has_handled(identity)? || self.store.has_handled(bytes)?)
    }

    fn is_backlog(&self, arrival: &Arrival) -> bool {
        arrival.arrived.is_some_and(|arrived| arrived < self.backlog_until)
    }

    /// A mail that was set aside. Gives the trouble, if it is still there.
    pub fn judge_again(&self, raw: Vec<u8>, now: u64) -> Result<Result<Transaction, String>, StoreError> {
        let arrival = Arrival { raw, ..Arrival::default() };
        Ok(self.judge(parse(&arrival), &arrival, now)?.map_err(|(_, why)| why))
    }

    pub(super) fn judge_or_set_aside(
        &self,
        mail: Option<Incoming>,
        arrival: &Arrival,
        now: u64,
    ) -> Result<Transaction, StoreError> {
        self.judge(mail, arrival, now)?.or_else(|(post, why)| self.set_aside(arrival, post, &why, now))
    }

    /// Stores a decision that no mail caused.
    pub fn carry_out(&self, mut decision: Decision, now: u64) -> Result<(), StoreError> {
        let mut transaction = Transaction::default();
        self.enact(&mut decision, None, &mut transaction, now)?;
        self.store.commit(transaction)
    }

    fn judge(
        &self,
        mail: Option<Incoming>,
        arrival: &Arrival,
        now: u64,
    ) -> Result<Result<Transaction, Trouble>, StoreError> {
        let Some(mail) = mail else { return Ok(Err((None, "it could not be parsed".to_owned()))) };
        let (post, mut transaction) = (self.post(mail, arrival).map(Box::new), Transaction::default());
        let attempt = catch_unwind(AssertUnwindSafe(|| match &post {
            Some(post) => self.answer(post, arrival.mark, &mut transaction, now),
            None if let Some(returned) = mail::returned_text(&arrival.raw) => {
                self.note_bounce(&returned, &mut transaction, now)
            }
            None => {
                tracing::info!("passed over an automatic mail");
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
    fn post(&self, mail: Incoming, arrival: &Arrival) -> Option<Post> {
        let too_large = reason!("mail.too_large", megabytes = LARGEST_MAIL >> 20);
        let (from, server) = (mail.from.filter(|from| *from != self.address)?, self.authentication_server.as_ref());
        Some(Post {
            name: mail.name,
            message_id: mail.message_id,
            hash: Digest::of(&arrival.raw),
            tokens: few(mail.threading.iter().flat_map(|text| Token::find_in(text)).collect()),
            passes: few(mail.threading.iter().flat_map(|text| Pass::find_in(text)).collect()),
            is_forged: server.is_some_and(|server| mail::is_forged(&arrival.raw, server)),
            is_vouched_for: server.is_some_and(|server| mail::is_vouched_for(&arrival.raw, server, &from)),
            is_copied: mail::is_copied(&arrival.raw, [&self.address, &from]),
            is_backlog: self.is_backlog(arrival),
            is_replay: arrival.mark.is_some(),
            arrived: arrival.arrived,
            offset: mail::offset(&arrival.raw),
            texts: if arrival.is_oversized { Err(too_large) } else { mail.texts },
            from,
        })
    }

    fn answer(
        &self,
        post: &Post,
        mark: Option<Mark>,
        transaction: &mut Transaction,
        now: u64,
    ) -> Result<(), StoreError> {
        let decision = self.desk(now).decide(post, &self.store)?;
        let mut decision = if mark == Some(Mark::Idle) { decision.kept_idle() } else { decision };
        let answers = self.enact(&mut decision, Some(post), transaction, now)?;
        tracing::info!(from = %post.from, game = %games_in(&decision), %answers, "judged a mail");
        Ok(())
    }

    fn note_bounce(&self, returned: &str, transaction: &mut Transaction, now: u64) -> Result<(), StoreError> {
        let mut decision = self.desk(now).bounced(&few(Token::find_in(returned).collect()), &self.store)?;
        let answers = self.enact(&mut decision, None, transaction, now)?;
        tracing::info!(game = %games_in(&decision), %answers, "a mail has come back");
        Ok(())
    }

    fn set_aside(
        &self,
        arrival: &Arrival,
        mut post: Option<Box<Post>>,
        why: &str,
        now: u64,
    ) -> Result<Transaction, StoreError> {
        let mut transaction = Transaction::default();
        if let Some(post) = &mut post {
            (post.tokens, post.texts) = (Vec::new(), Err(reason!("mail.set_aside")));
            match self.answer(post, arrival.mark, &mut transaction, now) {
                // What is known of the writer may be the very thing that is damaged.
                Err(StoreError::Damaged(_)) => transaction = Transaction::default(),
                outcome => outcome?,
            }
        }
        let id = transaction.refer_to_operator(&arrival.raw, post.as_ref().map(|post| &post.from), why, now)?;
        tracing::error!(%id, "set a mail aside: {why}");
        Ok(transaction)
    }
}

pub(super) fn parse(arrival: &Arrival) -> Option<Incoming> {
    catch_unwind(|| Incoming::parse(&arrival.raw, arrival.name.as_deref())).ok()
}

pub(super) fn few<T: PartialEq>(mut found: Vec<T>) -> Vec<T> {
    found.dedup();
    if found.len() > MOST_TOKENS {
        found.drain(MOST_TOKENS / 2..found.len() - MOST_TOKENS / 2);
    }
    found
}

fn games_in(decision: &Decision) -> String {
    decision.games.iter().map(|touched| touched.game.id().as_str()).collect::<Vec<_>>().join(",")
}

impl Cabinet for Store {
    type Error = StoreError;

    fn game(&self, id: &GameId) -> Result<Option<Game>, StoreError> {
        self.game(id)
    }

    fn record(&self, id: &GameId) -> Result<Option<String>, StoreError> {
        self.record(id)
    }

    fn seeks(&self) -> Result<Vec<crate::judge::Posting>, StoreError> {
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

    fn card(&self, address: &Address) -> Result<Card, StoreError> {
        self.card(address)
    }

    fn cards(&self) -> Result<BTreeMap<String, Card>, StoreError> {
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
