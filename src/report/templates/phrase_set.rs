//! Phrases by key, and the keys that stand in for a missing one.

use std::collections::HashMap;

use super::files::{self, Phrase};

/// Each key's alternatives.
#[derive(Clone, Default)]
pub struct PhraseSet(HashMap<String, Vec<String>>);

impl PhraseSet {
    pub fn built_in() -> Self {
        let mut set = Self::default();
        set.insert_files(&files::built_in_files());
        set
    }

    /// Paths and texts. A file that cannot be read is passed over.
    pub fn insert_files(&mut self, files: &[(String, String)]) {
        for (path, text) in files {
            for phrase in files::parse(path, text).unwrap_or_default() {
                self.insert(phrase);
            }
        }
    }

    pub fn insert(&mut self, phrase: Phrase) {
        self.0.insert(phrase.key, phrase.alternatives.into_iter().map(|alternative| alternative.text).collect());
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn contains(&self, key: &str) -> bool {
        !self.alternatives(key).is_empty()
    }

    pub fn alternatives(&self, key: &str) -> &[String] {
        self.0.get(key).or_else(|| self.inherited(key)).map_or(&[], Vec::as_slice)
    }

    /// A game that has the phrase `family` takes whatever it lacks from under that name.
    fn inherited(&self, key: &str) -> Option<&Vec<String>> {
        let (game, rest) = key.split_once('.')?;
        let family = self.0.get(&format!("{game}.family"))?.first()?;
        self.0.get(&format!("{family}.{rest}"))
    }

    /// The rule set's own phrase, or its `any` beside it, or else the same of the shared ones.
    pub fn nearest(&self, rules: &str, key: &str) -> Option<String> {
        let parent = key.rsplit_once('.').map_or(key, |(parent, _)| parent);
        let any = format!("{parent}.any");
        let candidates = [format!("{rules}.{key}"), format!("{rules}.{any}"), key.to_owned(), any];
        candidates.into_iter().find(|key| self.contains(key))
    }
}
