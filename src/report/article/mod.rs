//! The closing report: a game's analysis, put into words.

mod action;
mod frame;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::analysis::{Action, course};
use super::board::draw;
use super::english::sentence;
use super::narrative::Narrator;
use super::phrases::nearest_key;
use super::picture::LetterImages;
use super::prose::Prose;
use crate::dice::Digest;
use crate::notation::text::one_line;
use crate::orders_file::PlayedGame;

const MOST_WORDS: usize = 660;
const MOST_EPISODES: usize = 6;

/// All its text is plain, and may hold players' own words.
#[derive(Debug, Default, Serialize)]
pub struct Article {
    pub title: String,
    pub byline: String,
    /// Ends with whatever introduces the lessons.
    pub body: Vec<Part>,
    /// To be numbered.
    pub lessons: Vec<String>,
    /// The last word; it may be empty.
    pub note: String,
    /// Whether the game was too slight for more than three sentences.
    pub is_brief: bool,
    /// Each thing said: its key, the facts that it was made from, and its words.
    #[cfg(test)]
    #[serde(skip)]
    pub claims: Vec<(String, Value, String)>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Part {
    Paragraph {
        text: String,
    },
    /// These three are for a free game, whose story is in the players' own words.
    Heading {
        text: String,
    },
    Quote {
        text: String,
    },
    Item {
        text: String,
    },
    /// The position after the game's step of this index, which [`course`] gives.
    Diagram {
        step: usize,
        caption: String,
    },
}

impl Article {
    /// The same game always has the same article. One that is not over is told as far as it has gone.
    pub fn of(game: &PlayedGame) -> Self {
        if game.state.rules().is_free() {
            return super::free::article(game);
        }
        let action = Action::of(game);
        let table = &game.state;
        let whim = Digest::of(json!([table.fields(), table.orders(), game.commanders, game.dice.proved]).to_string());
        let mut episodes = MOST_EPISODES;
        loop {
            let narrator = Narrator::new(table, &game.commanders, whim.to_string());
            let writer = Writer { game, action: &action, narrator, whim, article: Self::default(), open: Vec::new() };
            let article = writer.write(episodes);
            if article.words() <= MOST_WORDS || episodes == 1 {
                return article;
            }
            episodes -= 1;
        }
    }

    /// With more words after its byline.
    pub fn signed(self, words: &str) -> Self {
        Self { byline: one_line(&format!("{} {words}", self.byline)), ..self }
    }

    /// Everything but the diagrams, in order.
    pub fn passages(&self) -> impl Iterator<Item = &str> {
        let body = self.body.iter().map(|part| match part {
            Part::Paragraph { text } | Part::Heading { text } | Part::Quote { text } | Part::Item { text } => text,
            Part::Diagram { caption, .. } => caption,
        });
        [&self.title, &self.byline].into_iter().chain(body).chain(&self.lessons).chain([&self.note]).map(String::as_str)
    }

    pub fn words(&self) -> usize {
        self.passages().map(|passage| passage.split_whitespace().count()).sum()
    }

    /// As plain text, with its diagrams in ASCII.
    pub fn text(&self, game: &PlayedGame) -> String {
        Prose::read(&self.marked_up(game, &LetterImages::default())).plain()
    }

    /// In the form that templates are written in, to be part of one.
    pub fn marked_up(&self, game: &PlayedGame, easel: &LetterImages) -> String {
        let course = if game.state.rules().is_free() { Vec::new() } else { course(game) };
        let diagram = |part: &Part| match part {
            Part::Diagram { step, .. } => {
                let view = course.get(*step)?.0.view();
                let picture = easel.place(game.state.rules().name, &view, None);
                Some((step.to_string(), format!("{picture}\n{}", draw(&view.diagram))))
            }
            _ => None,
        };
        let diagrams: BTreeMap<_, _> = self.body.iter().filter_map(diagram).collect();
        let narrator = Narrator::new(&game.state, &game.commanders, String::new());
        narrator.say("letters/parts/article.txt", json!({"article": self, "diagrams": diagrams}))
    }
}

struct Writer<'a> {
    game: &'a PlayedGame,
    action: &'a Action<'a>,
    narrator: Narrator<'a>,
    whim: Digest,
    article: Article,
    /// The sentences of the paragraph in hand.
    open: Vec<String>,
}

impl Writer<'_> {
    fn write(mut self, episodes: usize) -> Article {
        self.article.is_brief = self.action.is_slight();
        if self.article.is_brief {
            self.brief();
        } else {
            self.forces();
            self.plans();
            self.fighting(episodes);
            self.result();
            self.lessons();
        }
        self.headline();
        self.article
    }

    fn has(&self, key: &str) -> bool {
        nearest_key(self.game.state.rules().name, key).is_some()
    }

    /// The words for `article.KEY`. Where the facts have sides `a` and `b`, their commanders are `A` and `B`.
    fn words(&mut self, key: &str, mut facts: Value) -> String {
        for (party, commander) in [("a", "A"), ("b", "B")] {
            if let Some(side) = facts[party]["side"].as_str() {
                facts[commander] = self.narrator.who[side].clone();
            }
        }
        let full = format!("article.{key}");
        let full = nearest_key(self.game.state.rules().name, &full).unwrap_or(full);
        let words = one_line(&self.narrator.voice.say(&full, &facts));
        #[cfg(test)]
        self.article.claims.push((key.to_owned(), facts, words.clone()));
        words
    }

    fn say(&mut self, key: &str, facts: Value) {
        let words = sentence(&self.words(key, facts));
        self.open.extend((!words.is_empty()).then_some(words));
    }

    fn end_paragraph(&mut self) {
        if !self.open.is_empty() {
            self.article.body.push(Part::Paragraph { text: std::mem::take(&mut self.open).join(" ") });
        }
    }
}
