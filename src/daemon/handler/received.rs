//! A mail as it came from the mailbox, with its hashes, and the limit on how many of its reply codes are tried.

use std::panic::catch_unwind;

use crate::dice::Digest;
use crate::mail::{self, Arrival, Incoming};

/// A long thread names many mails; the newest and the first are enough.
const MOST_TOKENS: usize = 8;

/// A mail from the mailbox with the hash of its bytes, which is worked out only once.
pub struct Received<'a> {
    pub arrival: &'a Arrival,
    pub hash: Digest,
}

impl<'a> Received<'a> {
    pub fn new(arrival: &'a Arrival) -> Self {
        Self { arrival, hash: Digest::of(&arrival.raw) }
    }

    pub fn key(&self) -> Digest {
        mail::delivery_key(self.hash, self.arrival.name.as_deref())
    }

    /// `None` if the reader panics.
    pub fn parse(&self) -> Option<Incoming> {
        catch_unwind(|| Incoming::parse(&self.arrival.raw, Some(self.key()))).ok()
    }

    /// `mail` is what it was parsed as.
    pub fn identity(&self, mail: Option<&Incoming>) -> Digest {
        mail.map_or_else(|| self.key(), |mail| mail.identity)
    }
}

pub fn first_and_last_few<T: PartialEq>(mut found: Vec<T>) -> Vec<T> {
    found.dedup();
    if found.len() > MOST_TOKENS {
        found.drain(MOST_TOKENS / 2..found.len() - MOST_TOKENS / 2);
    }
    found
}
