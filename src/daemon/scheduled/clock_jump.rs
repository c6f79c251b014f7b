//! Moves every stored time when the judge's clock has jumped.

use crate::daemon::handler::after_restore::HOLDS_IN_A_COMMIT;
use crate::daemon::handler::damage::{past_damage, undamaged_game};
use crate::daemon::handler::state::MailHandler;
use crate::store::{
    Shift, State, StoreError, Timeline, Transaction, clock_state, dead_letters, effects, games, outbox,
};

/// Carries out the timeline's shift, if it has one. After a crash it goes on from the last game that was stored.
pub fn apply_clock_jump(handler: &MailHandler, line: &mut Timeline) -> Result<(), StoreError> {
    let Some(Shift { leap, last_done }) = line.shift.clone() else { return Ok(()) };
    tracing::warn!(
        "the judge's time has been set by {} s; every player keeps the time that he had",
        leap.to.cast_signed() - leap.from.cast_signed()
    );
    let desk = handler.desk(leap.to);
    let mut transaction = Transaction::default();
    let mut games = 0;
    for found in games::states(&handler.store) {
        let (id, state) = found?;
        let is_to_follow =
            state != State::Finished && last_done.as_ref().is_none_or(|done| id.as_str() > done.as_str());
        if is_to_follow && let Some(game) = undamaged_game(handler, &id)? {
            effects::save(&mut transaction, &desk.follow(leap, game))?;
            games += 1;
            if games % HOLDS_IN_A_COMMIT == 0 {
                line.shift = Some(Shift { leap, last_done: Some(id) });
                clock_state::save(&mut transaction, line)?;
                handler.store.commit(std::mem::take(&mut transaction))?;
            }
        }
    }
    effects::save(
        &mut transaction,
        &past_damage(desk.follow_with_the_rest(leap, &handler.store))?.unwrap_or_default(),
    )?;
    for parcel in outbox::list(&handler.store) {
        let mut parcel = parcel?;
        parcel.written = leap.past(parcel.written);
        if let Some(setback) = &mut parcel.setback {
            setback.since = leap.past(setback.since);
        }
        outbox::add(&mut transaction, parcel, Vec::new());
    }
    for mut docket in dead_letters::list(&handler.store)? {
        docket.at = leap.past(docket.at);
        dead_letters::save(&mut transaction, &docket)?;
    }
    line.shift = None;
    clock_state::save(&mut transaction, line)?;
    handler.store.commit(transaction)
}
