//! Empties the outbox. A server's trouble holds the whole queue; one recipient's holds only his own mail.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Backoff, Error};
use crate::mail::{Carrier, Delivery, MailError};
use crate::notation::Address;
use crate::store::Store;

/// How long a mail that is always deferred is tried, as mail servers themselves do.
const PERSISTENCE: u64 = 5 * 24 * 60 * 60;

pub struct Courier {
    store: Store,
    carrier: Box<dyn Carrier>,
    whole_queue: Option<Hold>,
    /// His later mail waits too, so that reports reach him in order.
    recipients: HashMap<Address, Hold>,
}

struct Hold {
    until: Instant,
    backoff: Backoff,
    why: String,
}

impl Hold {
    fn after(earlier: Option<Self>, why: String) -> Self {
        let mut backoff = earlier.map_or(Backoff::default(), |hold| hold.backoff);
        let pause = backoff.next();
        tracing::warn!("{why}; trying again in {} s", pause.as_secs());
        Self { until: Instant::now() + pause, backoff, why }
    }
}

impl Courier {
    pub fn new(store: Store, carrier: Box<dyn Carrier>) -> Self {
        Self { store, carrier, whole_queue: None, recipients: HashMap::new() }
    }

    /// A server that is merely down is no reason not to judge: the replies will keep.
    pub fn check_login(&mut self) -> Result<(), MailError> {
        match self.carrier.connect() {
            Err(MailError::Unreachable(why)) => self.whole_queue = Some(Hold::after(None, why)),
            outcome => outcome?,
        }
        Ok(())
    }

    pub fn send_what_is_due(&mut self, now: u64, stop: &AtomicBool) -> Result<(), Error> {
        let start = Instant::now();
        if self.whole_queue.as_ref().is_some_and(|hold| hold.until > start) {
            return Ok(());
        }
        let earlier = self.whole_queue.take();
        for parcel in self.store.outbox().take_while(|_| !stop.load(Ordering::Relaxed)) {
            let parcel = parcel?;
            if self.recipients.get(&parcel.to).is_some_and(|hold| hold.until > start) {
                continue;
            }
            let held = self.recipients.remove(&parcel.to);
            match self.carrier.send(parcel.serial, &parcel.to, &parcel.raw) {
                Ok(Delivery::Sent) => self.store.sent(&parcel)?,
                Ok(Delivery::Deferred(answer)) if now < parcel.written + PERSISTENCE => {
                    let why = format!("mail to {} was not taken ({answer})", parcel.to);
                    self.recipients.insert(parcel.to, Hold::after(held, why));
                }
                Ok(Delivery::Deferred(answer) | Delivery::Refused(answer)) => {
                    tracing::error!("mail to {} cannot be delivered ({answer})", parcel.to);
                    self.store.undeliverable(&parcel)?;
                }
                Err(error) => {
                    self.whole_queue = Some(Hold::after(earlier, error.to_string()));
                    break;
                }
            }
        }
        Ok(())
    }

    /// How long until there is something to try again.
    pub fn next_attempt(&self) -> Duration {
        let next = self.whole_queue.as_ref().or_else(|| self.recipients.values().min_by_key(|hold| hold.until));
        next.map_or(Duration::MAX, |hold| hold.until.saturating_duration_since(Instant::now()))
    }

    /// For a single run, which fails if any mail is still owed.
    pub fn finish(&self) -> Result<(), Error> {
        let Some(hold) = self.whole_queue.iter().chain(self.recipients.values()).next() else { return Ok(()) };
        Err(Error::Operator(format!("{}; mail kept for the next run: {}", hold.why, self.store.outbox().count())))
    }
}
