//! The trait through which the judge reads stored state and gets entropy.

use std::collections::BTreeMap;

use crate::dice::Digest;
use crate::judge::state::{Correspondent, Game, OpenChallenge, PlayerRatings, Tournament};
use crate::notation::{Address, GameId};

/// What the judge needs from outside.
pub trait Storage {
    type Error;

    fn game(&self, id: &GameId) -> Result<Option<Game>, Self::Error>;

    fn record(&self, id: &GameId) -> Result<Option<String>, Self::Error>;

    /// The open challenges, oldest first.
    fn seeks(&self) -> Result<Vec<OpenChallenge>, Self::Error>;

    fn mentions(&self, address: &Address) -> Result<Mentions, Self::Error>;

    /// Each of this player's games, however it spells his address, and whether it is finished.
    fn games_of(&self, address: &Address) -> Result<Vec<(GameId, bool)>, Self::Error>;

    /// Blank for somebody new.
    fn correspondent(&self, address: &Address) -> Result<Correspondent, Self::Error>;

    /// His ratings; blank if he has none.
    fn card(&self, address: &Address) -> Result<PlayerRatings, Self::Error>;

    /// Everybody's, by mailbox.
    fn ratings(&self) -> Result<BTreeMap<String, PlayerRatings>, Self::Error>;

    fn tournament(&self, id: &GameId) -> Result<Option<Tournament>, Self::Error>;

    fn tournaments(&self) -> Result<Vec<Tournament>, Self::Error>;

    /// The judge's own, from which passes are made. A backup has it, and a change of key leaves it as it is.
    fn secret(&self) -> Result<Digest, Self::Error>;

    /// 32 bytes that nobody can foresee.
    fn entropy(&self) -> Result<Digest, Self::Error>;
}

/// Where the store has an address, by any spelling.
#[derive(Default)]
pub struct Mentions {
    pub games: Vec<GameId>,
    /// Whose entries name it.
    pub people: Vec<Address>,
}
