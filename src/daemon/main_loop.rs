//! The loop of a judge or a second: read some mail, do what is due, send what is owed, and wait.

use std::panic::resume_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::admin::socket;
use super::backoff::Backoff;
use super::bot_thread::BotThread;
use super::clock_and_random::now;
use super::config::file::Config;
use super::config::servers::MailSettings;
use super::data::keys::keyring;
use super::data::{folder, keys};
use super::error::Error;
use super::handler::crash_loop_guard::Watchdog;
use super::handler::state::{self, SharedHandler};
use super::judge_upkeep::JudgeUpkeep;
use super::open_inbox::open_inbox;
use super::roles::role_trait::SharedRole;
use super::roles::second_adapter::{SecondRole, SentMail};
use super::sending::rate_limit::RateLimiter;
use super::sending::sender::Sender;
use super::startup::checks::StartOptions;
use super::startup::mailbox_claim::{self, MailboxClaim};
use super::startup::{checks, upgrade};
use super::timekeeper::{Clocks, SystemClocks, Timekeeper};
use crate::mail::{Access, Carrier, Inbox, MailError, Maildir, SmtpCarrier, Waker};
use crate::report;
use crate::second::Second;
use crate::store::{
    Direction, QueuedMail, ServerTrouble, Store, StoreError, erasure, handled_mail, judge_identity, outbox,
    server_status,
};
use crate::time::{Seconds, Timestamp};

/// Replies go out after at most this many mails, so that a full mailbox does not hold them back.
const MAILS_IN_A_ROUND: usize = 25;

