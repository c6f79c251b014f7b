//! The office's part in ladders and tournaments: closing entries, filing standings, and the operator's view.

use std::time::Duration;

use serde_json::{Value, json};

use super::chores::past_damage;
use super::office::MailHandler;
use crate::judge::{Ladder, Rankings, week_of};
use crate::store::{Store, StoreError, Transaction};

impl MailHandler {
    /// Says how soon to call again.
    pub(super) fn close_entries(&self, now: u64) -> Result<Duration, StoreError> {
        let mut rest = Duration::MAX;
        for (id, closes) in past_damage(self.store.closings())?.unwrap_or_default() {
            if closes > now {
                rest = rest.min(Duration::from_secs(closes - now));
            } else if let Some(tournament) = past_damage(self.store.tournament(&id))?.flatten()
                && let Some(decision) = past_damage(self.desk(now).close_entries(tournament, &self.store))?
            {
                tracing::info!(tournament = %id, games = decision.games.len(), "entries have closed");
                self.carry_out(decision, now)?;
            }
        }
        Ok(rest)
    }

    /// After each result, and each week besides, since deviations grow.
    pub(super) fn file_standings(&self, now: u64) -> Result<(), StoreError> {
        if !self.store.are_standings_stale(week_of(now))? {
            return Ok(());
        }
        if let Some(honours) = past_damage(Rankings::of(&self.store, now))? {
            self.file(Rankings::FILE, (!honours.is_empty()).then(|| format!("{:#}\n", json!(honours))))?;
        }
        let mut transaction = Transaction::default();
        transaction.standings_filed(week_of(now));
        self.store.commit(transaction)
    }
}

/// With addresses, which nobody but the operator sees.
pub fn ladders(store: &Store, now: u64) -> Result<Value, StoreError> {
    let with_addresses = |ladder: Ladder| {
        let mut facts = json!(ladder);
        for (index, rung) in ladder.rungs.into_iter().enumerate() {
            facts["rungs"][index]["address"] = rung.mailbox.into();
        }
        facts
    };
    Ok(Ladder::all(&store.cards()?, now).into_iter().map(with_addresses).collect())
}
