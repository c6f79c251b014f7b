//! What the daemon asks of a way to send mail, whether by SMTP or into a Maildir.

use super::error::MailError;
use super::refusal_blame::Refusal;
use crate::notation::Address;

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
