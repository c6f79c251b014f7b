//! Commitments, salts and the genesis: at the invitation, and again whenever the chains are spent.

use serde::{Deserialize, Serialize};

use crate::dice::{CHAIN_LENGTH, Digest, seed_derivation};
use crate::record::entry::DiceMode;
use crate::record::opening::Opening;
use crate::record::player::PlayerId;

/// One set of chains, and the throws made from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    /// From 1.
    pub number: u32,
    /// The game's ID, and after the first round `ID/NUMBER`.
    pub id: String,
    /// The judge's link 0.
    pub commitment: Digest,
    /// In the first round of a game with secrets, link 0 of the chain for secret throws.
    #[serde(rename = "screen")]
    pub secret_commitment: Option<Digest>,
    /// With sealed dice, each player's link 0. Otherwise empty.
    pub pledges: Vec<Option<Digest>>,
    pub salts: Vec<Option<Digest>>,
    pub genesis: Option<Digest>,
    pub throws: u32,
    /// The links of the last throw, or before any the commitments; the judge's first.
    pub(super) last_links: Vec<Digest>,
    /// How many entries there were once the commitment was written.
    pub committed_at: u64,
}

#[cfg(test)]
thread_local! {
    /// No game lasts for a whole chain, so the tests shorten it.
    pub static THROWS_IN_A_ROUND: std::cell::Cell<u32> = const { std::cell::Cell::new(CHAIN_LENGTH) };
}

impl Round {
    pub(super) fn new(opening: &Opening, number: u32, commitment: Digest, committed_at: u64) -> Self {
        let players = opening.invited.len();
        Self {
            number,
            id: if number == 1 { opening.game.to_string() } else { format!("{}/{number}", opening.game) },
            commitment,
            secret_commitment: opening.secret_commitment.filter(|_| number == 1),
            pledges: vec![None; if opening.dice == DiceMode::Sealed { players } else { 0 }],
            salts: vec![None; players],
            genesis: None,
            throws: 0,
            last_links: Vec::new(),
            committed_at,
        }
    }

    /// Those that are in, the judge's first.
    pub fn commitments(&self) -> Vec<Digest> {
        let mut all = self.first_links();
        all.splice(1..1, self.secret_commitment);
        all
    }

    /// Those of the chains that open throws use.
    pub fn first_links(&self) -> Vec<Digest> {
        [self.commitment].into_iter().chain(self.pledges.iter().flatten().copied()).collect()
    }

    pub fn known_salts(&self) -> Vec<Digest> {
        self.salts.iter().flatten().copied().collect()
    }

    pub fn wants_pledge(&self, player: PlayerId) -> bool {
        self.pledges.get(player.index()) == Some(&None)
    }

    pub fn wants_salt(&self, player: PlayerId) -> bool {
        self.salts[player].is_none()
    }

    /// Works out the genesis, if every salt and commitment is in.
    pub(super) fn fix_genesis(&mut self) -> Option<Digest> {
        if self.salts.contains(&None) || self.pledges.contains(&None) {
            return None;
        }
        self.last_links = self.first_links();
        self.genesis = Some(seed_derivation::genesis(&self.id, &self.commitments(), &self.known_salts()));
        self.genesis
    }

    pub fn throws_left(&self) -> u32 {
        #[cfg(test)]
        return THROWS_IN_A_ROUND.get().saturating_sub(self.throws);
        #[cfg(not(test))]
        return CHAIN_LENGTH.saturating_sub(self.throws);
    }
}
