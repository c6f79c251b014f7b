//! The loop of a judge or a second: read some mail, do what is due, send what is owed, and wait.

use std::panic::resume_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::admin::socket;
use super::backoff::Backoff;
use super::bot_thread::Study;
use super::config::file::Config;
use super::config::servers::Post;
use super::data::keys::keyring;
use super::data::{folder, keys};
use super::error::Error;
use super::handler::state::{self, SharedOffice};
use super::handler::watchdog::Watchdog;
use super::judge_upkeep::Duties;
use super::open_inbox::open_inbox;
use super::roles::role::SharedClerk;
use super::roles::second::{Deputy, SentMail};
use super::sending::rate_limit::Pace;
use super::sending::sender::Courier;
use super::startup::checks::Allowances;
use super::startup::mailbox_claim::{self, Claim};
use super::startup::{checks, upgrade};
use super::system::now;
use super::timekeeper::{Clocks, SystemClocks, Timekeeper};
use crate::mail::{Bell, Carrier, Inbox, MailError, Maildir, SmtpCarrier, Tenure};
use crate::report;
use crate::second::Second;
use crate::store::{Parcel, Store, StoreError, Trouble, Way, erasure, handled, judge_identity, outbox, server_status};

/// Replies go out after at most this many mails, so that a full mailbox does not hold them back.
const MAILS_IN_A_ROUND: usize = 25;

pub struct Daemon {
    clerk: SharedClerk,
    store: Store,
    inbox: Box<dyn Inbox>,
    courier: Courier,
    pub(super) time: Timekeeper,
    bell: Bell,
    /// A judge's own.
    duties: Option<Duties>,
    /// After an upgrade: a second view of the inbox, from its first mail.
    old_mail: Option<Box<dyn Inbox>>,
    /// Whether it has once had no mail waiting. After that, a mark that it did not make is a second judge's.
    has_caught_up: bool,
    /// Whether the last round left mail waiting, and its answers to be sent during this one.
    is_behind: bool,
}

impl Daemon {
    /// `opened` is the database, if it is open already. Setting `stop` ends the run once the mail in hand is dealt with.
    pub fn judge(
        config: &Config,
        opened: Option<Store>,
        stop: Arc<AtomicBool>,
        allowances: Allowances,
    ) -> Result<Self, Error> {
        // The key comes before the database, so that a database with no key has always lost one.
        keyring(&config.data, allowances.overrides && keys::is_lost(&config.data))?;
        let store = match opened {
            Some(store) => store,
            None => folder::open(&config.data)?,
        };
        let mut office = state::MailHandler::open(config, store.clone())?;
        checks::require_keys(&store, &office.keys, allowances)?;
        office.watchdog = Some(Watchdog::start(&folder::database(&config.data)).map_err(StoreError::from)?);
        tracing::info!("judging mail to {} with the key {}", config.address, office.keys.current.public());
        if office.policy.operator.is_empty() {
            tracing::warn!("{}", report::say("operator.unnamed", ()));
        }
        let bell = Bell::new(stop);
        let (inbox, courier) = open_post(config, &store, Tenure::Owner { first_run: 0 }, &bell)?;
        let mut daemon = Self::of_office(office, inbox, courier, Arc::new(SystemClocks::default()), bell, allowances)?;
        if handled::has_unlearnt_identities(&store)? {
            daemon.old_mail = Some(open_inbox(&config.post()?, Tenure::Guest { first_run: 0 }, None, &daemon.bell)?);
        }
        Ok(daemon)
    }

