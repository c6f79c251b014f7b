//! Trouble with a server that would stop any mail, and how long a server is given to answer.

use std::time::Duration;

/// No socket waits longer than this for a server.
pub const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, thiserror::Error)]
pub enum MailError {
    /// Trying again will not help until the operator has changed something.
    #[error("{0}")]
    Misconfigured(String),
    /// The same, and to try often would get the machine banned.
    #[error("{0}")]
    LoginRefused(String),
    /// The server says that it will never take the judge's mail. Often it does, the next day.
    #[error("{0}")]
    Barred(String),
    /// The server has asked to be left alone for a while.
    #[error("{0}")]
    Busy(String),
    #[error("{0}")]
    Unreachable(String),
}

impl MailError {
    /// Whether a judge that meets it at the start should stop, for it has been set up wrongly.
    pub fn is_fatal_at_start(&self) -> bool {
        matches!(self, Self::Misconfigured(_) | Self::LoginRefused(_))
    }

    /// Whether it is not likely to pass by itself within minutes.
    pub fn is_lasting(&self) -> bool {
        !matches!(self, Self::Busy(_) | Self::Unreachable(_))
    }
}
