//! What every decision is given: the judge's address, keys and policy, and the time.

use crate::judge::operator_settings::Policy;
use crate::judge::state::Game;
use crate::notation::Address;
use crate::record::{Keyring, SigningKey};
use crate::time::Timestamp;

pub struct Context<'a> {
    pub address: &'a Address,
    pub keys: &'a Keyring,
    pub policy: &'a Policy,
    pub now: Timestamp,
}

impl<'a> Context<'a> {
    /// The key that the game was begun with, unless it is lost.
    pub(in crate::judge) fn key_of(&self, game: &Game) -> Option<&'a SigningKey> {
        self.keys.get(game.ledger.opening().key)
    }
}
