//! Mail itself: reading it, writing it, and carrying it to and from servers.

mod dedup_hashes;
mod limits;
mod mime;
mod read;
mod transport;
mod write;

pub use self::dedup_hashes::{delivery_key, identity};
pub use self::limits::{LARGEST_MAIL, too_large};
pub use self::mime::head;
pub use self::read::authentication::{is_forged, is_vouched_for};
pub use self::read::bounce::Bounce;
pub use self::read::incoming::{Incoming, is_header_safe};
pub use self::read::zone_and_recipients::{is_copied, offset};
pub use self::transport::account::{Account, Login, Security};
pub use self::transport::error::MailError;
pub use self::transport::imap::inbox::ImapInbox;
pub use self::transport::imap::inspect::{Inspector, search};
#[cfg(test)]
pub use self::transport::inbox_trait::JunkOutcome;
pub use self::transport::inbox_trait::{Access, Arrival, Inbox, Mark, NoteKind, log_passed_over};
pub use self::transport::maildir::Maildir;
pub use self::transport::oauth;
pub use self::transport::refusal_blame::{Cause, Refusal, Stage};
pub use self::transport::secret::Secret;
pub use self::transport::sender_trait::{Carrier, Delivery};
pub use self::transport::smtp::SmtpCarrier;
pub use self::transport::waker::Waker;
pub use self::write::editing::EditableMail;
pub use self::write::outgoing::{Enclosure, Outgoing};
