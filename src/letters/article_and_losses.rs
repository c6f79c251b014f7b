//! What the letter that closes a game adds: the article, and the losses for a campaign.

use std::collections::HashMap;

use serde_json::json;

use super::shortening::{Shortened, shorten};
use crate::engine::{Event, GameKind};
use crate::judge::{Game, Topic};
use crate::notation::GameId;
use crate::orders_file::{FileInputs, PlayedGame, adjudicate};
use crate::report::{Article, LetterImages};
use crate::rules::Detail;

/// In bytes. Only a free game's can be longer.
const LONGEST_ARTICLE: usize = 60_000;

/// The articles of free games, which are long, have no pictures, and are the same for every reader.
#[derive(Default)]
pub struct ArticleCache(HashMap<GameId, Option<Shortened>>);

pub fn is_closing(topic: &Topic, game: &Game) -> bool {
    matches!(topic, Topic::Report(report) if !report.steps.is_empty()) && game.ledger.is_finished()
}

pub fn article(
    topic: &Topic,
    game: &Game,
    record: Option<&str>,
    images: &LetterImages,
    cache: &mut ArticleCache,
) -> Option<Shortened> {
    match game.ledger.state().kind() {
        GameKind::Judged(_) => Some(Shortened { text: article_from_record(record?, images)?, in_full: None }),
        GameKind::Free(_) => {
            let write = || {
                let article =
                    article_from_opened_secrets(topic, game).or_else(|| article_from_record(record?, images))?;
                Some(shorten(article, LONGEST_ARTICLE))
            };
            cache.0.entry(game.id().clone()).or_insert_with(write).clone()
        }
    }
}

pub fn article_from_record(record: &str, images: &LetterImages) -> Option<String> {
    let game = adjudicate(record, &FileInputs::NOTHING, Detail::Story).ok()?;
    Some(Article::of(&game).marked_up(&game, images))
}

/// The step that opens an umpire's secrets has the whole story, so the record need not be played again.
fn article_from_opened_secrets(topic: &Topic, game: &Game) -> Option<String> {
    let Topic::Report(report) = topic else { return None };
    let opens_secrets = |event: &Event| matches!(event, Event::SecretsOpened { .. });
    let opening = report.steps.iter().find(|step| step.events.iter().any(opens_secrets))?;
    let game = PlayedGame::of(&game.ledger, vec![opening.clone()]);
    Some(Article::of(&game).marked_up(&game, &LetterImages::default()))
}

/// As JSON. A rule set that feeds a campaign says so by having `losses` among its fields.
pub fn campaign_losses(game: &Game) -> Option<String> {
    let state = game.ledger.state();
    let losses = state.fields().remove("losses")?;
    let result = state.outcome().map(|outcome| outcome.result().to_owned());
    Some(format!(
        "{:#}\n",
        json!({"game": game.id(), "rules": state.rules().name, "version": state.rules().version, "result": result, "losses": losses})
    ))
}
