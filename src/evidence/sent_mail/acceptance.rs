//! Whether what a player sent agrees with the salt, commitment or refusal that is entered as his.

use crate::dice::Digest;
use crate::mail::Incoming;
use crate::notation::{AcceptOptions, Command, DiceChoice};
use crate::record::{Entry, SaltSource};

#[derive(PartialEq)]
pub enum Agreement {
    Yes,
    No,
    /// The mail had no phrase, and a provider may have rewritten its Message-ID.
    Unknown,
}

impl Agreement {
    /// `None` if the command has nothing to do with such an entry.
    pub fn of(command: &Command, mail: &Incoming, entry: &Entry) -> Option<Self> {
        match (command, entry) {
            (Command::Accept(words), Entry::Salt { salt, source, .. }) => {
                Some(Self::of_salt(words.as_deref(), mail, salt, source))
            }
            (Command::Accept(words), Entry::Declined(_)) => {
                let wants_sealed_dice = AcceptOptions::read(words.as_deref()).choice == Some(DiceChoice::Sealed);
                wants_sealed_dice.then_some(Self::Yes)
            }
            (Command::Commit(sent), Entry::Commit { commitment, .. }) => Some(Self::of_digests(sent, commitment)),
            (Command::Decline, Entry::Declined(_)) => Some(Self::Yes),
            _ => None,
        }
    }

    pub fn of_digests(sent: &Digest, entered: &Digest) -> Self {
        if sent == entered { Self::Yes } else { Self::No }
    }

    /// `words` are those after `accept`.
    fn of_salt(words: Option<&str>, mail: &Incoming, salt: &Digest, source: &SaltSource) -> Self {
        // Records of 0.1.0 take a choice of dice for part of the phrase.
        if words.is_some_and(|words| Digest::of(words) == *salt) {
            return Self::Yes;
        }
        if let Some(phrase) = AcceptOptions::read(words).phrase {
            return Self::of_digests(&Digest::of(phrase), salt);
        }
        if mail.message_id.as_ref().is_some_and(|id| Digest::of(format!("<{id}>")) == *salt) {
            Self::Yes
        } else if *source == SaltSource::Phrase {
            Self::No
        } else {
            Self::Unknown
        }
    }
}
