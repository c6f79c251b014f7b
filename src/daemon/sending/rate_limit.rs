//! Keeps the judge within its provider's quota, which a restart does not refill.

use std::collections::VecDeque;
use std::num::NonZeroU32;

use crate::store::{Store, StoreError, send_log};
use crate::time::{DAY, MINUTE, Seconds, Timestamp};

/// Each is a second over, for times are whole seconds.
pub const MINUTE_WINDOW: Seconds = Seconds(MINUTE.0 + 1);
const DAY_WINDOW: Seconds = Seconds(DAY.0 + 1);
/// A quota so small that half of it is less is not worth dividing.
const LEAST_SHARE: u32 = 10;

/// The most mails in any such stretch of time.
#[derive(Clone, Copy, Default)]
pub struct Quota {
    pub a_minute: Option<NonZeroU32>,
    pub a_day: Option<NonZeroU32>,
}

pub struct RateLimiter {
    quota: Quota,
    store: Store,
    /// When each mail of the last day went, oldest first.
    sent: VecDeque<Timestamp>,
    /// The same, of those that could have waited.
    low_priority: VecDeque<Timestamp>,
}

impl RateLimiter {
    pub fn new(quota: Quota, store: Store) -> Result<Self, StoreError> {
        let sendings = send_log::list(&store)?;
        let low_priority = sendings.iter().filter(|(_, can_wait)| *can_wait).map(|(time, _)| *time).collect();
        Ok(Self { quota, sent: sendings.iter().map(|(time, _)| *time).collect(), low_priority, store })
    }

    /// If no mail may go now: for how many seconds, and which key says so.
    pub fn pause(&self, now: Timestamp) -> Option<(Seconds, &'static str)> {
        [(self.quota.a_minute, MINUTE_WINDOW, "mails_a_minute"), (self.quota.a_day, DAY_WINDOW, "mails_a_day")]
            .into_iter()
            .filter_map(|(most, period, key)| Some((pause(&self.sent, most?.get(), period, now)?, key)))
            .max()
    }

    /// The same for mail that can wait. Anybody can cause that, so it must leave room for the games.
    pub fn low_priority_pause(&self, now: Timestamp) -> Option<Seconds> {
        pause(&self.low_priority, (self.quota.a_day?.get() / 2).max(LEAST_SHARE), DAY_WINDOW, now)
    }

    pub fn note(&mut self, serial: u64, can_wait: bool, now: Timestamp) -> Result<(), StoreError> {
        if self.quota.a_minute.or(self.quota.a_day).is_none() {
            return Ok(());
        }
        let horizon = now - DAY_WINDOW;
        let add_to = |times: &mut VecDeque<Timestamp>| {
            times.drain(..times.partition_point(|time| *time < horizon));
            times.push_back(now);
        };
        add_to(&mut self.sent);
        if can_wait {
            add_to(&mut self.low_priority);
        }
        send_log::add(&self.store, serial, can_wait, now, horizon)
    }
}

fn pause(sent: &VecDeque<Timestamp>, most: u32, period: Seconds, now: Timestamp) -> Option<Seconds> {
    let oldest = *sent.get(sent.len().checked_sub(most as usize)?)?;
    // A clock that has been put back must not stop the mail for good.
    Some((oldest + period).since(now).min(period)).filter(|seconds| *seconds > Seconds::ZERO && oldest <= now + period)
}
