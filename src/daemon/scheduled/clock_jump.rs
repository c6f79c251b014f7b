//! Moves every stored time when the judge's clock has jumped.

use crate::daemon::handler::after_restore::HOLDS_IN_A_COMMIT;
use crate::daemon::handler::skip_damaged::{skip_damaged, undamaged_game};
use crate::daemon::handler::state::MailHandler;
use crate::judge;
use crate::store::{
    ClockState, GameStatus, PendingShift, StoreError, Transaction, apply_effects, clock_state, dead_letters, games,
    outbox,
};

/// Carries out the clock state's shift, if it has one. After a crash it goes on from the last game that was stored.
pub fn apply_clock_jump(handler: &MailHandler, clock: &mut ClockState) -> Result<(), StoreError> {
    let Some(PendingShift { jump, last_done }) = clock.shift.clone() else { return Ok(()) };
    tracing::warn!(
        "the judge's time has been set by {} s; every player keeps the time that he had",
        jump.to.signed() - jump.from.signed()
    );

    let mut transaction = Transaction::default();
    let mut games = 0;
    for found in games::states(&handler.store) {
        let (id, state) = found?;
        let is_to_follow =
            state != GameStatus::Finished && last_done.as_ref().is_none_or(|done| id.as_str() > done.as_str());
        if is_to_follow && let Some(game) = undamaged_game(handler, &id)? {
            apply_effects::save(&mut transaction, &judge::shift_game(jump, game))?;
            games += 1;
            if games % HOLDS_IN_A_COMMIT == 0 {
                clock.shift = Some(PendingShift { jump, last_done: Some(id) });
                clock_state::save(&mut transaction, clock)?;
                handler.store.commit(std::mem::take(&mut transaction))?;
            }
        }
    }
    apply_effects::save(
        &mut transaction,
        &skip_damaged(judge::shift_seeks_and_tournaments(jump, &handler.store))?.unwrap_or_default(),
    )?;
    for queued in outbox::list(&handler.store) {
        let mut queued = queued?;
        queued.written = jump.past(queued.written);
        if let Some(refused) = &mut queued.refused {
            refused.since = jump.past(refused.since);
        }
        outbox::add(&mut transaction, queued, Vec::new());
    }
    for mut dead_letter in dead_letters::list(&handler.store)? {
        dead_letter.at = jump.past(dead_letter.at);
        dead_letters::save(&mut transaction, &dead_letter)?;
    }
    clock.shift = None;
    clock_state::save(&mut transaction, clock)?;
    handler.store.commit(transaction)
}
