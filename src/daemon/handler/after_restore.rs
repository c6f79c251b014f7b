//! After a restore: puts the games on hold, and does again what the memos tell of.

use std::{fs, io};

use super::bot_turns::replay_bot_moves;
use super::commit::stage_effects;
use super::skip_damaged::{skip_damaged, undamaged_game};
use super::state::MailHandler;
use crate::judge::{self, Effects, Memo, Notice};
use crate::notation::{Address, GameId};
use crate::store::{GameStatus, StoreError, Transaction, backups, bot_queue, games, people, restore_memos};
use crate::time::Timestamp;

/// Their letters are in memory until they are committed.
pub const HOLDS_IN_A_COMMIT: usize = 50;

/// Called once the mailbox has given back all that it can.
pub fn hold_if_restored(handler: &MailHandler, now: Timestamp) -> Result<(), StoreError> {
    if !backups::is_restored(&handler.store)? {
        return Ok(());
    }
    for id in bot_queue::busy_games(&handler.store)? {
        replay_bot_moves(handler, &id, Effects::without_reports, now)?;
    }
    replay_lost_memos(handler, now)?;
    let mut transaction = Transaction::default();
    let mut games = 0;
    for found in games::states(&handler.store) {
        let (id, state) = found?;
        if state != GameStatus::Finished
            && let Some(game) = undamaged_game(handler, &id)?
        {
            stage_effects(handler, &mut judge::hold(game), None, &mut transaction, now)?;
            games += 1;
            // After a crash here they are held and told again, which does no harm.
            if games % HOLDS_IN_A_COMMIT == 0 {
                handler.store.commit(std::mem::take(&mut transaction))?;
            }
        }
    }
    backups::clear_restored(&mut transaction);
    tracing::warn!(games, "the database is from a backup, so its games are on hold until their players resume them");
    handler.store.commit(transaction)
}

/// Does again what was done after the backup was made, and has left no mail to replay.
pub fn replay_lost_memos(handler: &MailHandler, now: Timestamp) -> Result<(), StoreError> {
    let memos = restore_memos::lost(&handler.store)?;
    let people = if memos.is_empty() { Vec::new() } else { people::addresses(&handler.store)? };
    for (name, memo) in &memos {
        let mut effects =
            skip_damaged(judge::replay_memo(&handler.context(now), memo, &people, &handler.store))?.unwrap_or_default();
        let is_forgotten = |to: &Address| memos.iter().any(|(_, memo)| memo.forgets(to));
        effects.notices.retain(|notice| !matches!(notice, Notice::ToReader { to, .. } if is_forgotten(to)));
        if let Memo::Invited { game, .. } = memo
            && games::record(&handler.store, game)?.is_none()
        {
            unfile_lost_game(handler, game)?;
        }
        let mut transaction = Transaction::default();
        transaction.discard(name);
        stage_effects(handler, &mut effects, None, &mut transaction, now)?;
        handler.store.commit(transaction)?;
    }
    Ok(())
}

/// Its players could no longer withdraw it. The record is kept for the operator.
fn unfile_lost_game(handler: &MailHandler, id: &GameId) -> io::Result<()> {
    let name = format!("{id}.txt");
    let lost = handler.data.join("lost");
    if handler.archive.join(&name).exists() {
        fs::create_dir_all(&lost)?;
        fs::rename(handler.archive.join(&name), lost.join(&name))?;
    }
    Ok(())
}
