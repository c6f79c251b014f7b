//! Which letters have the game's record attached.

use super::article_and_losses::is_closing;
use crate::judge::{Game, Invitation, Topic};
use crate::record::{DiceMode, Phase, PlayerId};

#[derive(Clone, Copy)]
pub enum RecordAttachment<'a> {
    Enclosed(&'a str),
    /// For a mail. An umpired game's need not then be read.
    TooLong(Option<&'a str>),
}

impl<'a> RecordAttachment<'a> {
    pub(super) fn text(self) -> Option<&'a str> {
        match self {
            Self::Enclosed(text) => Some(text),
            Self::TooLong(text) => text,
        }
    }
}

pub fn is_due(topic: &Topic, game: &Game, player: PlayerId) -> bool {
    matches!(topic, Topic::Record | Topic::Returned) || is_closing(topic, game) || is_for_a_second(topic, game, player)
}

/// A second must be able to replay the game from this one mail.
fn is_for_a_second(topic: &Topic, game: &Game, player: PlayerId) -> bool {
    let ledger = &game.ledger;
    if ledger.opening().dice != DiceMode::Sealed || !ledger.waits_for(player) || ledger.phase() == Phase::Playing {
        return false;
    }
    match topic {
        Topic::Invitation(form) => *form == Invitation::Again,
        Topic::Accepted(_) => true,
        _ => ledger.has_accepted(player),
    }
}
