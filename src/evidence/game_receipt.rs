//! A receipt that can be passed from one player to another, and its written form.

use std::fmt;

use crate::notation::GameId;
use crate::record::{PlayerId, PublicKey, Receipt, Verifier};

/// A receipt with all that is needed to check it, and nothing that is secret.
#[derive(Clone, Debug, PartialEq)]
pub struct GameReceipt {
    pub game: GameId,
    pub key: PublicKey,
    pub receipt: Receipt,
}

impl GameReceipt {
    pub(super) const LABEL: &str = "Receipt:";
    const HOLDER: &str = "player";
    const IN_CHAT: &str = "chat";

    pub fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let game = words.next()?.parse().ok()?;
        let entries = words.next()?.parse().ok()?;
        let head = words.next()?.parse().ok()?;
        let signature = [words.next()?.parse().ok()?, words.next()?.parse().ok()?];
        let key = words.next()?.parse().ok()?;
        Some(Self { game, key, receipt: Receipt { entries, head, signature } })
    }

    /// As [`Self::all_in`] reads it. `holder` is the player to whom it was given.
    pub fn to_line(&self, holder: Option<PlayerId>) -> String {
        match holder {
            Some(player) => format!("{} {self} {} {}", Self::LABEL, Self::HOLDER, player.number()),
            None => format!("{} {self}", Self::LABEL),
        }
    }

    /// As it ends a referee's message to `reader`.
    pub fn to_chat_line(&self, reader: PlayerId) -> String {
        format!("{} {self} {} {}", Self::LABEL, Self::IN_CHAT, reader.number())
    }

    /// Reads the [`Self::to_chat_line`] that `text` begins with.
    pub(super) fn in_chat(text: &str) -> Option<(Self, PlayerId)> {
        let mut words = text.split(['>', ' ', '\n', '`', '"']).filter(|word| !word.is_empty()).skip(1);
        let receipt = Self::read(&mut words)?;
        words.next().filter(|word| *word == Self::IN_CHAT)?;
        let number = words.next()?.split(|c: char| !c.is_ascii_digit()).next()?;
        Some((receipt, PlayerId::from_number(number.parse().ok()?)?))
    }

    /// However the text has been quoted or wrapped. With each, the player whose it is said to be.
    pub fn all_in(text: &str) -> impl Iterator<Item = (Self, Option<PlayerId>)> {
        text.split(Self::LABEL).skip(1).filter_map(|text| {
            let mut words = text.split(['>', ' ', '\n']).filter(|word| !word.is_empty());
            let receipt = Self::read(&mut words)?;
            let holder = match (words.next(), words.next()) {
                (Some(Self::HOLDER), Some(number)) => number.parse().ok().and_then(PlayerId::from_number),
                _ => None,
            };
            Some((receipt, holder))
        })
    }

    /// Whether the same judge has signed this later in the same game.
    pub fn overtakes(&self, other: &Self) -> bool {
        self.game == other.game
            && self.key == other.key
            && self.receipt.entries > other.receipt.entries
            && self.is_signed()
    }

    pub fn is_signed(&self) -> bool {
        Verifier::new(self.key).accepts(&self.game, &self.receipt)
    }
}

impl fmt::Display for GameReceipt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Receipt { entries, head, signature: [r, s] } = self.receipt;
        write!(f, "{} {entries} {head} {r} {s} {}", self.game, self.key)
    }
}
