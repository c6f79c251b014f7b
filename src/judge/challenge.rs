//! Opening a game.

use super::game::{Dossier, Player};
use super::{Desk, Game};
use crate::dice::{Chain, Digest};
use crate::notation::{Address, Challenge, GameId};
use crate::reason::{Reason, reason};
use crate::record::{Camp, Invited, Ledger, Minutes, Opening};
use crate::rules::{Detail, RuleSet};

/// Fresh from the operating system, for one game.
pub(super) struct Endowment {
    pub id: GameId,
    pub secret: Digest,
    pub last_link: Digest,
}

impl Desk<'_> {
    /// Commits to the dice and signs, before any player has said a word about salt.
    pub(super) fn open_game(
        &self,
        challenger: &Address,
        challenge: &Challenge,
        Endowment { id, secret, last_link }: Endowment,
    ) -> Result<(Game, Minutes), Reason> {
        let rules = RuleSet::named(&challenge.rules)?;
        let terms = rules.terms(&challenge.options, &[]).map_err(|fault| fault.reason)?;

        let ours = [challenger].into_iter().chain(&challenge.partners).map(|address| (Camp::Challenger, address));
        let roll: Vec<_> = ours.chain(challenge.opponents.iter().map(|address| (Camp::Opponent, address))).collect();
        for (place, (_, at)) in roll.iter().enumerate() {
            if at.same_mailbox(self.address) {
                return Err(reason!("judge.challenge_the_judge", at));
            }
            if roll[..place].iter().any(|(_, earlier)| earlier == at) {
                return Err(reason!("judge.named_twice", at, yourself = *at == challenger));
            }
        }

        let players = roll.iter().map(|(_, address)| Player { address: (*address).clone(), prompt: 0 }).collect();
        let dossier = Dossier { players, secret, chain: Chain::new(last_link), sealed: Vec::new() };
        let invited = roll.iter().enumerate();
        let opening = Opening {
            game: id,
            key: self.key.public(),
            rules: rules.name.to_owned(),
            version: rules.version,
            terms,
            invited: invited
                .map(|(player, (camp, address))| Invited::new(*camp, &dossier.blind(player), address))
                .collect(),
            challenger_side: challenge.side.clone(),
            commitment: dossier.chain.commitment(),
        };
        let mut minutes = Minutes::new(Detail::Story);
        let mut ledger = Ledger::open(opening, &mut minutes)?;
        ledger.sign(self.key, &mut minutes);
        Ok((Game { dossier, ledger }, minutes))
    }
}
