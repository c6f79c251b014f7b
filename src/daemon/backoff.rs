//! Pauses that double, so that a server in trouble is not hammered.

use crate::mail::MailError;
use crate::time::{MINUTE, Seconds};

/// The last pause.
#[derive(Clone, Copy, Default)]
pub struct Backoff(Seconds);

impl Backoff {
    /// From a second to five minutes.
    pub fn next(&mut self) -> Seconds {
        self.double(Seconds(1), 5 * MINUTE)
    }

    /// For a server that has said that it is no use to try again.
    pub fn next_after_refusal(&mut self) -> Seconds {
        self.double(MINUTE, 30 * MINUTE)
    }

    pub fn next_after(&mut self, error: &MailError) -> Seconds {
        match error {
            // Hosts ban a machine for a few bad logins within ten minutes.
            MailError::LoginRefused(_) => self.double(10 * MINUTE, 60 * MINUTE),
            MailError::Barred(_) => self.next_after_refusal(),
            MailError::Busy(_) => self.double(Seconds(15), 15 * MINUTE),
            MailError::Misconfigured(_) | MailError::Unreachable(_) => self.next(),
        }
    }

    fn double(&mut self, least: Seconds, most: Seconds) -> Seconds {
        self.0 = (2 * self.0).clamp(least, most);
        self.0
    }
}
