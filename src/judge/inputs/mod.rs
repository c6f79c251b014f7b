//! What the judge is given: a mail, its own keys and settings with the time, and a way to read what is stored.

mod context;
mod mail;
mod storage_trait;

pub use self::context::Context;
pub use self::mail::Mail;
pub use self::storage_trait::{Mentions, Storage};
