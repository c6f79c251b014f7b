//! IMAP, from the socket up to a judge's inbox.

mod bookmark;
mod filter;
mod folders;
mod inbox;
mod junk;
mod login;
mod notes;
mod session;
mod survey;
mod wire;

pub use inbox::ImapInbox;
pub use survey::{Survey, search};
