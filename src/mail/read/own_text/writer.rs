//! The writer of a mail, as its `From` gives him.

use super::line::words;

pub struct Writer {
    pub name: String,
    /// In lower case.
    pub address: String,
}

impl Writer {
    pub fn new(name: &str, address: &str) -> Self {
        let short = |text: &str| text.trim().chars().take(200).collect::<String>();
        Self { name: short(name), address: short(address).to_lowercase() }
    }

    /// Whether a word is one of his names. Many an address is a name run together.
    pub fn is_called(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        let local = self.address.split('@').next().unwrap_or_default();
        let is_in_address = word.len() >= 3 && (local.starts_with(&word) || local.ends_with(&word));
        let is_in_name = words(&self.name).chain(words(local)).any(|his| his.to_lowercase() == word);
        word.chars().nth(1).is_some()
            && word != "the"
            && !word.contains(char::is_numeric)
            && (is_in_name || is_in_address)
    }

    pub fn is_named_in(&self, text: &str) -> bool {
        self.has_address_in(text) || words(text).any(|word| self.is_called(word))
    }

    pub fn has_address_in(&self, text: &str) -> bool {
        !self.address.is_empty() && text.to_lowercase().contains(&self.address)
    }
}
