//! Gathers an article's sentences into paragraphs, as its sections are written.

use serde_json::{Value, json};

use super::part::Part;
use crate::dice::Digest;
use crate::notation::text::one_line;
use crate::orders_file::PlayedGame;
use crate::report::analysis::GameHistory;
use crate::report::narrator::Narrator;
use crate::report::templates::{nearest_key, sentence};

pub struct Writer<'a> {
    pub game: &'a PlayedGame,
    pub history: &'a GameHistory<'a>,
    pub narrator: Narrator<'a>,
    /// Makes one game's article differ from another's.
    pub wording_seed: Digest,
    pub body: Vec<Part>,
    /// The sentences of the paragraph in hand.
    paragraph: Vec<String>,
    #[cfg(test)]
    pub claims: Vec<(String, Value, String)>,
}

impl<'a> Writer<'a> {
    pub fn new(game: &'a PlayedGame, history: &'a GameHistory<'a>) -> Self {
        let state = &game.state;
        let identity = json!([state.fields(), state.orders(), game.commanders, game.dice.proved]);
        let wording_seed = Digest::of(identity.to_string());
        Self {
            game,
            history,
            narrator: Narrator::new(state, &game.commanders, &wording_seed.to_string()),
            wording_seed,
            body: Vec::new(),
            paragraph: Vec::new(),
            #[cfg(test)]
            claims: Vec::new(),
        }
    }

    pub fn can_render(&self, full_key: &str) -> bool {
        nearest_key(self.game.state.rules().name, full_key).is_some()
    }

    /// The words for `article.KEY`. Where the facts have sides `a` and `b`, their commanders are `A` and `B`.
    pub fn clause(&mut self, key: &str, mut facts: Value) -> String {
        for (party, commander) in [("a", "A"), ("b", "B")] {
            if let Some(side) = facts[party]["side"].as_str() {
                facts[commander] = self.narrator.who[side].clone();
            }
        }
        let full_key = format!("article.{key}");
        let full_key = nearest_key(self.game.state.rules().name, &full_key).unwrap_or(full_key);
        let words = one_line(&self.narrator.renderer.render(&full_key, &facts));
        #[cfg(test)]
        self.claims.push((key.to_owned(), facts, words.clone()));
        words
    }

    /// Adds the phrase `article.KEY` to the paragraph in hand.
    pub fn add(&mut self, key: &str, facts: Value) {
        let clause = self.clause(key, facts);
        self.add_sentence(&clause);
    }

    pub fn add_sentence(&mut self, clause: &str) {
        let sentence = sentence(clause);
        if !sentence.is_empty() {
            self.paragraph.push(sentence);
        }
    }

    pub fn end_paragraph(&mut self) {
        if !self.paragraph.is_empty() {
            self.body.push(Part::Paragraph { text: self.paragraph.join(" ") });
            self.paragraph.clear();
        }
    }

    /// A paragraph of a sentence or two runs on.
    pub fn end_long_paragraph(&mut self) {
        if self.paragraph.len() > 2 {
            self.end_paragraph();
        }
    }
}
