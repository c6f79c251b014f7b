//! MIME in and out, and the ways that mail travels: IMAP, SMTP and Maildir.

mod account;
mod attribution;
mod automatic;
mod bell;
mod bounce;
mod content;
mod disclaimer;
mod forgery;
mod html;
mod identity;
mod imap;
mod inbox;
mod incoming;
mod keyboard;
mod limits;
mod maildir;
mod mime;
pub mod oauth;
mod outgoing;
mod prose;
mod quotation;
mod refusal;
mod rewriting;
mod rtf;
mod secret;
mod signature;
mod smtp;
mod subject;
#[cfg(test)]
mod tests;
mod tls;
mod tnef;

pub use self::imap::{ImapInbox, Survey, search};
pub use account::{Account, Login, Security};
pub use bell::Bell;
pub use bounce::Bounce;
pub use forgery::{is_forged, is_vouched_for};
pub use identity::{delivery_key, identity};
pub use inbox::{Arrival, Inbox, Mark, Notebook, Rescued, Tenure, log_passed_over};
pub use incoming::{Incoming, is_header_safe};
pub use limits::{LARGEST_MAIL, too_large};
pub use maildir::Maildir;
pub use outgoing::{Enclosure, Outgoing};
pub use refusal::{Cause, Refusal, Stage};
pub use rewriting::Rewriting;
pub use secret::Secret;
pub use smtp::SmtpCarrier;

use self::inbox::{GLIMPSE, JUNK, TOO_OLD, is_junk_folder};
use crate::notation::Address;

/// Minutes east of Greenwich, by a mail's date.
pub fn offset(raw: &[u8]) -> Option<i32> {
    let date = *mime::headers(raw)?.date().filter(|date| date.is_valid())?;
    Some((i32::from(date.tz_hour) * 60 + i32::from(date.tz_minute)) * if date.tz_before_gmt { -1 } else { 1 })
}

/// Whether a mail's `To` or `Cc` has anybody but these. One that cannot be read is somebody.
pub fn is_copied(raw: &[u8], expected: [&Address; 2]) -> bool {
    let Some(message) = mime::headers(raw) else { return false };
    let lists = message.all_to().chain(message.all_cc());
    let is_expected = |reader: Address| expected.iter().any(|it| it.same_mailbox(&reader));
    lists
        .flat_map(|list| list.iter())
        .filter_map(|reader| reader.address())
        .any(|it| !it.trim().parse().is_ok_and(is_expected))
}

/// The part of a mail above its body.
pub fn head(raw: &[u8]) -> &[u8] {
    mime::split(raw).0
}

pub trait Carrier: Send {
    /// Proves the login without sending anything.
    fn connect(&mut self) -> Result<(), MailError>;

    /// `serial` is the mail's place in the outbox, the same at every attempt.
    fn send(&mut self, serial: u64, to: &Address, raw: &[u8]) -> Result<Delivery, MailError>;
}

/// What a working server said to one mail. Trouble that would stop any mail is a [`MailError`].
#[derive(Clone, Debug, PartialEq)]
pub enum Delivery {
    Sent,
    Refused(Refusal),
}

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
