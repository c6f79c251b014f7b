//! Sends the mail in the outbox.

pub mod attempt;
pub mod rate_limit;
pub mod sender;
