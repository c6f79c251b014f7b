//! An open challenge, which anybody may join.

use serde::{Deserialize, Serialize};

use crate::notation::{Address, GameId};
use crate::time::{Seconds, Timestamp};

pub const SEEK_LIFE: Seconds = Seconds::days(14);

#[derive(Serialize, Deserialize)]
pub struct OpenChallenge {
    pub(in crate::judge) id: GameId,
    pub(in crate::judge) seeker: Address,
    pub(in crate::judge) rules: String,
    /// As they follow the word `seek`.
    pub(in crate::judge) terms: String,
    pub(in crate::judge) until: Timestamp,
}
