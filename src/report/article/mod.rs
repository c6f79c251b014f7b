//! The closing report: a game's analysis, put into words.

mod conclusion;
mod episode_choice;
mod facts;
mod fighting;
mod free_game;
mod headline;
mod introduction;
mod paragraph_builder;
mod part;
mod short_article;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

pub use self::headline::rules_in_force;
use self::paragraph_builder::Writer;
pub use self::part::Part;
use super::analysis::{GameHistory, timeline};
use super::layout::Document;
use super::narrator::Narrator;
use super::picture::LetterImages;
use super::render_position::draw_diagram;
use crate::engine::{GameKind, JudgedGame};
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
    pub claims: Vec<(String, serde_json::Value, String)>,
}

impl Article {
    /// The same game always has the same article. One that is not over is told as far as it has gone.
    pub fn of(game: &PlayedGame) -> Self {
        let rules_in_force = rules_in_force(game);
        match game.state.kind() {
            GameKind::Judged(judged) => Self::of_judged_game(game, judged, &rules_in_force),
            GameKind::Free(free) => {
                let free_game::Sections { title, byline, body } = free_game::write(game, free);
                Self { title, byline, body, ..Self::default() }.with_byline(&rules_in_force)
            }
        }
    }

    /// With as many episodes as there is room for.
    fn of_judged_game(game: &PlayedGame, judged: &JudgedGame, rules_in_force: &str) -> Self {
        let history = GameHistory::of(game, judged);
        let mut most_episodes = MOST_EPISODES;
        loop {
            let article = Self::write(game, &history, most_episodes).with_byline(rules_in_force);
            if article.word_count() <= MOST_WORDS || most_episodes == 1 {
                return article;
            }
            most_episodes -= 1;
        }
    }

    fn write<'a>(game: &'a PlayedGame, history: &'a GameHistory<'a>, most_episodes: usize) -> Self {
        let mut writer = Writer::new(game, history);
        let mut article = Self { is_brief: history.is_slight(), ..Self::default() };
        if article.is_brief {
            short_article::write(&mut writer);
        } else {
            introduction::write_forces(&mut writer);
            introduction::write_strategies(&mut writer);
            fighting::write(&mut writer, most_episodes);
            conclusion::write_result(&mut writer);
            if game.state.outcome().is_some() {
                let has_dice = conclusion::write_luck(&mut writer);
                article.lessons = conclusion::write_lessons(&mut writer);
                article.note = conclusion::note(&mut writer, has_dice);
            }
        }
        article.title = headline::title(&mut writer, article.is_brief);
        article.byline = headline::byline(&mut writer);
        article.body = writer.body;
        #[cfg(test)]
        {
            article.claims = writer.claims;
        }
        article
    }

    /// With more words after its byline.
    pub fn with_byline(self, words: &str) -> Self {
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

    pub fn word_count(&self) -> usize {
        self.passages().map(|passage| passage.split_whitespace().count()).sum()
    }

    /// As plain text, with its diagrams in ASCII.
    pub fn text(&self, game: &PlayedGame) -> String {
        Document::parse(&self.marked_up(game, &LetterImages::default())).mail_text()
    }

    /// In the form that templates are written in, to be part of one.
    pub fn marked_up(&self, game: &PlayedGame, images: &LetterImages) -> String {
        let steps = timeline(game);
        let mut diagrams = BTreeMap::new();
        for step in self.body.iter().filter_map(Part::diagram_step) {
            let Some((scene, _)) = steps.get(step) else { continue };
            let view = scene.view();
            let picture = images.placeholder(game.state.rules().name, &view, None);
            diagrams.insert(step.to_string(), format!("{picture}\n{}", draw_diagram(&view.diagram)));
        }
        let narrator = Narrator::new(&game.state, &game.commanders, "");
        narrator.render("letters/parts/article.txt", json!({"article": self, "diagrams": diagrams}))
    }
}