pub struct Daemon {
    role: SharedRole,
    store: Store,
    inbox: Box<dyn Inbox>,
    sender: Sender,
    pub(super) time: Timekeeper,
    waker: Waker,
    /// A judge's own.
    upkeep: Option<JudgeUpkeep>,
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
        options: StartOptions,
    ) -> Result<Self, Error> {
        // The key comes before the database, so that a database with no key has always lost one.
        keyring(&config.data, options.overrides && keys::is_lost(&config.data))?;
        let store = match opened {
            Some(store) => store,
            None => folder::open(&config.data)?,
        };
        let mut handler = state::MailHandler::open(config, store.clone())?;
        checks::require_keys(&store, &handler.keys, options)?;
        handler.watchdog = Some(Watchdog::start(&folder::database(&config.data)).map_err(StoreError::from)?);
        tracing::info!("judging mail to {} with the key {}", config.address, handler.keys.current.public());
        if handler.policy.operator.is_empty() {
            tracing::warn!("{}", report::render("operator.unnamed", ()));
        }
        let waker = Waker::new(stop);
        let (inbox, sender) =
            open_inbox_and_sender(config, &store, Access::Owner { first_run: Timestamp::EPOCH }, &waker)?;
        let mut daemon = Self::with_handler(handler, inbox, sender, Arc::new(SystemClocks::default()), waker, options)?;
        if handled_mail::has_unlearnt_identities(&store)? {
            daemon.old_mail = Some(open_inbox(
                &config.mail_settings()?,
                Access::Guest { first_run: Timestamp::EPOCH },
                None,
                &daemon.waker,
            )?);
        }
        Ok(daemon)
    }

    pub(super) fn with_handler(
        mut handler: state::MailHandler,
        inbox: Box<dyn Inbox>,
        sender: Sender,
        clocks: Arc<dyn Clocks>,
        waker: Waker,
        options: StartOptions,
    ) -> Result<Self, Error> {
        let store = handler.store.clone();
        let data = handler.data.clone();
        let first_run = checks::ensure_identity(&store, &handler.keys, clocks.system())?;
        let time = Timekeeper::new(clocks, &store, first_run)?;
        // Until it has read the mailbox, even the mail of that first second may be older than it is.
        let has_never_read = judge_identity::claim(&store)?.is_none() && handled_mail::bookmark(&store)?.is_none();
        handler.backlog_until = if has_never_read { time.clock.began + Seconds(1) } else { time.clock.began };
        let handler = SharedHandler(Arc::new(Mutex::new(handler)));
        let claim = MailboxClaim::new(&store, options)?;
        let no_thread = |error| Error::Operator(format!("no thread can be started for the built-in opponent: {error}"));
        let bot = BotThread::open(handler.clone()).map_err(no_thread)?;
        let listening = socket::listen(&data, store.clone(), handler.clone(), waker.clone())?;
        let upkeep = Some(JudgeUpkeep::new(handler.clone(), claim, bot, listening));
        let role = SharedRole(Mutex::new(Box::new(handler)));
        Ok(Self {
            role,
            store,
            inbox,
            sender,
            time,
            waker,
            upkeep,
            old_mail: None,
            has_caught_up: false,
            is_behind: false,
        })
    }

    pub fn second(config: &Config, stop: Arc<AtomicBool>) -> Result<Self, Error> {
        let mail_settings = config.mail_settings()?;
        let second_section = config.second_section()?;
        let store = folder::open(&config.data)?;
        tracing::info!("watching the mail of {} for requests from {}", config.address, second_section.judge);
        let second = SecondRole {
            address: config.address.clone(),
            judge: second_section.judge.clone(),
            key: second_section.key,
            sent: match &mail_settings {
                MailSettings::Servers { imap, .. } => {
                    SentMail::Folder(imap.clone(), second_section.sent.get_ref().clone())
                }
                MailSettings::Maildir { .. } => SentMail::Path(config.beside(second_section.sent.get_ref())),
            },
            second: Second::new(&config.chains()),
            store: store.clone(),
            retries: Default::default(),
        };
        let waker = Waker::new(stop);
        let (inbox, sender) = open_inbox_and_sender(
            config,
            &store,
            Access::Guest { first_run: judge_identity::first_run(&store, now())? },
            &waker,
        )?;
        let role = SharedRole(Mutex::new(Box::new(second)));
        let time = Timekeeper::trusting(Arc::new(SystemClocks::default()));
        Ok(Self {
            role,
            store,
            inbox,
            sender,
            time,
            waker,
            upkeep: None,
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
        self.sender.check_login(self.time.now())?;
        loop {
            while self.round()?.is_none() || self.wait_for_bot() {}
            if let Some(upkeep) = &mut self.upkeep {
                upkeep.look_for_trouble_at_once();
            }
            self.alert()?;
            if self.waker.is_stopping() || !self.sender.waits_for_minute_quota() {
                return self.sender.finish();
            }
            self.waker.sleep(self.sender.next_attempt(self.time.now()));
        }
    }

    /// Until stopped. A login that fails at the start is an error; later trouble is waited out.
    pub fn run(&mut self) -> Result<(), Error> {
        self.run_until_compaction(None)?;
        tracing::info!("stopped");
        Ok(())
    }

    /// It also returns if the database needs compacting, once `earliest` has come.
    pub(super) fn run_until_compaction(&mut self, earliest: Option<Instant>) -> Result<(), Error> {
        self.sender.check_login(self.time.now())?;
        let mut has_worked = false;
        let mut backoff = Backoff::default();
        let mut must_compact = false;
        while !self.waker.is_stopping() && !must_compact {
            let outcome = self.round().and_then(|rest| {
                has_worked = true;
                must_compact =
                    earliest.is_some_and(|time| time <= Instant::now()) && erasure::needs_compaction(&self.store)?;
                if let Some(rest) = rest
                    && !must_compact
                    && !self.wait_for_bot()
                {
                    self.inbox.wait(rest.min(self.sender.next_attempt(self.time.now())), &self.waker)?;
                }
                Ok(())
            });
            match outcome {
                Ok(()) => backoff = Backoff::default(),
                Err(Error::Mail(_)) if self.waker.is_stopping() => {}
                Err(Error::Mail(error)) if has_worked || !error.is_fatal_at_start() => {
                    self.back_off_from_mailbox(&error, backoff.next_after(&error))?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// For so many seconds. Mail is sent meanwhile.
    fn back_off_from_mailbox(&mut self, error: &MailError, seconds: Seconds) -> Result<(), Error> {
        const LONGEST_NAP: Duration = Duration::from_secs(60);
        tracing::warn!("{error}; trying again in {seconds} s");
        let until = Instant::now() + Duration::from(seconds);
        while !self.waker.is_stopping() && Instant::now() < until {
            let nap = self.sender.next_attempt(self.time.now()).min(LONGEST_NAP);
            self.waker.sleep(until.saturating_duration_since(Instant::now()).min(nap));
            self.respond_to_wake_up();
            if let Some(upkeep) = &self.upkeep {
                upkeep.keep_time_without_the_mailbox(&mut self.time, error)?;
            }
            self.send()?;
            self.alert()?;
        }
        Ok(())
    }

    fn wait_for_bot(&mut self) -> bool {
        !self.waker.is_stopping() && self.upkeep.as_mut().is_some_and(|upkeep| upkeep.bot.wait())
    }

    fn respond_to_wake_up(&mut self) {
        if self.waker.take_wake_up() {
            self.sender.retry_now();
            if let Some(upkeep) = &mut self.upkeep {
                upkeep.refetch_at_once();
            }
        }
    }

    /// Says how long it may rest, unless there is more to do. What is owed is sent even if the mailbox is down.
    pub(super) fn round(&mut self) -> Result<Option<Duration>, Error> {
        self.respond_to_wake_up();
        let (read, has_sent) = match self.prepare_to_read() {
            Ok(()) => self.read_while_sending()?,
            Err(error) => (Err(error), true),
        };
        let read = read.and_then(|is_more| Ok(is_more || self.check_junk_and_bookmark()?));
        if let Err(error @ (Error::Store(_) | Error::Operator(_))) = read {
            return Err(error);
        }
        // Before what is due, so that a game which it ends is filed.
        if let Some(upkeep) = &mut self.upkeep {
            upkeep.bot.exchange_work(self.time.now())?;
        }
        let rest = match read {
            Ok(true) => Ok(None),
            Ok(false) if self.waker.is_stopping() => return Ok(Some(Duration::ZERO)),
            Ok(false) => self.role.lock().run_due(self.time.now()).map(Some),
            Err(error) => Err(error),
        };
        // Before the letters, so that nobody is told what a restore could undo.
        let rest = rest.and_then(|rest| mailbox_claim::send_memos(&self.store, &mut *self.inbox).map(|()| rest));
        let trouble = match &rest {
            Err(Error::Mail(error)) => Some(ServerTrouble::from(error)).filter(|_| !self.waker.is_stopping()),
            Err(_) => return rest,
            Ok(_) => None,
        };
        server_status::note(&self.store, Direction::In, trouble, self.time.now())?;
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
        if let Some(upkeep) = &mut self.upkeep {
            upkeep.before_reading(&mut *self.inbox, &mut self.time)?;
        }
        if let Some(old_mail) = &mut self.old_mail {
            upgrade::learn_identities(&self.store, &mut **old_mail, &self.waker)?;
            self.old_mail = None;
        }
        Ok(())
    }

    /// Once the inbox has been read through. Says whether more mail is now waiting.
    fn check_junk_and_bookmark(&mut self) -> Result<bool, Error> {
        if self.waker.is_stopping() {
            return Ok(false);
        }
        self.has_caught_up = true;
        let is_more = match &self.upkeep {
            Some(upkeep) => upkeep.rescue_junk(&mut *self.inbox, self.time.now())?,
            None => false,
        };
        if let Some(bookmark) = self.inbox.bookmark() {
            handled_mail::note_bookmark(&self.store, &bookmark)?;
        }
        Ok(is_more)
    }

    /// Says whether there is more to send at once.
    fn send(&mut self) -> Result<bool, Error> {
        let below = outbox::next_serial(&self.store)?;
        let returned = self.sender.send_what_is_due(below, &self.waker, &self.role, &|| self.time.now())?;
        self.note_undeliverable(&returned)?;
        let is_more = self.sender.has_more() || outbox::has_mail_from(&self.store, below)?;
        Ok(is_more && !self.waker.is_stopping() && !self.sender.is_held())
    }

    fn alert(&mut self) -> Result<(), Error> {
        if !self.sender.is_held()
            && !self.waker.is_stopping()
            && let Some(upkeep) = &mut self.upkeep
            && upkeep.look_for_trouble(self.time.now())?
        {
            self.send()?;
        }
        Ok(())
    }

    /// Gives the outcome of the reading, and whether the last round's answers have had their turn.
    fn read_while_sending(&mut self) -> Result<(Result<bool, Error>, bool), Error> {
        let Self { role, store, inbox, sender, waker, time, is_behind, has_caught_up, .. } = self;
        let role = &*role;
        let waker = &*waker;
        let time = &*time;
        let mut read = || read_some(&mut **inbox, role, waker, time, *has_caught_up);
        if !std::mem::take(is_behind) {
            return Ok((read(), true));
        }
        // This round's answers wait, for a mail is marked before it is answered.
        let below = outbox::next_serial(store)?;
        let (read, sent) = thread::scope(|scope| {
            let send = || sender.send_what_is_due(below, waker, role, &|| time.now());
            let sending = thread::Builder::new().spawn_scoped(scope, send);
            (read(), sending.ok().map(|sending| sending.join().unwrap_or_else(|panic| resume_unwind(panic))))
        });
        match (read, sent) {
            // When the store fails one of them, it tells the other only that something has failed.
            (_, Some(Err(cause @ Error::Store(StoreError::Full(_))))) | (Err(cause @ Error::Store(_)), _) => Err(cause),
            (read, Some(returned)) => self.note_undeliverable(&returned?).map(|()| (read, true)),
            (read, None) => Ok((read, false)),
        }
    }

    fn note_undeliverable(&self, returned: &[QueuedMail]) -> Result<(), Error> {
        for queued in returned {
            self.role.lock().note_undeliverable(queued, self.time.now())?;
        }
        Ok(())
    }
}

fn open_inbox_and_sender(
    config: &Config,
    store: &Store,
    access: Access,
    waker: &Waker,
) -> Result<(Box<dyn Inbox>, Sender), Error> {
    let mail_settings = config.mail_settings()?;
    let inbox = open_inbox(&mail_settings, access, handled_mail::bookmark(store)?.as_deref(), waker)?;
    let carrier: Box<dyn Carrier> = match mail_settings {
        MailSettings::Maildir { outbox, .. } => Box::new(Maildir::open(&outbox, access)?),
        MailSettings::Servers { smtp, helo, .. } => Box::new(SmtpCarrier::new(smtp, config.address.clone(), helo)),
    };
    Ok((inbox, Sender::new(store.clone(), carrier, RateLimiter::new(config.quota(), store.clone())?)))
}

/// Says whether more may be waiting.
fn read_some(
    inbox: &mut dyn Inbox,
    role: &SharedRole,
    waker: &Waker,
    time: &Timekeeper,
    has_caught_up: bool,
) -> Result<bool, Error> {
    for _ in 0..MAILS_IN_A_ROUND {
        if waker.is_stopping() {
            return Ok(false);
        }
        let Some(arrival) = inbox.next()? else { return Ok(false) };
        if has_caught_up && role.lock().is_from_another_judge(&arrival)? {
            return Err(mailbox_claim::second_judge());
        }
        let mark = role.lock().handle(&arrival, time.now())?;
        inbox.done(mark)?;
    }
    Ok(true)
}
