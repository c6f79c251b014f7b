//! The built-in opponent, as a record knows it.

use serde::{Deserialize, Serialize};

use super::acceptance::{Acceptance, SaltSource};
use super::player::PlayerId;
use crate::dice::Digest;
use crate::notation::Level;

/// Its name, and the phrase of its salt.
const NAME: &str = "Galloper";

/// The place in a game that the judge itself has taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BotSeat {
    pub player: PlayerId,
    pub level: Level,
}

impl BotSeat {
    /// Always the same: a salt that the judge could choose would let it choose the dice.
    pub fn acceptance() -> Acceptance {
        Acceptance { source: SaltSource::Phrase, salt: Digest::of(NAME), name: Some(NAME.to_owned()) }
    }
}