    // RENAME with_handler
    pub(super) fn of_office(
        mut office: state::MailHandler,
        inbox: Box<dyn Inbox>,
        courier: Courier,
        clocks: Arc<dyn Clocks>,
        bell: Bell,
        allowances: Allowances,
    ) -> Result<Self, Error> {
        let store = office.store.clone();
        let data = office.data.clone();
        let first_run = checks::settle_identity(&store, &office.keys, clocks.system())?;
        let time = Timekeeper::new(clocks, &store, first_run)?;
        // Until it has read the mailbox, even the mail of that first second may be older than it is.
        office.backlog_until = time.line.began
            + u64::from(judge_identity::claim(&store)?.is_none() && handled::bookmark(&store)?.is_none());
        let office = SharedOffice(Arc::new(Mutex::new(office)));
        let claim = Claim::new(&store, allowances)?;
        let no_thread = |error| Error::Operator(format!("no thread can be started for the built-in opponent: {error}"));
        let study = Study::open(office.clone()).map_err(no_thread)?;
        let listening = socket::listen(&data, store.clone(), office.clone(), bell.clone())?;
        let duties = Some(Duties::new(office.clone(), claim, study, listening));
        let clerk = SharedClerk(Mutex::new(Box::new(office)));
        Ok(Self {
            clerk,
            store,
            inbox,
            courier,
            time,
            bell,
            duties,
            old_mail: None,
            has_caught_up: false,
            is_behind: false,
        })
    }

