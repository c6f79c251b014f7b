//! An incoming mail, as the judge is given it.

use crate::dice::Digest;
use crate::judge::state::{GuessCode, Pass, Token};
use crate::notation::{Address, MailTexts};
use crate::reason::Reason;
use crate::time::Timestamp;

/// A mail from a person, with the quotation gone.
pub struct Mail {
    pub from: Address,
    pub name: Option<String>,
    /// Without its angle brackets.
    pub message_id: Option<String>,
    /// Of the whole mail.
    pub hash: Digest,
    pub tokens: Vec<Token>,
    pub passes: Vec<Pass>,
    /// If it answers a letter that offered a guess.
    pub guess_code: Option<GuessCode>,
    /// Whether the judge's own mail server has found its `From` to be false.
    pub is_forged: bool,
    /// Whether that server has found it to be true.
    pub is_vouched_for: bool,
    /// Whether it has a mailing list's headers.
    pub is_from_a_list: bool,
    /// Whether anybody else is in its `To` or `Cc`, and so has seen its codes.
    pub is_copied: bool,
    /// Whether it was in the mailbox before the judge first ran, and so may not be for the judge at all.
    pub is_backlog: bool,
    /// Whether it was judged before, by a store that has since been put back from a backup.
    pub is_replay: bool,
    /// When it reached the mailbox, in seconds since 1970, if the mailbox says.
    pub arrived: Option<Timestamp>,
    /// Minutes east of Greenwich, by its date.
    pub offset: Option<i32>,
    /// Or why the mail cannot be read at all.
    pub texts: Result<MailTexts, Reason>,
    /// Why an attached text was not searched for orders.
    pub unread_file: Option<Reason>,
}

impl Mail {
    /// The time by which its codes are judged. A replay must find them as they were.
    pub fn time(&self, now: Timestamp) -> Timestamp {
        self.arrived.filter(|_| self.is_replay).map_or(now, |arrived| arrived.min(now))
    }
}
