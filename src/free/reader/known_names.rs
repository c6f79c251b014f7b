//! The names that a mail may use: of players, sides, units, tables and its own attachments.

use crate::free::participants::{Aliases, Participants};
use crate::rules::Seats;

pub struct KnownNames<'a> {
    pub participants: &'a Participants,
    pub aliases: Aliases<'a>,
    pub files: &'a [String],
    pub tables: &'a [String],
    pub units: &'a [String],
    /// As [`super::Reader::is_literal`].
    pub is_literal: bool,
}

impl KnownNames<'_> {
    pub fn is_name(&self, text: &str) -> bool {
        (1..=60).contains(&text.len()) && self.participants.is_known(text, self.aliases)
    }

    pub fn begins_with_a_name(&self, text: &str) -> bool {
        let words: Vec<_> = text.split([' ', ',', ':']).filter(|word| !word.is_empty()).take(4).collect();
        (1..=words.len()).any(|count| self.is_name(words[..count].join(" ").trim_end_matches('.')))
    }

    pub fn seats_named(&self, name: &str) -> Seats {
        let id = self.participants.addressee(name, self.aliases).map(str::to_owned);
        self.participants.seats_of(&Vec::from_iter(id))
    }
}
