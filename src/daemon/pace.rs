//! Keeps the judge within its provider's quota, which a restart does not refill.

use std::collections::VecDeque;
use std::num::NonZeroU32;

use crate::store::{Store, StoreError};

/// A second over, for times are whole seconds.
pub const MINUTE: u64 = 61;
const DAY: u64 = 24 * 60 * 60 + 1;

/// The most mails in any such stretch of time.
#[derive(Clone, Copy, Default)]
pub struct Quota {
    pub a_minute: Option<NonZeroU32>,
    pub a_day: Option<NonZeroU32>,
}

pub struct Pace {
    quota: Quota,
    store: Store,
    /// When each mail of the last day went, oldest first.
    sent: VecDeque<u64>,
}

impl Pace {
    pub fn new(quota: Quota, store: Store) -> Result<Self, StoreError> {
        Ok(Self { quota, sent: store.sendings()?.into(), store })
    }

    /// If no mail may go now: for how many seconds, and which key says so.
    pub fn pause(&self, now: u64) -> Option<(u64, &'static str)> {
        let pause = |(most, period, key): (Option<NonZeroU32>, u64, _)| {
            let oldest = self.sent.get(self.sent.len().checked_sub(most?.get() as usize)?)?;
            // A clock that has been put back must not stop the mail for good.
            Some(((oldest + period).saturating_sub(now).min(period), key))
                .filter(|(seconds, _)| *seconds > 0 && *oldest <= now + period)
        };
        [(self.quota.a_minute, MINUTE, "mails_a_minute"), (self.quota.a_day, DAY, "mails_a_day")]
            .into_iter()
            .filter_map(pause)
            .max()
    }

    pub fn note(&mut self, serial: u64, now: u64) -> Result<(), StoreError> {
        if self.quota.a_minute.or(self.quota.a_day).is_none() {
            return Ok(());
        }
        let horizon = now.saturating_sub(DAY);
        self.sent.drain(..self.sent.partition_point(|time| *time < horizon));
        self.sent.push_back(now);
        self.store.note_sending(serial, now, horizon)
    }
}
