//! Commitments, salts and the genesis: at the invitation, and again whenever the chains are spent.

use serde::{Deserialize, Serialize};

use super::{Ledger, Links, Pending, Phase};
use crate::dice::{CHAIN_LENGTH, Digest, seed};
use crate::reason::{Reason, reason};
use crate::record::entry::Entry;
use crate::record::{BotSeat, DiceMode, Opening, SaltSource};

/// One set of chains, and the throws made from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    /// From 1.
    pub number: u32,
    /// The game's ID, and after the first round `ID/NUMBER`.
    pub id: String,
    /// The judge's link 0.
    pub commitment: Digest,
    /// In the first round of an umpire's game, link 0 of his secret throws.
    pub screen: Option<Digest>,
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

pub struct Acceptance {
    pub source: SaltSource,
    pub salt: Digest,
    pub name: Option<String>,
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
            screen: opening.screen.filter(|_| number == 1),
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
        all.splice(1..1, self.screen);
        all
    }

    /// Those of the chains that open throws use.
    pub fn first_links(&self) -> Vec<Digest> {
        [self.commitment].into_iter().chain(self.pledges.iter().flatten().copied()).collect()
    }

    pub fn known_salts(&self) -> Vec<Digest> {
        self.salts.iter().flatten().copied().collect()
    }

    pub fn wants_pledge(&self, player: usize) -> bool {
        self.pledges.get(player) == Some(&None)
    }

    pub fn wants_salt(&self, player: usize) -> bool {
        self.salts[player].is_none()
    }

    pub fn throws_left(&self) -> u32 {
        #[cfg(test)]
        return THROWS_IN_A_ROUND.get().saturating_sub(self.throws);
        #[cfg(not(test))]
        return CHAIN_LENGTH.saturating_sub(self.throws);
    }
}

impl Ledger {
    pub fn accept(
        &mut self,
        player: usize,
        answer: Acceptance,
        links: Links,
        minutes: &mut Pending,
    ) -> Result<(), Reason> {
        self.allow_answer(player)?;
        if !self.tally.round.wants_salt(player) {
            return Err(reason!("judge.already_accepted"));
        }
        let Acceptance { source, salt, name } = answer;
        if self.opening.is_automaton(player) && salt != BotSeat::acceptance().salt {
            return Err(reason!("automaton.chosen_salt"));
        }
        self.write(&Entry::Salt { player, source, salt }, minutes);
        self.tally.round.salts[player] = Some(salt);
        if let Some(name) = name.filter(|_| self.tally.round.number == 1) {
            self.write(&Entry::Name { player, name: name.clone() }, minutes);
            self.tally.names[player] = Some(name);
        }
        self.fix_the_dice_if_all_are_in(links, minutes);
        Ok(())
    }

    /// A player's commitment to a chain of his own.
    pub fn pledge(
        &mut self,
        player: usize,
        commitment: Digest,
        links: Links,
        minutes: &mut Pending,
    ) -> Result<(), Reason> {
        if self.opening.dice != DiceMode::Sealed {
            return Err(reason!("judge.not_sealed"));
        }
        self.allow_answer(player)?;
        if !self.tally.round.wants_pledge(player) {
            return Err(reason!("judge.already_committed"));
        }
        // Its owner's links would then be no secret from him.
        if self.tally.round.commitments().contains(&commitment) {
            return Err(reason!("judge.borrowed_commitment"));
        }
        self.write(&Entry::Commit { player, commitment }, minutes);
        self.tally.round.pledges[player] = Some(commitment);
        self.fix_the_dice_if_all_are_in(links, minutes);
        Ok(())
    }

    /// Until the game begins, even a player who has accepted may withdraw.
    pub fn decline(&mut self, player: usize, minutes: &mut Pending) -> Result<(), Reason> {
        self.require_player(player)?;
        if self.phase() != Phase::Inviting {
            return Err(self.too_late_to_answer());
        }
        self.write(&Entry::Declined(player), minutes);
        self.tally.declined_by = Some(player);
        Ok(())
    }

    /// Begins another round. It is allowed when the chains are spent, and at no other time: otherwise
    /// a judge who did not like what was coming could start again.
    pub fn renew(&mut self, commitment: Digest, minutes: &mut Pending) -> Result<(), Reason> {
        if self.phase() != Phase::Spent {
            return Err(reason!("audit.early_renewal", throws = CHAIN_LENGTH));
        }
        let number = self.tally.round.number + 1;
        self.write(&Entry::Renewal(number), minutes);
        self.write(&Entry::Commitment(commitment), minutes);
        self.tally.round = Round::new(&self.opening, number, commitment, self.tally.entries);
        Ok(())
    }

    fn fix_the_dice_if_all_are_in(&mut self, links: Links, minutes: &mut Pending) {
        let round = &mut self.tally.round;
        if round.salts.contains(&None) || round.pledges.contains(&None) {
            return;
        }
        round.last_links = round.first_links();
        let genesis = *round.genesis.insert(seed::genesis(&round.id, &round.commitments(), &round.known_salts()));
        let is_first = round.number == 1;
        self.write(&Entry::Genesis(genesis), minutes);
        if is_first {
            self.tally.screen.iter_mut().for_each(|screen| screen.genesis = genesis);
            self.begin(links, minutes);
        }
    }

    fn allow_answer(&self, player: usize) -> Result<(), Reason> {
        self.require_player(player)?;
        match self.phase() {
            Phase::Inviting | Phase::Renewing => self.require_signed(self.tally.round.committed_at),
            _ => Err(self.too_late_to_answer()),
        }
    }

    fn too_late_to_answer(&self) -> Reason {
        match self.phase() {
            Phase::Declined => reason!("judge.was_declined"),
            _ => reason!("judge.already_begun", offer = self.table.draw_offered_by().is_some()),
        }
    }
}
