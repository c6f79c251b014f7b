//! IMAP, from the socket up to a judge's inbox.

mod bookmark;
mod folder_names;
pub mod inbox;
pub mod inspect;
mod junk;
mod login;
mod notes;
mod response_filter;
mod session;
mod socket;
