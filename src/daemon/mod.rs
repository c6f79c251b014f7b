//! The loop that joins mailbox, judge, store and outbox. The only place with a clock or entropy.

mod config;
mod control;
mod courier;
mod deputy;
mod home;
mod keys;
mod office;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub use config::Config;
pub use control::export;
pub use keys::keyring;

use self::config::Post;
use self::courier::Courier;
use self::deputy::{Deputy, SentMail};
use self::office::Office;
use crate::dice::Digest;
use crate::mail::{self, Arrival, Carrier, ImapInbox, Inbox, MailError, Maildir, SmtpCarrier, Tenure};
use crate::second::Second;
use crate::store::{Store, StoreError};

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
}

/// What the loop is run for: a judge, or a player's second.
trait Clerk {
    /// Stores all that a mail does, or on an error nothing.
    fn handle(&mut self, arrival: &Arrival, now: u64) -> Result<(), StoreError>;

    /// Does what has fallen due. It is called only when no mail is waiting, so nobody is late for the
    /// judge's slowness. Says how soon to call again.
    fn tend(&mut self, now: u64) -> Result<Duration, Error>;
}

pub struct Daemon {
    clerk: Box<dyn Clerk>,
    store: Store,
    inbox: Box<dyn Inbox>,
    courier: Courier,
    stop: Arc<AtomicBool>,
}

impl Daemon {
    /// Setting `stop` ends [`Daemon::run`] once the mail in hand is dealt with.
    pub fn judge(config: &Config, stop: Arc<AtomicBool>) -> Result<Self, Error> {
        // Before anything is made on disk, so that a missing password leaves no trace.
        let (post, days_for_a_link) = (config.post()?, config.days_for_a_link()?);
        let store = home::open(&config.data)?;
        let keys = keyring(&config.data, false)?;
        tracing::info!("judging mail to {} with the key {}", config.address, keys.current.public());
        let office = Office { address: config.address.clone(), store: store.clone(), keys, days_for_a_link };
        let tenure = Tenure::Owner { first_run: store.first_run(now())? };
        Self::new(Box::new(office), store, config, post, tenure, stop)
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
        Self::new(Box::new(deputy), store, config, post, tenure, stop)
    }

    fn new(
        clerk: Box<dyn Clerk>,
        store: Store,
        config: &Config,
        post: Post,
        tenure: Tenure,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let (inbox, carrier): (Box<dyn Inbox>, Box<dyn Carrier>) = match post {
            Post::Maildir { inbox, outbox } => {
                (Box::new(Maildir::open(&inbox, tenure)?), Box::new(Maildir::open(&outbox, tenure)?))
            }
            Post::Servers { imap, folder, smtp } => (
                Box::new(ImapInbox::new(imap, folder, store.bookmark()?.as_deref(), tenure, stop.clone())),
                Box::new(SmtpCarrier::new(smtp, config.address.clone())),
            ),
        };
        Ok(Self { clerk, courier: Courier::new(store.clone(), carrier), store, inbox, stop })
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Answers `export` for as long as the guard lives.
    pub fn listen(&self, config: &Config) -> Result<impl Drop + use<>, Error> {
        control::listen(&config.data, self.store.clone())
    }

    /// Handles what is waiting and sends what is owed.
    pub fn once(&mut self) -> Result<(), Error> {
        self.courier.check_login()?;
        while self.round()?.is_none() {}
        self.courier.finish()
    }

    /// Until stopped. A login that fails at the start is an error; later trouble is waited out.
    pub fn run(&mut self) -> Result<(), Error> {
        self.courier.check_login()?;
        let mut has_worked = false;
        let mut backoff = Backoff::default();
        while !self.is_stopping() {
            let outcome = self.round().and_then(|rest| {
                has_worked = true;
                let rest = rest.map(|rest| rest.min(self.courier.next_attempt()));
                Ok(rest.map_or(Ok(()), |rest| self.inbox.wait(rest, &self.stop))?)
            });
            match outcome {
                Ok(()) => backoff = Backoff::default(),
                Err(Error::Mail(_)) if self.is_stopping() => {}
                Err(Error::Mail(error)) if has_worked || matches!(error, MailError::Unreachable(_)) => {
                    let pause = backoff.next();
                    tracing::warn!("{error}; trying again in {} s", pause.as_secs());
                    mail::sleep(pause, &self.stop);
                }
                Err(error) => return Err(error),
            }
        }
        tracing::info!("stopped");
        Ok(())
    }

    /// Says how long it may rest, unless more mail is waiting. What is owed is sent even if the mailbox is down.
    fn round(&mut self) -> Result<Option<Duration>, Error> {
        let rest = self.read_some().and_then(|has_more| match has_more {
            true => Ok(None),
            false if self.is_stopping() => Ok(Some(Duration::ZERO)),
            false => self.clerk.tend(now()).map(Some),
        });
        self.courier.send_what_is_due(now(), &self.stop)?;
        rest
    }

    /// Says whether more may be waiting.
    fn read_some(&mut self) -> Result<bool, Error> {
        for _ in 0..MAILS_IN_A_ROUND {
            if self.is_stopping() {
                return Ok(false);
            }
            let Some(arrival) = self.inbox.next()? else { return Ok(false) };
            self.clerk.handle(&arrival, now())?;
            self.inbox.done()?;
        }
        Ok(true)
    }

    fn is_stopping(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

/// Pauses that double, from a second to five minutes.
#[derive(Clone, Copy, Default)]
struct Backoff(u32);

impl Backoff {
    fn next(&mut self) -> Duration {
        self.0 = (self.0 * 2).clamp(1, 300);
        Duration::from_secs(self.0.into())
    }
}

/// Seconds since 1970.
fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs())
}

/// 32 bytes from the operating system.
pub fn entropy() -> std::io::Result<Digest> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(format!("no random numbers: {error}")))?;
    Ok(Digest(bytes))
}
