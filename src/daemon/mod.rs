//! The loop that joins mailbox, judge, store and outbox. The only clock and entropy that a game sees.

mod backup;
mod chores;
mod clerk;
mod config;
mod control;
mod courier;
mod deputy;
mod doctor;
mod envelope;
mod errand;
mod footing;
mod home;
mod honours;
mod keys;
mod office;
mod owner;
mod pace;
mod rewrite;
mod service;
mod status;
mod study;
mod templates;
#[cfg(test)]
mod tests;

use std::panic::resume_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

pub use backup::{Backup, restore};
pub use config::Config;
pub use control::run_errand;
pub use doctor::{Finding, examine};
pub use errand::{Act, Errand};
pub use footing::Allowances;
pub use keys::{has_key, keyring};
pub use owner::Handover;
pub use service::serve;

#[cfg(feature = "bench")]
pub use self::{home::open as open_store, office::Office};

use self::clerk::{Clerk, SharedClerk, Turn};
use self::config::Post;
use self::control::Listening;
use self::courier::Courier;
use self::deputy::{Deputy, SentMail};
use self::footing::Claim;
use self::office::SharedOffice;
use self::pace::Pace;
use self::study::Study;
pub use self::templates::use_templates;
use crate::dice::Digest;
use crate::mail::{Bell, Carrier, ImapInbox, Inbox, MailError, Maildir, SmtpCarrier, Tenure};
use crate::report;
use crate::second::Second;
use crate::store::{Parcel, Store, StoreError, Way};

