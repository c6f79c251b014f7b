//! Goes on past one damaged thing in the database, so that it does not stop the rest.

use super::state::MailHandler;
use crate::judge::Game;
use crate::notation::GameId;
use crate::store::{StoreError, games};

/// One damaged game must not stop the rest.
pub fn undamaged_game(handler: &MailHandler, id: &GameId) -> Result<Option<Game>, StoreError> {
    Ok(skip_damaged(games::load(&handler.store, id))?.flatten())
}

/// Logs damage to one thing, so that the others are still attended to.
pub fn skip_damaged<T>(outcome: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
    match outcome {
        Err(damage @ StoreError::Damaged(_)) => {
            tracing::error!("{damage}");
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}
