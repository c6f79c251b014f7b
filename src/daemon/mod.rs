//! The loop that joins mailbox, judge, store and outbox. The only place with a clock or entropy.

mod config;
mod control;
mod courier;
mod home;
mod office;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub use config::Config;
pub use control::export;

use self::config::Post;
use self::courier::Courier;
use self::office::Office;
use crate::dice::Digest;
use crate::mail::{self, Carrier, FirstRun, ImapInbox, Inbox, MailError, Maildir, SmtpCarrier};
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

pub struct Daemon {
    office: Office,
    inbox: Box<dyn Inbox>,
    courier: Courier,
    stop: Arc<AtomicBool>,
}

impl Daemon {
    /// Setting `stop` ends [`Daemon::run`] once the mail in hand is dealt with.
    pub fn open(config: &Config, stop: Arc<AtomicBool>) -> Result<Self, Error> {
        // Before anything is made on disk, so that a missing password leaves no trace.
        let post = config.post()?;
        let (store, key) = home::open(&config.data)?;
        let first_run = FirstRun(store.first_run(now())?);
        let (inbox, carrier): (Box<dyn Inbox>, Box<dyn Carrier>) = match post {
            Post::Maildir { inbox, outbox } => {
                (Box::new(Maildir::open(&inbox, first_run)?), Box::new(Maildir::open(&outbox, first_run)?))
            }
            Post::Servers { imap, folder, smtp } => (
                Box::new(ImapInbox::new(imap, folder, store.bookmark()?.as_deref(), first_run, stop.clone())),
                Box::new(SmtpCarrier::new(smtp, config.address.clone())),
            ),
        };
        let courier = Courier::new(store.clone(), carrier);
        Ok(Self { office: Office { address: config.address.clone(), store, key }, inbox, courier, stop })
    }

    pub fn store(&self) -> &Store {
        &self.office.store
    }

    /// Answers `export` for as long as the guard lives.
    pub fn listen(&self, config: &Config) -> Result<impl Drop + use<>, Error> {
        control::listen(&config.data, self.office.store.clone())
    }

    /// Handles what is waiting and sends what is owed.
    pub fn once(&mut self) -> Result<(), Error> {
        self.courier.check_login()?;
        while self.round()? {}
        self.courier.finish()
    }

    /// Until stopped. A login that fails at the start is an error; later trouble is waited out.
    pub fn run(&mut self) -> Result<(), Error> {
        self.courier.check_login()?;
        tracing::info!("judging mail to {} with the key {}", self.office.address, self.office.key.public());
        let mut has_worked = false;
        let mut backoff = Backoff::default();
        while !self.is_stopping() {
            let outcome = self.round().and_then(|has_more| {
                has_worked = true;
                Ok(if has_more { Ok(()) } else { self.inbox.wait(self.courier.next_attempt(), &self.stop) }?)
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

    /// Says whether more mail may be waiting. What is owed is sent even if the mailbox is down.
    fn round(&mut self) -> Result<bool, Error> {
        let has_more = self.read_some();
        self.courier.send_what_is_due(now(), &self.stop)?;
        has_more
    }

    fn read_some(&mut self) -> Result<bool, Error> {
        for _ in 0..MAILS_IN_A_ROUND {
            if self.is_stopping() {
                return Ok(false);
            }
            let Some(arrival) = self.inbox.next()? else { return Ok(false) };
            self.office.handle(&arrival, now())?;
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
