//! Does all that has fallen due, when no mail is waiting.

use std::time::Duration;

use super::archive::{file_finished_games, file_standings};
use super::deadlines::{act_on_deadlines, close_due_entries};
use crate::daemon::handler::after_restore::{hold_if_restored, replay_lost_memos};
use crate::daemon::handler::commit::commit_effects;
use crate::daemon::handler::state::MailHandler;
use crate::judge;
use crate::store::{StoreError, clock_state};
use crate::time::{Seconds, Timestamp};

/// Says how soon to call again.
pub fn run_due(handler: &MailHandler, now: Timestamp) -> Result<Duration, StoreError> {
    hold_if_restored(handler, now)?;
    replay_lost_memos(handler, now)?;
    let rest = match clock_state::load(&handler.store)?.and_then(|clock| clock.doubt) {
        Some(doubt) => doubt.until.since(now).max(Seconds(1)).into(),
        // The mailbox is looked at again within a minute.
        None if handler.is_junk_unread => Duration::MAX,
        None => {
            let closing = close_due_entries(handler, now)?;
            if let Some(effects) = judge::lapse_seeks(&handler.context(now), &handler.store)? {
                commit_effects(handler, effects, now)?;
            }
            act_on_deadlines(handler, now)?.min(closing)
        }
    };
    file_finished_games(handler)?;
    file_standings(handler, now)?;
    Ok(rest)
}
