//! A jump of the system's clock, and how a stored time is moved to follow it.

use serde::{Deserialize, Serialize};

use crate::time::{Seconds, Timestamp};

/// The moment that was called `from` is now called `to`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClockJump {
    pub from: Timestamp,
    pub to: Timestamp,
}

impl ClockJump {
    /// For a time that has passed. One after `from` was read from a clock that was wrong.
    pub fn past(self, time: Timestamp) -> Timestamp {
        self.to - self.from.since(time)
    }

    /// For a time that may be still to come, but by no more than `longest`.
    pub fn future(self, time: Timestamp, longest: Seconds) -> Timestamp {
        self.past(time) + time.since(self.from).min(longest)
    }
}
