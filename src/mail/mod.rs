//! MIME in and out, and the ways that mail travels: IMAP, SMTP and Maildir.

mod account;
mod attribution;
mod automatic;
mod bell;
mod bounce;
mod content;
mod forgery;
mod html;
mod imap;
mod incoming;
mod keyboard;
mod limits;
mod login;
mod maildir;
mod mime;
mod notes;
mod outgoing;
mod prose;
mod quotation;
mod rtf;
mod secret;
mod signature;
mod smtp;
mod subject;
mod survey;
#[cfg(test)]
mod tests;
mod tnef;
mod wire;

use std::time::Duration;

pub use self::imap::{ImapInbox, search};
pub use account::{Account, Login, Security};
pub use bell::Bell;
pub use bounce::returned_text;
pub use forgery::{is_forged, is_vouched_for};
pub use incoming::{Incoming, is_header_safe};
pub use limits::LARGEST_MAIL;
pub use maildir::Maildir;
pub use notes::Notebook;
pub use outgoing::Outgoing;
pub use secret::Secret;
pub use smtp::SmtpCarrier;
pub use survey::Survey;

use crate::notation::Address;

/// How much of an oversized mail is read: enough for its headers.
const GLIMPSE: usize = 64 * 1024;

/// A mail as it came from the mailbox.
#[derive(Default)]
pub struct Arrival {
    pub raw: Vec<u8>,
    /// If so, `raw` is only its start.
    pub is_oversized: bool,
    /// What a judge has left on it. If the store does not know a marked mail, the store has gone back in time.
    pub mark: Option<Mark>,
    /// When it reached the mailbox, in seconds since 1970.
    pub arrived: Option<u64>,
    /// The mailbox's own name for it, where that can never change.
    pub name: Option<String>,
    /// How far the mailbox has been read once this is handled. It is stored with the mail's effects.
    pub bookmark: Option<String>,
}

/// What the mailbox remembers of a mail, for the day when the store has forgotten it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Judged,
    /// Judged, and it added nothing to any record.
    Idle,
}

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

pub trait Inbox {
    /// The oldest mail not yet dealt with. It is offered again until [`Inbox::done`].
    fn next(&mut self) -> Result<Option<Arrival>, MailError>;

    /// Called only once the mail's effects are safe on disk.
    fn done(&mut self, mark: Mark) -> Result<(), MailError>;

    /// Returns when there may be new mail, the time is up, or the bell rings.
    fn wait(&mut self, longest: Duration, bell: &Bell) -> Result<(), MailError>;

    /// Whether any mail in it bears a judge's mark.
    fn has_marks(&mut self) -> Result<bool, MailError>;

    /// Oldest first.
    fn notes(&mut self, notebook: Notebook) -> Result<Vec<String>, MailError>;

    /// `note` is one line. A server that will not keep it is warned of, and is no error.
    fn add_note(&mut self, notebook: Notebook, note: &str) -> Result<(), MailError>;
}

pub trait Carrier: Send {
    /// Proves the login without sending anything.
    fn connect(&mut self) -> Result<(), MailError>;

    /// `serial` is the mail's place in the outbox, the same at every attempt.
    fn send(&mut self, serial: u64, to: &Address, raw: &[u8]) -> Result<Delivery, MailError>;
}

/// What a working server said to one mail. Trouble that would stop any mail is a [`MailError`].
#[derive(Debug, PartialEq)]
pub enum Delivery {
    Sent,
    Deferred(String),
    Refused(String),
}

#[derive(Debug, thiserror::Error)]
pub enum MailError {
    /// Trying again will not help until the operator has changed something.
    #[error("{0}")]
    Misconfigured(String),
    #[error("{0}")]
    Unreachable(String),
}

/// On what footing a mailbox is read. Either way, mail from long before the first run is left alone:
/// the mailbox may have been somebody's before.
#[derive(Clone, Copy)]
pub enum Tenure {
    /// It is the judge's own, and mail is marked when it has been dealt with.
    Owner { first_run: u64 },
    /// It is a player's, and nothing in it is touched.
    Guest { first_run: u64 },
}

impl Tenure {
    /// Times are seconds since 1970.
    fn ignores(self, arrived: u64, was_read: bool) -> bool {
        let (first_run, days) = match self {
            Self::Owner { first_run } => (first_run, if was_read { 0 } else { 7 }),
            Self::Guest { first_run } => (first_run, 30),
        };
        arrived.saturating_add(days * 24 * 60 * 60) < first_run
    }

    fn is_guest(self) -> bool {
        matches!(self, Self::Guest { .. })
    }
}
