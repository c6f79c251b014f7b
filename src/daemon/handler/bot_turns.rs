//! The bot's turns in a game, and the mail that waits for them.
//!
//! A mail for a game that the bot is thinking about is kept until it has moved. So what that mail meets does
//! not depend on how fast it thinks, and a replay after a restore gives the same entries.

use std::panic::catch_unwind;

use super::commit::commit_effects;
use super::judge_mail::{guarded, judge_or_set_aside};
use super::received::{Received, first_and_last_few};
use super::skip_damaged::undamaged_game;
use super::state::MailHandler;
use crate::dice::Digest;
use crate::judge::{self, BotMove, BotTask, Effects, Token};
use crate::mail::{Arrival, Incoming, Mark};
use crate::notation::GameId;
use crate::store::{StoreError, Transaction, bot_queue, games, outbox};
use crate::time::Timestamp;

/// A game, and the head of its record when the task was set.
pub type TaskKey = (GameId, Digest);

pub fn solve(task: &BotTask) -> BotMove {
    catch_unwind(|| task.solve()).unwrap_or_else(|_| {
        tracing::error!("the built-in opponent has a bug, and will give any legal order; please report it");
        BotMove::default()
    })
}

/// The transaction that keeps a mail for later, if its game is busy. A mail that is being replayed
/// has the bot's moves made before it instead.
pub fn keep_if_busy(
    handler: &MailHandler,
    mail: Option<&Incoming>,
    arrival: &Arrival,
    now: Timestamp,
) -> Result<Option<Transaction>, StoreError> {
    let Some(mail) = mail.filter(|mail| mail.from.is_some() && !arrival.is_oversized) else { return Ok(None) };
    for token in first_and_last_few(mail.threading.iter().flat_map(|text| Token::find_in(text)).collect()) {
        let id = &token.game;
        if !bot_queue::is_busy(&handler.store, id)?
            || !undamaged_game(handler, id)?.is_some_and(|game| game.has_issued(&token))
        {
            continue;
        }
        if arrival.mark.is_some() {
            replay_bot_moves(handler, id, Effects::already_sent, now)?;
            continue;
        }
        let mut transaction = Transaction::default();
        bot_queue::keep_mail(&mut transaction, id, outbox::next_serial(&handler.store)?, &arrival.raw);
        tracing::info!(game = %id, "kept a mail until the built-in opponent has moved");
        return Ok(Some(transaction));
    }
    Ok(None)
}

/// After a restore: makes the moves that were made before, here and now.
pub fn replay_bot_moves(
    handler: &MailHandler,
    id: &GameId,
    adjust_notices: fn(Effects) -> Effects,
    now: Timestamp,
) -> Result<(), StoreError> {
    while let Some((key, task)) = next_bot_task(handler, id, Some(Mark::Judged), now)? {
        commit_bot_move(handler, &key, solve(&task), adjust_notices, now)?;
    }
    Ok(())
}

/// Judges the mail that was kept for a game, until there is something to think about. In a replay it has a `mark`.
pub fn next_bot_task(
    handler: &MailHandler,
    id: &GameId,
    mark: Option<Mark>,
    now: Timestamp,
) -> Result<Option<(TaskKey, BotTask)>, StoreError> {
    loop {
        let game = undamaged_game(handler, id)?.filter(|game| handler.keys.get(game.ledger.opening().key).is_some());
        if let Some(game) = game.filter(|game| game.needs_bot_move()) {
            let record = games::record(&handler.store, id)?.unwrap_or_default();
            let head = game.ledger.head().1;
            return Ok(Some((
                (id.clone(), head),
                BotTask::of(record, game.private.bot_seed(head), game.private.hidden_orders.clone()),
            )));
        }
        let Some((name, raw)) = bot_queue::first_kept_mail(&handler.store, id)? else { break };
        let arrival = Arrival { raw, mark, ..Arrival::default() };
        let received = Received::new(&arrival);
        let judge = || judge_or_set_aside(handler, received.parse(), &received, now);
        let mut transaction = guarded(handler, &received, Ok, judge, now)?;
        transaction.discard(&name);
        handler.store.commit(transaction)?;
    }
    if bot_queue::is_busy(&handler.store, id)? {
        tracing::error!(game = %id, "the built-in opponent cannot move, for the game is damaged or its key is lost");
        let mut transaction = Transaction::default();
        bot_queue::set_bot_to_move(&mut transaction, id, false);
        handler.store.commit(transaction)?;
    }
    Ok(None)
}

/// The operator may have changed the game meanwhile, and then the move is dropped.
pub fn commit_bot_move(
    handler: &MailHandler,
    (id, head): &TaskKey,
    bot_move: BotMove,
    adjust_notices: fn(Effects) -> Effects,
    now: Timestamp,
) -> Result<(), StoreError> {
    let game = undamaged_game(handler, id)?.filter(|game| game.needs_bot_move() && game.ledger.head().1 == *head);
    let Some(game) = game else { return Ok(()) };
    commit_effects(handler, adjust_notices(judge::play_bot_move(&handler.context(now), game, bot_move)), now)
}
