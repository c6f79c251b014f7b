//! Ratings and tournaments.

use std::collections::BTreeMap;

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::error::Result;
use crate::judge::{CompetitionChanges, PlayerRatings, Tournament};
use crate::notation::{Address, GameId};
use crate::time::Timestamp;

pub fn ratings(store: &Store, address: &Address) -> Result<PlayerRatings> {
    store.json(&format!("ratings/{}", address.mailbox()))
}

pub fn all_ratings(store: &Store) -> Result<BTreeMap<String, PlayerRatings>> {
    store.scan_json("ratings/").collect()
}

pub fn tournament(store: &Store, id: &GameId) -> Result<Option<Tournament>> {
    store.json(&format!("tournament/{id}"))
}

pub fn tournaments(store: &Store) -> Result<Vec<Tournament>> {
    store.scan_json("tournament/").map(|found| Ok(found?.1)).collect()
}

/// Each tournament that is taking entries, and until when.
pub fn closings(store: &Store) -> Result<Vec<(GameId, Timestamp)>> {
    store.scan_json("entries/").map(|found| Ok(found?.1)).collect()
}

/// Whether the archive's standings are older than the last result, or than this week.
pub fn are_standings_stale(store: &Store, week: u64) -> Result<bool> {
    Ok(store.text("standings")?.is_some_and(|filed| filed != week.to_string()))
}

pub fn standings_filed(transaction: &mut Transaction, week: u64) {
    transaction.put("standings".to_owned(), week.to_string());
}

pub(super) fn standings_need_filing(transaction: &mut Transaction) {
    transaction.put("standings".to_owned(), "");
}

pub(super) fn save(transaction: &mut Transaction, changes: &CompetitionChanges) -> Result<()> {
    for (mailbox, ratings) in &changes.ratings {
        transaction
            .put_or_discard(format!("ratings/{mailbox}"), Some(ratings).filter(|ratings| !ratings.is_empty()))?;
    }
    for (id, tournament) in &changes.tournaments {
        transaction.put_or_discard(format!("tournament/{id}"), Some(tournament).filter(|it| !it.is_cancelled()))?;
        transaction.put_or_discard(format!("entries/{id}"), tournament.closes().map(|closes| (id, closes)))?;
    }
    if changes.are_names_changed || !changes.ratings.is_empty() || !changes.tournaments.is_empty() {
        standings_need_filing(transaction);
    }
    Ok(())
}