    pub fn second(config: &Config, stop: Arc<AtomicBool>) -> Result<Self, Error> {
        let post = config.post()?;
        let duty = config.duty()?;
        let store = folder::open(&config.data)?;
        tracing::info!("watching the mail of {} for requests from {}", config.address, duty.judge);
        let deputy = Deputy {
            address: config.address.clone(),
            judge: duty.judge.clone(),
            key: duty.key,
            sent: match &post {
                Post::Servers { imap, .. } => SentMail::Folder(imap.clone(), duty.sent.get_ref().clone()),
                Post::Maildir { .. } => SentMail::Path(config.beside(duty.sent.get_ref())),
            },
            second: Second::new(&config.chains()),
            store: store.clone(),
            retries: Default::default(),
        };
        let bell = Bell::new(stop);
        let (inbox, courier) =
            open_post(config, &store, Tenure::Guest { first_run: judge_identity::first_run(&store, now())? }, &bell)?;
        let clerk = SharedClerk(Mutex::new(Box::new(deputy)));
        let time = Timekeeper::trusting(Arc::new(SystemClocks::default()));
        Ok(Self {
            clerk,
            store,
            inbox,
            courier,
            time,
            bell,
            duties: None,
            old_mail: None,
            has_caught_up: false,
            is_behind: false,
        })
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Handles what is waiting and sends what is owed.
    pub fn once(&mut self) -> Result<(), Error> {
        self.courier.check_login(self.time.now())?;
        loop {
            while self.round()?.is_none() || self.awaits_a_thought() {}
            if let Some(duties) = &mut self.duties {
                duties.look_for_trouble_at_once();
            }
            self.alert()?;
            if self.bell.is_stopping() || !self.courier.is_catching_its_breath() {
                return self.courier.finish();
            }
            self.bell.sleep(self.courier.next_attempt(self.time.now()));
        }
    }

    /// Until stopped. A login that fails at the start is an error; later trouble is waited out.
    pub fn run(&mut self) -> Result<(), Error> {
        self.run_until_rewrite(None)?;
        tracing::info!("stopped");
        Ok(())
    }

    /// It also returns if the database needs rewriting, once `earliest` has come.
    pub(super) fn run_until_rewrite(&mut self, earliest: Option<Instant>) -> Result<(), Error> {
        self.courier.check_login(self.time.now())?;
        let mut has_worked = false;
        let mut backoff = Backoff::default();
        let mut must_rewrite = false;
        while !self.bell.is_stopping() && !must_rewrite {
            let outcome = self.round().and_then(|rest| {
                has_worked = true;
                must_rewrite =
                    earliest.is_some_and(|time| time <= Instant::now()) && erasure::needs_compaction(&self.store)?;
                if let Some(rest) = rest
                    && !must_rewrite
                    && !self.awaits_a_thought()
                {
                    self.inbox.wait(rest.min(self.courier.next_attempt(self.time.now())), &self.bell)?;
                }
                Ok(())
            });
            match outcome {
                Ok(()) => backoff = Backoff::default(),
                Err(Error::Mail(_)) if self.bell.is_stopping() => {}
                Err(Error::Mail(error)) if has_worked || !error.is_fatal_at_start() => {
                    self.leave_the_mailbox(&error, backoff.next_after(&error))?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// For so many seconds. Mail is sent meanwhile.
    fn leave_the_mailbox(&mut self, error: &MailError, seconds: u64) -> Result<(), Error> {
        const LONGEST_NAP: Duration = Duration::from_secs(60);
        tracing::warn!("{error}; trying again in {seconds} s");
        let until = Instant::now() + Duration::from_secs(seconds);
        while !self.bell.is_stopping() && Instant::now() < until {
            let nap = self.courier.next_attempt(self.time.now()).min(LONGEST_NAP);
            self.bell.sleep(until.saturating_duration_since(Instant::now()).min(nap));
            self.answer_the_bell();
            if let Some(duties) = &self.duties {
                duties.keep_time_without_the_mailbox(&mut self.time, error)?;
            }
            self.send()?;
            self.alert()?;
        }
        Ok(())
    }

    fn awaits_a_thought(&mut self) -> bool {
        !self.bell.is_stopping() && self.duties.as_mut().is_some_and(|duties| duties.study.wait())
    }

    fn answer_the_bell(&mut self) {
        if self.bell.answer() {
            self.courier.try_afresh();
            if let Some(duties) = &mut self.duties {
                duties.refetch_at_once();
            }
        }
    }

    /// Says how long it may rest, unless there is more to do. What is owed is sent even if the mailbox is down.
    pub(super) fn round(&mut self) -> Result<Option<Duration>, Error> {
        self.answer_the_bell();
        let (read, has_sent) = match self.prepare_to_read() {
            Ok(()) => self.read_while_sending()?,
            Err(error) => (Err(error), true),
        };
        let read = read.and_then(|is_more| Ok(is_more || self.look_elsewhere()?));
        if let Err(error @ (Error::Store(_) | Error::Operator(_))) = read {
            return Err(error);
        }
        // Before the chores, so that a game which it ends is filed.
        if let Some(duties) = &mut self.duties {
            duties.study.attend(self.time.now())?;
        }
        let rest = match read {
            Ok(true) => Ok(None),
            Ok(false) if self.bell.is_stopping() => return Ok(Some(Duration::ZERO)),
            Ok(false) => self.clerk.enter().tend(self.time.now()).map(Some),
            Err(error) => Err(error),
        };
        // Before the letters, so that nobody is told what a restore could undo.
        let rest = rest.and_then(|rest| mailbox_claim::send_memos(&self.store, &mut *self.inbox).map(|()| rest));
        let trouble = match &rest {
            Err(Error::Mail(error)) => Some(Trouble::from(error)).filter(|_| !self.bell.is_stopping()),
            Err(_) => return rest,
            Ok(_) => None,
        };
        server_status::note(&self.store, Way::In, trouble, self.time.now())?;
        for alert in self.inbox.alerts() {
            server_status::warn(&self.store, alert, self.time.now())?;
        }
        self.is_behind = has_sent && matches!(rest, Ok(None));
        if self.is_behind {
            return rest;
        }
        let has_written_more = self.send()?;
        self.alert()?;
        Ok(rest?.filter(|_| !has_written_more))
    }

    fn prepare_to_read(&mut self) -> Result<(), Error> {
        if let Some(duties) = &mut self.duties {
            duties.before_reading(&mut *self.inbox, &mut self.time)?;
        }
        if let Some(old_mail) = &mut self.old_mail {
            upgrade::learn_identities(&self.store, &mut **old_mail, &self.bell)?;
            self.old_mail = None;
        }
        Ok(())
    }

    /// Once the inbox has been read through. Says whether more mail is now waiting.
    fn look_elsewhere(&mut self) -> Result<bool, Error> {
        if self.bell.is_stopping() {
            return Ok(false);
        }
        self.has_caught_up = true;
        let is_more = match &self.duties {
            Some(duties) => duties.rescue_junk(&mut *self.inbox, self.time.now())?,
            None => false,
        };
        if let Some(bookmark) = self.inbox.bookmark() {
            handled::note_bookmark(&self.store, &bookmark)?;
        }
        Ok(is_more)
    }

    /// Says whether there is more to send at once.
    fn send(&mut self) -> Result<bool, Error> {
        let below = outbox::next_serial(&self.store)?;
        let returned = self.courier.send_what_is_due(below, &self.bell, &self.clerk, &|| self.time.now())?;
        self.take_back(&returned)?;
        let is_more = self.courier.has_more() || outbox::has_mail_from(&self.store, below)?;
        Ok(is_more && !self.bell.is_stopping() && !self.courier.is_held())
    }

    fn alert(&mut self) -> Result<(), Error> {
        if !self.courier.is_held()
            && !self.bell.is_stopping()
            && let Some(duties) = &mut self.duties
            && duties.look_for_trouble(self.time.now())?
        {
            self.send()?;
        }
        Ok(())
    }

    /// Gives the outcome of the reading, and whether the last round's answers have had their turn.
    fn read_while_sending(&mut self) -> Result<(Result<bool, Error>, bool), Error> {
        let Self { clerk, store, inbox, courier, bell, time, is_behind, has_caught_up, .. } = self;
        let clerk = &*clerk;
        let bell = &*bell;
        let time = &*time;
        let mut read = || read_some(&mut **inbox, clerk, bell, time, *has_caught_up);
        if !std::mem::take(is_behind) {
            return Ok((read(), true));
        }
        // This round's answers wait, for a mail is marked before it is answered.
        let below = outbox::next_serial(&store)?;
        let (read, sent) = thread::scope(|scope| {
            let send = || courier.send_what_is_due(below, bell, clerk, &|| time.now());
            let sending = thread::Builder::new().spawn_scoped(scope, send);
            (read(), sending.ok().map(|sending| sending.join().unwrap_or_else(|panic| resume_unwind(panic))))
        });
        match (read, sent) {
            // When the store fails one of them, it tells the other only that something has failed.
            (_, Some(Err(cause @ Error::Store(StoreError::Full(_))))) | (Err(cause @ Error::Store(_)), _) => Err(cause),
            (read, Some(returned)) => self.take_back(&returned?).map(|()| (read, true)),
            (read, None) => Ok((read, false)),
        }
    }

    fn take_back(&self, returned: &[Parcel]) -> Result<(), Error> {
        for parcel in returned {
            self.clerk.enter().take_back(parcel, self.time.now())?;
        }
        Ok(())
    }
}

fn open_post(config: &Config, store: &Store, tenure: Tenure, bell: &Bell) -> Result<(Box<dyn Inbox>, Courier), Error> {
    let post = config.post()?;
    let inbox = open_inbox(&post, tenure, handled::bookmark(store)?.as_deref(), bell)?;
    let carrier: Box<dyn Carrier> = match post {
        Post::Maildir { outbox, .. } => Box::new(Maildir::open(&outbox, tenure)?),
        Post::Servers { smtp, helo, .. } => Box::new(SmtpCarrier::new(smtp, config.address.clone(), helo)),
    };
    Ok((inbox, Courier::new(store.clone(), carrier, Pace::new(config.quota(), store.clone())?)))
}

/// Says whether more may be waiting.
fn read_some(
    inbox: &mut dyn Inbox,
    clerk: &SharedClerk,
    bell: &Bell,
    time: &Timekeeper,
    has_caught_up: bool,
) -> Result<bool, Error> {
    for _ in 0..MAILS_IN_A_ROUND {
        if bell.is_stopping() {
            return Ok(false);
        }
        let Some(arrival) = inbox.next()? else { return Ok(false) };
        if has_caught_up && clerk.enter().is_anothers(&arrival)? {
            return Err(mailbox_claim::second_judge());
        }
        let mark = clerk.enter().handle(&arrival, time.now())?;
        inbox.done(mark)?;
    }
    Ok(true)
}
