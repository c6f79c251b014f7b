//! Pauses that double, so that a server in trouble is not hammered.

use crate::judge::time::MINUTE;
use crate::mail::MailError;

/// The last pause, in seconds.
#[derive(Clone, Copy, Default)]
pub struct Backoff(u64);

impl Backoff {
    /// From a second to five minutes.
    pub fn next(&mut self) -> u64 {
        self.double(1, 5 * MINUTE)
    }

    /// For a server that has said that it is no use to try again.
    pub fn next_after_refusal(&mut self) -> u64 {
        self.double(MINUTE, 30 * MINUTE)
    }

    pub fn next_after(&mut self, error: &MailError) -> u64 {
        match error {
            // Hosts ban a machine for a few bad logins within ten minutes.
            MailError::LoginRefused(_) => self.double(10 * MINUTE, 60 * MINUTE),
            MailError::Barred(_) => self.next_after_refusal(),
            MailError::Busy(_) => self.double(15, 15 * MINUTE),
            MailError::Misconfigured(_) | MailError::Unreachable(_) => self.next(),
        }
    }

    fn double(&mut self, least: u64, most: u64) -> u64 {
        self.0 = (self.0 * 2).clamp(least, most);
        self.0
    }
}
