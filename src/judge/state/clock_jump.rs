//! A jump of the system's clock, and how a stored time is moved to follow it.

use serde::{Deserialize, Serialize};

/// The moment that was called `from` is now called `to`, in seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClockJump {
    pub from: u64,
    pub to: u64,
}

impl ClockJump {
    /// For a time that has passed. One after `from` was read from a clock that was wrong.
    pub fn past(self, time: u64) -> u64 {
        self.to.saturating_sub(self.from.saturating_sub(time))
    }

    /// For a time that may be still to come, but by no more than `longest`.
    pub fn future(self, time: u64, longest: u64) -> u64 {
        self.past(time) + time.saturating_sub(self.from).min(longest)
    }
}
