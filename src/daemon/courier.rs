//! Empties the outbox. A server's trouble holds the whole queue; one recipient's holds only his own mail.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::pace::{MINUTE, Pace};
use super::{Backoff, Error, SharedClerk, Turn, now};
use crate::judge::PROMPTLY;
use crate::mail::{Bell, Carrier, Delivery, MailError};
use crate::notation::{Address, text};
use crate::store::{Parcel, Store, StoreError, Way};

/// How long a mail that is always deferred is tried, as mail servers themselves do.
const PERSISTENCE: u64 = 5 * 24 * 60 * 60;

pub struct Courier {
    store: Store,
    carrier: Box<dyn Carrier>,
    pace: Pace,
    whole_queue: Option<Hold>,
    /// Of the mail that can wait, when that has had its share of the day's quota.
    casual: Option<Hold>,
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
        let (pause, why) = (backoff.next(), text::one_line(&why));
        tracing::warn!("{why}; trying again in {} s", pause.as_secs());
        Self { until: Instant::now() + pause, backoff, why }
    }

    fn for_quota(seconds: u64, why: String) -> Self {
        tracing::info!("{why}; going on in {seconds} s");
        Self { until: Instant::now() + Duration::from_secs(seconds), backoff: Backoff::default(), why }
    }
}

/// By its enhanced status code (RFC 3463): his address, his domain or his mailbox.
fn is_the_readers_doing(answer: &str) -> bool {
    answer
        .split_whitespace()
        .any(|word| ["4.1.1", "4.1.2", "4.2.", "5.2.1", "5.2.2"].iter().any(|code| word.starts_with(code)))
}

impl Courier {
    pub fn new(store: Store, carrier: Box<dyn Carrier>, pace: Pace) -> Self {
        Self { store, carrier, pace, whole_queue: None, casual: None, recipients: HashMap::new() }
    }

    /// A server that is merely down is no reason not to judge: the replies will keep.
    pub fn check_login(&mut self) -> Result<(), Error> {
        let outcome = self.carrier.connect();
        self.store.note_contact(Way::Out, outcome.as_ref().err().map(ToString::to_string), now())?;
        match outcome {
            Err(MailError::Unreachable(why)) => self.whole_queue = Some(Hold::after(None, why)),
            outcome => outcome?,
        }
        Ok(())
    }

    /// The operator has acted, and may have mended whatever was wrong.
    pub fn try_afresh(&mut self) {
        self.whole_queue = None;
        self.recipients.clear();
    }

