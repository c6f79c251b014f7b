//! Ratings and tournaments.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::{Result, Store, StoreError, Transaction};
use crate::judge::{CompetitionChanges, PlayerRatings, Tournament};
use crate::notation::{Address, GameId};

impl Store {
    pub fn card(&self, address: &Address) -> Result<PlayerRatings> {
        self.json(&format!("ratings/{}", address.mailbox()))
    }

    pub fn cards(&self) -> Result<BTreeMap<String, PlayerRatings>> {
        self.each("ratings/").collect()
    }

    pub fn tournament(&self, id: &GameId) -> Result<Option<Tournament>> {
        self.json(&format!("tournament/{id}"))
    }

    pub fn tournaments(&self) -> Result<Vec<Tournament>> {
        self.each("tournament/").map(|found| Ok(found?.1)).collect()
    }

    /// Each tournament that is taking entries, and until when.
    pub fn closings(&self) -> Result<Vec<(GameId, u64)>> {
        self.each("entries/").map(|found| Ok(found?.1)).collect()
    }

    /// Whether the archive's standings are older than the last result, or than this week.
    pub fn are_standings_stale(&self, week: u64) -> Result<bool> {
        Ok(self.text("standings")?.is_some_and(|filed| filed != week.to_string()))
    }

    pub(super) fn each<T: DeserializeOwned>(&self, start: &'static str) -> impl Iterator<Item = Result<(String, T)>> {
        self.db.scan(start).map(move |found| {
            let (name, json) = found?;
            let value = serde_json::from_slice(&json).map_err(|_| StoreError::Damaged(format!("{start}{name}")))?;
            Ok((name, value))
        })
    }
}

impl Transaction {
    pub fn standings_filed(&mut self, week: u64) {
        self.put("standings".to_owned(), week.to_string());
    }

    pub(super) fn standings_need_filing(&mut self) {
        self.put("standings".to_owned(), "");
    }

    pub(super) fn contests(&mut self, contests: &CompetitionChanges) -> Result<()> {
        for (mailbox, card) in &contests.cards {
            self.keep(format!("ratings/{mailbox}"), Some(card).filter(|card| !card.is_empty()))?;
        }
        for (id, tournament) in &contests.tournaments {
            self.keep(format!("tournament/{id}"), Some(tournament).filter(|it| !it.is_cancelled()))?;
            self.keep(format!("entries/{id}"), tournament.closes().map(|closes| (id, closes)))?;
        }
        if contests.are_names_changed || !contests.cards.is_empty() || !contests.tournaments.is_empty() {
            self.standings_need_filing();
        }
        Ok(())
    }

    fn keep(&mut self, key: String, value: Option<impl serde::Serialize>) -> Result<()> {
        match value {
            Some(value) => self.put_json(key, &value)?,
            None => self.discard(&key),
        }
        Ok(())
    }
}
