//! The article on a free game. It has no board, so its story is its passages.

use minijinja::value::Serde;
use minijinja::{Value as Fact, context};
use serde_json::json;

use super::part::Part;
use crate::engine::Event;
use crate::free::FreeGame;
use crate::orders_file::PlayedGame;
use crate::record::Step;
use crate::report::layout::{Block, Document};
use crate::report::narrator::Narrator;

pub struct Sections {
    pub title: String,
    pub byline: String,
    pub body: Vec<Part>,
}

/// With every secret, if they have been opened.
fn story(steps: &[Step]) -> Vec<Fact> {
    let mut events: Vec<_> = steps.iter().flat_map(|step| &step.events).collect();
    let opened = events.iter().find_map(|event| match event {
        Event::SecretsOpened { story } => Some(story),
        _ => None,
    });
    if let Some(story) = opened {
        events = story.iter().collect();
    }
    events.into_iter().filter_map(Event::passage).map(|passage| Fact::from(Serde(passage))).collect()
}

pub fn write(game: &PlayedGame, free: &FreeGame) -> Sections {
    let state = &game.state;
    let narrator = Narrator::new(state, &game.commanders, "");
    let facts = json!({
        "affair": free.outline(),
        "heading": game.title.first(),
        "ending": state.outcome().map(|outcome| narrator.ending(&outcome)),
        "adjudged": game.adjudged,
    });
    let facts = context! { story => story(&game.steps), ..Fact::from(Serde(facts)) };
    let blocks = Document::parse(&narrator.render("free/article.txt", &facts)).blocks;
    Sections {
        title: narrator.render("free.title", &facts),
        byline: narrator.render("free.byline", &facts),
        body: blocks.into_iter().filter_map(part).collect(),
    }
}

fn part(block: Block) -> Option<Part> {
    match block {
        Block::Heading(text) => Some(Part::Heading { text }),
        Block::Paragraph(text) => Some(Part::Paragraph { text }),
        Block::Item(text) => Some(Part::Item { text }),
        Block::Quote(text) => Some(Part::Quote { text }),
        Block::Figure(_) | Block::Picture(_) | Block::Buttons(_) => None,
    }
}
