//! What the main loop hands each mail to.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::daemon::error::Error;
use crate::judge::Delay;
use crate::mail::{Arrival, Mark};
use crate::store::{QueuedMail, StoreError};
use crate::time::Timestamp;

/// What the loop is run for: a judge, or a player's second.
pub trait Role: Send {
    /// Stores all that a mail does, or on an error nothing.
    fn handle(&mut self, arrival: &Arrival, now: Timestamp) -> Result<Mark, StoreError>;

    /// Whether a judge has marked this mail, and it was not this one.
    fn is_from_another_judge(&mut self, _arrival: &Arrival) -> Result<bool, StoreError> {
        Ok(false)
    }

    /// Does what has fallen due. It is called only when no mail is waiting, so nobody is late for the
    /// judge's slowness. Says how soon to call again.
    fn run_due(&mut self, now: Timestamp) -> Result<Duration, Error>;

    /// One of its mails has been held up through no fault of the reader's. Gives what it must say if it goes now.
    fn delay(&mut self, _queued: &QueuedMail, _now: Timestamp) -> Result<Option<Delay>, StoreError> {
        Ok(None)
    }

    /// Such a mail is about to leave the queue.
    fn excuse_lateness(&mut self, _queued: &QueuedMail, _now: Timestamp) -> Result<(), StoreError> {
        Ok(())
    }

    /// Whether somebody could lose a game for want of this mail, so that it must never be given up.
    fn is_needed(&mut self, _queued: &QueuedMail) -> Result<bool, StoreError> {
        Ok(false)
    }

    /// One of its mails has gone without these files.
    fn files_left_out(&mut self, _queued: &QueuedMail, _files: Vec<String>, _now: Timestamp) -> Result<(), StoreError> {
        Ok(())
    }

    /// One of its mails has been given up.
    fn note_undeliverable(&mut self, _queued: &QueuedMail, _now: Timestamp) -> Result<(), StoreError> {
        Ok(())
    }
}

/// The mailbox and the outbox take turns with it.
pub struct SharedRole(pub Mutex<Box<dyn Role>>);

pub type RoleGuard<'a> = MutexGuard<'a, Box<dyn Role>>;

impl SharedRole {
    pub fn lock(&self) -> RoleGuard<'_> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
