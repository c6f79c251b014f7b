//! The ways that mail travels: IMAP, SMTP and Maildir.

pub mod account;
pub mod error;
pub mod imap;
pub mod inbox_trait;
pub mod maildir;
pub mod oauth;
pub mod refusal_blame;
pub mod secret;
pub mod sender_trait;
pub mod smtp;
pub mod tls;
pub mod waker;