/// Replies go out after at most this many mails, so that a full mailbox does not hold them back.
const MAILS_IN_A_ROUND: usize = 25;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Mail(#[from] MailError),
    #[error(transparent)]
    Store(#[from] StoreError),
    /// Begins with the file, line and column.
    #[error("{0}")]
    Config(String),
    /// Something for the operator to mend; the text says what.
    #[error("{0}")]
    Operator(String),
    /// The operator has asked for something that the judge will not do.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Output(std::io::Error),
}

pub struct Daemon {
    clerk: SharedClerk,
    store: Store,
    inbox: Box<dyn Inbox>,
    courier: Courier,
    bell: Bell,
    /// A judge's socket for the operator's errands.
    listening: Option<Listening>,
    /// A judge's built-in opponent.
    study: Option<Study>,
    /// A judge's hold on the mailbox.
    claim: Option<Claim>,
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
        let store = opened.map_or_else(|| home::open(&config.data), Ok)?;
        let mut office = office::Office::open(config, store.clone())?;
        footing::require_keys(&store, &office.keys, allowances)?;
        office.backlog_until = footing::settle_identity(&store, &office.keys, now())?;
        let first_run = store.first_run(now())?;
        tracing::info!("judging mail to {} with the key {}", config.address, office.keys.current.public());
        if office.policy.operator.is_empty() {
            tracing::warn!("{}", report::say("operator.unnamed", ()));
        }
        let office = SharedOffice(Arc::new(Mutex::new(office)));
        let mut daemon = Self::new(Box::new(office.clone()), store.clone(), config, Tenure::Owner { first_run }, stop)?;
        daemon.claim = Some(Claim::new(&store, allowances)?);
        let no_thread = |error| Error::Operator(format!("no thread can be started for the built-in opponent: {error}"));
        daemon.study = Some(Study::open(office.clone()).map_err(no_thread)?);
        daemon.listening = Some(control::listen(&config.data, store, office, daemon.bell.clone())?);
        Ok(daemon)
    }

    pub fn second(config: &Config, stop: Arc<AtomicBool>) -> Result<Self, Error> {
        let (post, duty) = (config.post()?, config.duty()?);
        let store = home::open(&config.data)?;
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
        let tenure = Tenure::Guest { first_run: store.first_run(now())? };
        Self::new(Box::new(deputy), store, config, tenure, stop)
    }

    fn new(
        clerk: Box<dyn Clerk>,
        store: Store,
        config: &Config,
        tenure: Tenure,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let (bell, bookmark) = (Bell::new(stop), store.bookmark()?);
        let post = config.post()?;
        let inbox = open_inbox(&post, tenure, bookmark.as_deref(), &bell)?;
        let carrier: Box<dyn Carrier> = match post {
            Post::Maildir { outbox, .. } => Box::new(Maildir::open(&outbox, tenure)?),
            Post::Servers { smtp, .. } => Box::new(SmtpCarrier::new(smtp, config.address.clone())),
        };
        let courier = Courier::new(store.clone(), carrier, Pace::new(config.quota(), store.clone())?);
        let clerk = SharedClerk(Mutex::new(clerk));
        Ok(Self {
            clerk,
            courier,
            store,
            inbox,
            bell,
            listening: None,
            study: None,
            claim: None,
            has_caught_up: false,
            is_behind: false,
        })
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Handles what is waiting and sends what is owed.
    pub fn once(&mut self) -> Result<(), Error> {
        self.courier.check_login()?;
        loop {
            while self.round()?.is_none() || self.awaits_a_thought() {}
            if self.bell.is_stopping() || !self.courier.is_catching_its_breath() {
                return self.courier.finish();
            }
            self.bell.sleep(self.courier.next_attempt());
        }
    }

    /// Until stopped. A login that fails at the start is an error; later trouble is waited out.
    pub fn run(&mut self) -> Result<(), Error> {
        self.run_until_rewrite(None)?;
        tracing::info!("stopped");
        Ok(())
    }

    /// It also returns if the database needs rewriting, once `earliest` has come.
    fn run_until_rewrite(&mut self, earliest: Option<Instant>) -> Result<(), Error> {
        self.courier.check_login()?;
        let mut has_worked = false;
        let mut backoff = Backoff::default();
        let mut must_rewrite = false;
        while !self.bell.is_stopping() && !must_rewrite {
            let outcome = self.round().and_then(|rest| {
                has_worked = true;
                must_rewrite = earliest.is_some_and(|time| time <= Instant::now()) && self.store.needs_rewriting()?;
                let rest = rest.filter(|_| !must_rewrite);
                let rest = rest.filter(|_| !self.awaits_a_thought()).map(|rest| rest.min(self.courier.next_attempt()));
                Ok(rest.map_or(Ok(()), |rest| self.inbox.wait(rest, &self.bell))?)
            });
            match outcome {
                Ok(()) => backoff = Backoff::default(),
                Err(Error::Mail(_)) if self.bell.is_stopping() => {}
                Err(Error::Mail(error)) if has_worked || matches!(error, MailError::Unreachable(_)) => {
                    backoff.wait_out(&error, &self.bell);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn awaits_a_thought(&mut self) -> bool {
        !self.bell.is_stopping() && self.study.as_mut().is_some_and(Study::wait)
    }

    /// Says how long it may rest, unless there is more to do. What is owed is sent even if the mailbox is down.
    fn round(&mut self) -> Result<Option<Duration>, Error> {
        if self.bell.answer() {
            self.courier.try_afresh();
        }
        let (read, has_sent) = match self.claim.as_mut().map_or(Ok(()), |it| it.renew(&self.store, &mut *self.inbox)) {
            Ok(()) => self.read_while_sending()?,
            Err(error) => (Err(error), true),
        };
        self.has_caught_up |= matches!(read, Ok(false));
        // Before the chores, so that a game which it ends is filed.
        if let Some(study) = self.study.as_mut().filter(|_| !matches!(read, Err(Error::Store(_)))) {
            study.attend(now())?;
        }
        let rest = match read {
            Ok(true) => Ok(None),
            Ok(false) if self.bell.is_stopping() => return Ok(Some(Duration::ZERO)),
            Ok(false) => self.clerk.enter().tend(now()).map(Some),
            Err(error) => Err(error),
        };
        // Before the letters, so that nobody is told what a restore could undo.
        let rest = rest.and_then(|rest| footing::send_memos(&self.store, &mut *self.inbox).map(|()| rest));
        if let Err(Error::Store(_) | Error::Operator(_)) = rest {
            return rest;
        }
        let trouble = rest.as_ref().err().filter(|_| !self.bell.is_stopping());
        self.store.note_contact(Way::In, trouble.map(ToString::to_string), now())?;
        self.is_behind = has_sent && matches!(rest, Ok(None));
        if self.is_behind {
            return rest;
        }
        let returned = self.courier.send_what_is_due(u64::MAX, &self.bell, &self.clerk)?;
        self.take_back(&returned)?;
        Ok(rest?.filter(|_| returned.is_empty()))
    }

    /// Gives the outcome of the reading, and whether the last round's answers have had their turn.
    fn read_while_sending(&mut self) -> Result<(Result<bool, Error>, bool), Error> {
        let Self { clerk, store, inbox, courier, bell, is_behind, has_caught_up, .. } = self;
        let (clerk, bell) = (&*clerk, &*bell);
        if !std::mem::take(is_behind) {
            return Ok((read_some(&mut **inbox, clerk, bell, *has_caught_up), true));
        }
        // This round's answers wait, for a mail is marked before it is answered.
        let below = store.next_serial()?;
        let (read, sent) = thread::scope(|scope| {
            let sending = thread::Builder::new().spawn_scoped(scope, || courier.send_what_is_due(below, bell, clerk));
            let read = read_some(&mut **inbox, clerk, bell, *has_caught_up);
            (read, sending.ok().map(|sending| sending.join().unwrap_or_else(|panic| resume_unwind(panic))))
        });
        match (read, sent) {
            // When the store fails one of them, it tells the other only that something has failed.
            (_, Some(Err(cause @ Error::Store(StoreError::Full(_))))) | (Err(cause @ Error::Store(_)), _) => Err(cause),
            (read, Some(returned)) => self.take_back(&returned?).map(|()| (read, true)),
            (read, None) => Ok((read, false)),
        }
    }

    fn take_back(&self, returned: &[Parcel]) -> Result<(), Error> {
        Ok(returned.iter().try_for_each(|parcel| self.clerk.enter().take_back(parcel, now()))?)
    }
}

fn open_inbox(post: &Post, tenure: Tenure, bookmark: Option<&str>, bell: &Bell) -> Result<Box<dyn Inbox>, Error> {
    Ok(match (post, tenure) {
        (Post::Maildir { inbox, .. }, Tenure::Owner { .. }) => {
            Box::new(Maildir::open(inbox, tenure)?.alone()?.from(bookmark))
        }
        (Post::Maildir { inbox, .. }, Tenure::Guest { .. }) => Box::new(Maildir::open(inbox, tenure)?.from(bookmark)),
        (Post::Servers { imap, folder, .. }, _) => {
            Box::new(ImapInbox::new(imap.clone(), folder.clone(), bookmark, tenure, bell.clone()))
        }
    })
}

/// Says whether more may be waiting.
fn read_some(inbox: &mut dyn Inbox, clerk: &SharedClerk, bell: &Bell, has_caught_up: bool) -> Result<bool, Error> {
    for _ in 0..MAILS_IN_A_ROUND {
        if bell.is_stopping() {
            return Ok(false);
        }
        let Some(arrival) = inbox.next()? else { return Ok(false) };
        if has_caught_up && clerk.enter().is_anothers(&arrival)? {
            return Err(footing::second_judge());
        }
        let mark = clerk.enter().handle(&arrival, now())?;
        inbox.done(mark)?;
    }
    Ok(true)
}

/// Pauses that double, from a second to five minutes.
#[derive(Clone, Copy, Default)]
struct Backoff(u32);

impl Backoff {
    fn next(&mut self) -> Duration {
        self.0 = (self.0 * 2).clamp(1, 300);
        Duration::from_secs(self.0.into())
    }

    fn wait_out(&mut self, error: &MailError, bell: &Bell) {
        let pause = self.next();
        tracing::warn!("{error}; trying again in {} s", pause.as_secs());
        bell.sleep(pause);
    }
}

/// Seconds since 1970.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs())
}

/// 32 bytes from the operating system.
pub fn entropy() -> std::io::Result<Digest> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(format!("no random numbers: {error}")))?;
    Ok(Digest(bytes))
}