    /// Only mail with a serial `below` this. Gives the mails whose readers turn out not to exist.
    pub fn send_what_is_due(&mut self, below: u64, bell: &Bell, clerk: &SharedClerk) -> Result<Vec<Parcel>, Error> {
        let (start, mut returned, mut balkers) = (Instant::now(), Vec::new(), Vec::new());
        if self.whole_queue.as_ref().is_some_and(|hold| hold.until > start) {
            return Ok(returned);
        }
        let earlier = self.whole_queue.take();
        self.casual.take_if(|hold| hold.until <= start);
        for parcel in self.store.outbox().take_while(|_| !bell.is_stopping()) {
            let (parcel, now) = (parcel?, now());
            if parcel.serial >= below {
                break;
            }
            if self.recipients.get(&parcel.to).is_some_and(|hold| hold.until > start) {
                continue;
            }
            if let Some(seconds) = self.pace.casual_pause(now).filter(|_| parcel.can_wait) {
                let why = "invitations and answers to mail with no reply code have had their half of `mails_a_day`";
                self.casual.get_or_insert_with(|| Hold::for_quota(seconds, why.to_owned()));
                // Or a flood would keep newcomers waiting for ever.
                if now >= parcel.written + PERSISTENCE
                    && let Some(_turn) = self.turn_for(&parcel, clerk)?
                {
                    self.store.undeliverable(&parcel, why, now)?;
                }
                continue;
            }
            if let Some((seconds, key)) = self.pace.pause(now) {
                let why = format!("as much mail has been sent as `{key}` allows");
                self.whole_queue = Some(Hold::for_quota(seconds, why));
                break;
            }
            let held = self.recipients.remove(&parcel.to);
            let delivery = self.carrier.send(parcel.serial, &parcel.to, &parcel.raw);
            // The usual case need not wait for the mail that is being judged.
            let mut turn = match delivery {
                Ok(Delivery::Sent) if now < parcel.written + PROMPTLY => None,
                Err(_) => None,
                _ => match self.turn_for(&parcel, clerk)? {
                    None if !matches!(delivery, Ok(Delivery::Sent)) => continue,
                    turn => turn,
                },
            };
            match &delivery {
                Ok(Delivery::Deferred(answer)) if is_the_readers_doing(answer) => {
                    self.store.note_balking(&parcel.to, true)?
                }
                Ok(Delivery::Deferred(_)) if now < parcel.written + PERSISTENCE => {}
                Ok(_) if self.store.is_balking(&parcel.to)? => balkers.push(parcel.to.clone()),
                Ok(_) if now >= parcel.written + PROMPTLY => {
                    turn.iter_mut().try_for_each(|clerk| clerk.make_amends(&parcel, now))?
                }
                _ => {}
            }
            match delivery {
                Ok(Delivery::Sent) => {
                    self.pace.note(parcel.serial, parcel.can_wait, now)?;
                    self.store.note_contact(Way::Out, None, now)?;
                    self.store.sent(&parcel)?;
                }
                Ok(Delivery::Deferred(answer)) if now < parcel.written + PERSISTENCE => {
                    let hold = Hold::after(held, format!("mail to {} was not taken ({answer})", parcel.to));
                    self.store.note_contact(Way::Out, Some(hold.why.clone()), now)?;
                    self.recipients.insert(parcel.to, hold);
                }
                Ok(Delivery::Deferred(answer) | Delivery::Refused(answer)) => {
                    let answer = text::one_line(&answer);
                    tracing::error!("mail to {} cannot be delivered ({answer})", parcel.to);
                    self.store.undeliverable(&parcel, &answer, now)?;
                    returned.push(parcel);
                }
                Err(error) => {
                    self.whole_queue = Some(Hold::after(earlier, error.to_string()));
                    break;
                }
            }
        }
        for address in balkers.iter().filter(|address| !self.recipients.contains_key(address)) {
            self.store.note_balking(address, false)?;
        }
        if let Some(hold) = self.whole_queue.as_ref().or(self.casual.as_ref()) {
            self.store.note_contact(Way::Out, Some(hold.why.clone()), now())?;
        }
        Ok(returned)
    }

    /// Keeps the clerk from its mail, unless the parcel is no longer owed: its reader has just been forgotten,
    /// and nothing more must be noted of him.
    fn turn_for<'c>(&self, parcel: &Parcel, clerk: &'c SharedClerk) -> Result<Option<Turn<'c>>, StoreError> {
        let turn = clerk.enter();
        Ok(self.store.is_owed(parcel)?.then_some(turn))
    }

    /// How long until there is something to try again.
    pub fn next_attempt(&self) -> Duration {
        let soonest = || self.recipients.values().chain(&self.casual).min_by_key(|hold| hold.until);
        let next = self.whole_queue.as_ref().or_else(soonest);
        next.map_or(Duration::MAX, |hold| hold.until.saturating_duration_since(Instant::now()))
    }

    /// Whether the queue waits only for the minute's quota, which even a single run should sit out.
    pub fn is_catching_its_breath(&self) -> bool {
        self.whole_queue.as_ref().is_some_and(|hold| hold.backoff.0 == 0) && self.next_attempt().as_secs() <= MINUTE
    }

    /// For a single run, which fails if any mail is still owed.
    pub fn finish(&self) -> Result<(), Error> {
        let Some(hold) = self.whole_queue.iter().chain(self.recipients.values()).chain(&self.casual).next() else {
            return Ok(());
        };
        Err(Error::Operator(format!("{}; mail kept for the next run: {}", hold.why, self.store.outbox().count())))
    }
}
