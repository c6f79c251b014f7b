//! The store, as the judge reads it.

use std::collections::BTreeMap;

use crate::daemon::clock_and_random::entropy;
use crate::dice::Digest;
use crate::judge::{Correspondent, Game, PlayerRatings, Storage, Tournament};
use crate::notation::{Address, GameId};
use crate::store::{Store, StoreError, competitions, games, judge_identity, people};

#[cfg(test)]
thread_local! {
    /// A test sets this to get the same games on every run. It counts the draws that stand in for entropy.
    pub static SEEDED_DRAWS: std::cell::Cell<Option<u32>> = const { std::cell::Cell::new(None) };
}

impl Storage for Store {
    type Error = StoreError;

    fn game(&self, id: &GameId) -> Result<Option<Game>, StoreError> {
        games::load(self, id)
    }

    fn record(&self, id: &GameId) -> Result<Option<String>, StoreError> {
        games::record(self, id)
    }

    fn seeks(&self) -> Result<Vec<crate::judge::OpenChallenge>, StoreError> {
        people::open_challenges(self)
    }

    fn mentions(&self, address: &Address) -> Result<crate::judge::Mentions, StoreError> {
        people::mentions(self, address)
    }

    fn games_of(&self, address: &Address) -> Result<Vec<(GameId, bool)>, StoreError> {
        games::of_player(self, address)
    }

    fn correspondent(&self, address: &Address) -> Result<Correspondent, StoreError> {
        people::load(self, address)
    }

    fn card(&self, address: &Address) -> Result<PlayerRatings, StoreError> {
        competitions::ratings(self, address)
    }

    fn ratings(&self) -> Result<BTreeMap<String, PlayerRatings>, StoreError> {
        competitions::all_ratings(self)
    }

    fn tournament(&self, id: &GameId) -> Result<Option<Tournament>, StoreError> {
        competitions::tournament(self, id)
    }

    fn tournaments(&self) -> Result<Vec<Tournament>, StoreError> {
        competitions::tournaments(self)
    }

    fn secret(&self) -> Result<Digest, StoreError> {
        judge_identity::secret(self, entropy()?)
    }

    fn entropy(&self) -> Result<Digest, StoreError> {
        #[cfg(test)]
        if let Some(draws) = SEEDED_DRAWS.get() {
            SEEDED_DRAWS.set(Some(draws + 1));
            return Ok(Digest::of(draws.to_string()));
        }
        Ok(entropy()?)
    }
}
