//! The ways that mail travels: IMAP, SMTP and Maildir.

pub mod account;
pub mod carrier;
pub mod error;
pub mod imap;
pub mod inbox;
pub mod maildir;
pub mod oauth;
pub mod refusal;
pub mod secret;
pub mod smtp;
pub mod tls;
pub mod waker;
