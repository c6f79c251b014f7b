//! All that is kept of a refereed game. It is the judge's whole storage.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Error;
use super::messages::Message;
use crate::daemon;
use crate::dice::Digest;
use crate::judge::{Correspondent, Game, Mentions, OpenChallenge, PlayerRatings, PrivateState, Storage, Tournament};
use crate::notation::{Address, GameId};
use crate::reason::{closest_match, reason};
use crate::record::{Audit, PlayerId};
use crate::rules::Detail;

pub const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    pub(super) format: u32,
    pub(super) key: Digest,
    /// In the invitation's order.
    pub(super) names: Vec<String>,
    /// Empty until the game is opened.
    pub record: String,
    pub(super) private: Value,
    /// For each player: the code of the guess that his `yes` would carry out.
    pub(super) guesses: Vec<Option<String>>,
    /// How many messages there have been.
    pub(super) messages: u32,
    /// Those that came of the last thing written, in case they were never seen.
    pub latest: Vec<Message>,
}

impl SavedGame {
    pub(super) fn new(names: Vec<String>) -> Result<Self, Error> {
        Ok(Self {
            format: FORMAT,
            key: daemon::entropy()?,
            guesses: vec![None; names.len()],
            names,
            record: String::new(),
            private: Value::Null,
            messages: 0,
            latest: Vec::new(),
        })
    }

    /// From the record, which is audited.
    pub(super) fn load(&self) -> Result<Game, Error> {
        let damaged = || Error::Unusable(reason!("referee.damaged"));
        let private = PrivateState::deserialize(&self.private).map_err(|_| damaged())?;
        match Audit::of_own_game(&self.record, &private.hidden_orders, Detail::Story) {
            Audit { ledger: Some(ledger), error: None, .. } => Ok(Game { private, ledger }),
            _ => Err(damaged()),
        }
    }

    /// By his whole name, in any case. A likeness will not do, for another's order cannot be taken back.
    pub(super) fn player_called(&self, at: &str) -> Result<PlayerId, Error> {
        let place = self.names.iter().position(|name| name.to_lowercase() == at.trim().to_lowercase());
        place.map(PlayerId::from_index).ok_or_else(|| {
            let likely = closest_match(at, self.names.iter().map(String::as_str));
            Error::Unusable(reason!("referee.nobody_called", at, likely, known = self.names))
        })
    }
}

/// Nothing is remembered of anybody, so no limit on mail is ever reached.
impl Storage for SavedGame {
    type Error = Error;

    fn game(&self, id: &GameId) -> Result<Option<Game>, Error> {
        if self.record.is_empty() { Ok(None) } else { Ok(Some(self.load()?).filter(|game| game.id() == id)) }
    }

    fn record(&self, _id: &GameId) -> Result<Option<String>, Error> {
        Ok(Some(self.record.clone()))
    }

    fn seeks(&self) -> Result<Vec<OpenChallenge>, Error> {
        Ok(Vec::new())
    }

    fn mentions(&self, _address: &Address) -> Result<Mentions, Error> {
        Ok(Mentions::default())
    }

    fn games_of(&self, _address: &Address) -> Result<Vec<(GameId, bool)>, Error> {
        Ok(Vec::new())
    }

    fn correspondent(&self, _address: &Address) -> Result<Correspondent, Error> {
        Ok(Correspondent::default())
    }

    fn card(&self, _address: &Address) -> Result<PlayerRatings, Error> {
        Ok(PlayerRatings::default())
    }

    fn ratings(&self) -> Result<BTreeMap<String, PlayerRatings>, Error> {
        Ok(BTreeMap::new())
    }

    fn tournament(&self, _id: &GameId) -> Result<Option<Tournament>, Error> {
        Ok(None)
    }

    fn tournaments(&self) -> Result<Vec<Tournament>, Error> {
        Ok(Vec::new())
    }

    fn secret(&self) -> Result<Digest, Error> {
        Ok(self.key.keyed_hash(format_args!("passes")))
    }

    fn entropy(&self) -> Result<Digest, Error> {
        Ok(daemon::entropy()?)
    }
}
