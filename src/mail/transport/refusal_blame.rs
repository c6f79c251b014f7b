//! Whose doing it is when a mail is refused or comes back.
//!
//! The reader is blamed only where the server plainly names him. Anything else is the judge's own trouble,
//! for a player must never lose by it.

use crate::notation::{Address, text};

/// Enhanced status codes (RFC 3463) for an address that has no mailbox, or has it no longer.
const NO_SUCH_READER: [&str; 6] = ["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"];
const NO_SUCH_READER_WORDS: [&str; 12] = [
    "user unknown",
    "unknown user",
    "user not found",
    "no such user",
    "no such recipient",
    "no such mailbox",
    "no such person",
    "recipient unknown",
    "unknown recipient",
    "recipient not found",
    "mailbox not found",
    "mailbox does not exist",
];
const FULL: [&str; 2] = ["4.2.2", "5.2.2"];
/// With any of these, a server is speaking of the judge's own account, whatever code it gives.
const SENDERS_WORDS: [&str; 10] = [
    "sender",
    "submission",
    "sending",
    "relay",
    "authenticat",
    "helo",
    "ehlo",
    "mail from",
    "envelope from",
    "your account",
];
const UNFIT: [&str; 6] = ["5.2.3", "5.3.4", "5.6.0", "5.6.1", "5.6.2", "5.6.3"];
const UNFIT_WORDS: [&str; 9] =
    ["too big", "too large", "size", "attachment", "virus", "malware", "content", "file type", "extension"];

/// What a working server said against one mail.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub cause: Cause,
    /// Whether the server says that it is no use to try again. Of the judge's own trouble, that is seldom true.
    pub is_permanent: bool,
    pub answer: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    NoSuchReader,
    ReadersMailboxFull,
    /// Its size, or something in it.
    ThisMail,
    /// The judge's own trouble, or trouble that is not known, at this stage.
    Ours(Stage),
}

/// What the server was answering.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Recipient,
    Message,
}

impl Refusal {
    /// `words` follow the reply code.
    pub fn of(stage: Stage, code: u16, words: &str, from: &Address, to: &Address) -> Self {
        let lower = words.to_lowercase();
        let status = lower.split_whitespace().next().unwrap_or_default().trim_matches(['#', '(', ')', ':']);
        let is_permanent = code >= 500;
        let names_only_us = from != to && from.is_in(&lower) && !to.is_in(&lower);
        let said = without_addresses(&lower);
        let is_about_us = names_only_us || SENDERS_WORDS.iter().any(|word| said.contains(word));
        let is_unfit = UNFIT.contains(&status) || UNFIT_WORDS.iter().any(|word| said.contains(word));
        let cause = match stage {
            Stage::Recipient if is_about_us => Cause::Ours(stage),
            Stage::Recipient if FULL.contains(&status) => Cause::ReadersMailboxFull,
            Stage::Recipient if is_permanent && names_no_such_reader(status, &said) => Cause::NoSuchReader,
            Stage::Message if is_permanent && (is_unfit || (code == 552 && !FULL.contains(&status))) => Cause::ThisMail,
            _ => Cause::Ours(stage),
        };
        Self { cause, is_permanent, answer: text::one_line(&text::clean(&format!("{code} {words}"))) }
    }
}

/// For a mail that was taken, and has come back. `report` is what its bounce gives as the cause.
pub fn is_readers_bounce(report: &str) -> bool {
    let said = without_addresses(&report.to_lowercase());
    // Every bounce speaks of a sender, so only these words are a sign.
    let is_about_us =
        ["submission", "sender verify", "sender address", "sender rejected"].iter().any(|it| said.contains(it));
    let mut words = said.split(|c: char| !c.is_ascii_digit() && c != '.').map(|word| word.trim_end_matches('.'));
    let is_full = ["mailbox full", "mailbox is full", "over quota"].iter().any(|it| said.contains(it));
    !is_about_us
        && (is_full
            || words.any(|word| FULL.contains(&word) || NO_SUCH_READER.contains(&word))
            || names_no_such_reader("", &said))
}

fn names_no_such_reader(status: &str, said: &str) -> bool {
    NO_SUCH_READER.contains(&status) || NO_SUCH_READER_WORDS.iter().any(|words| said.contains(words))
}

/// An address or a link may have any word in it, and so may the name of one of Postfix's tables.
fn without_addresses(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().filter(|word| !word.contains('@') && !word.contains("://")).collect();
    words.join(" ").replace("relay recipient table", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reader_is_blamed_only_when_he_is_plainly_named() {
        use Cause::*;
        use Stage::*;
        let from = "judge@club.test".parse().unwrap();
        let to = "sender.bob@far.test".parse().unwrap();
        for (stage, answer, cause) in [
            (Recipient, "550 5.1.1 <sender.bob@far.test>: Recipient address rejected", NoSuchReader),
            (Recipient, "550 5.1.1 <sender.bob@far.test>: User unknown in relay recipient table", NoSuchReader),
            (Recipient, "550 5.1.10 RESOLVER.ADR.RecipientNotFound", NoSuchReader),
            (Recipient, "550 No Such User Here", NoSuchReader),
            (Recipient, "552 5.2.2 Over quota", ReadersMailboxFull),
            (Recipient, "452 4.2.2 The email account that you tried to reach is over quota", ReadersMailboxFull),
            (Recipient, "550 Failure sending mail. Try again later", Ours(Recipient)),
            (Recipient, "550 Requested action not taken: mailbox unavailable", Ours(Recipient)),
            (Recipient, "550 Sender verify failed", Ours(Recipient)),
            (Recipient, "550 Verification failed for <judge@club.test> No Such User Here", Ours(Recipient)),
            (Recipient, "550 5.1.0 Sender address rejected: User unknown", Ours(Recipient)),
            (Recipient, "550 relay not permitted", Ours(Recipient)),
            (Recipient, "550 5.1.8 Access denied, bad outbound account", Ours(Recipient)),
            (Recipient, "550 5.1.11 A code that nobody knows", Ours(Recipient)),
            (Recipient, "550 5.2.252 SendAsDenied", Ours(Recipient)),
            (Recipient, "554 Client host 5.1.1 is blocked", Ours(Recipient)),
            (Recipient, "450 4.2.0 Recipient address rejected: Greylisted", Ours(Recipient)),
            (Recipient, "450 4.1.1 User unknown, for the directory is down", Ours(Recipient)),
            (Message, "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException", Ours(Message)),
            (Message, "552 5.2.2 Mailbox full", Ours(Message)),
            (Message, "554 5.2.252 SendAsDenied", Ours(Message)),
            (Message, "550 5.1.1 User unknown", Ours(Message)),
            (Message, "552 5.7.0 This message was blocked", ThisMail),
            (Message, "552 5.3.4 Error: message file too big", ThisMail),
            (Message, "554 5.7.1 Virus found", ThisMail),
            (Message, "452 4.3.1 Insufficient storage for a mail of this size", Ours(Message)),
        ] {
            let (code, words) = answer.split_once(' ').unwrap();
            assert_eq!(Refusal::of(stage, code.parse().unwrap(), words, &from, &to).cause, cause, "{answer}");
        }
    }
}
