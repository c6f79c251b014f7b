//! What the loop hands each mail to.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Error;
use crate::mail::{Arrival, Mark};
use crate::store::{Parcel, StoreError};

/// What the loop is run for: a judge, or a player's second.
pub trait Clerk: Send {
    /// Stores all that a mail does, or on an error nothing.
    fn handle(&mut self, arrival: &Arrival, now: u64) -> Result<Mark, StoreError>;

    /// Whether a judge has marked this mail, and it was not this one.
    fn is_anothers(&mut self, _arrival: &Arrival) -> Result<bool, StoreError> {
        Ok(false)
    }

    /// Does what has fallen due. It is called only when no mail is waiting, so nobody is late for the
    /// judge's slowness. Says how soon to call again.
    fn tend(&mut self, now: u64) -> Result<Duration, Error>;

    /// One of its mails was held up through no fault of the reader's, and is about to leave the queue.
    fn make_amends(&mut self, _parcel: &Parcel, _now: u64) -> Result<(), StoreError> {
        Ok(())
    }

    /// The server has refused one of its mails for good.
    fn take_back(&mut self, _parcel: &Parcel, _now: u64) -> Result<(), StoreError> {
        Ok(())
    }
}

/// The mailbox and the outbox take turns with it.
pub struct SharedClerk(pub Mutex<Box<dyn Clerk>>);

pub type Turn<'a> = MutexGuard<'a, Box<dyn Clerk>>;

impl SharedClerk {
    pub fn enter(&self) -> Turn<'_> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
