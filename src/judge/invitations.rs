//! Who is sent an invitation, and when. Nobody but the challenger hears of a game until it is known
//! that the challenge was his.

use super::game::Absence;
use super::porter::Porter;
use super::{Effects, Invitation, Storage, Topic};
use crate::notation::Address;
use crate::record::Phase;

impl<C: Storage> Porter<'_, C> {
    /// For a game that this mail has opened.
    pub fn invite(&self, decision: &mut Effects, game: usize) -> Result<(), C::Error> {
        self.invite_player(decision, game, 0, true)?;
        if self.is_proved || self.post.is_vouched_for {
            return self.invite_the_others(decision, game);
        }
        decision.games[game].game.private.awaits_proof = true;
        Ok(())
    }

    pub fn invite_the_others(&self, decision: &mut Effects, game: usize) -> Result<(), C::Error> {
        let mut others = decision.games[game].game.players().skip(1);
        others.try_for_each(|player| self.invite_player(decision, game, player, false))
    }

    /// Unless he `expects` it, it is kept back from somebody who has ignored the judge's earlier mail.
    pub fn invite_player(
        &self,
        decision: &mut Effects,
        game: usize,
        player: usize,
        expects: bool,
    ) -> Result<(), C::Error> {
        if decision.games[game].game.is_automaton(player) {
            return Ok(());
        }
        let address = decision.games[game].game.address(player).clone();
        let is_welcome = expects || self.may_approach(decision, &address)?;
        let id = decision.games[game].game.id().clone();
        let person = decision.person(&address, self.cabinet)?;
        let has_played = person.has_played;
        if !is_welcome && person.uninvited.len() < self.desk.policy.open_challenges as usize {
            person.uninvited.push(id);
        }
        let dossier = &mut decision.games[game].game.private;
        if is_welcome {
            let form = if has_played || dossier.origin.given.is_empty() { Invitation::Whole } else { Invitation::Bare };
            decision.tell(game, vec![(player, Topic::Invitation(form))]);
        } else {
            dossier.players[player].absence = Some(Absence::Uninvited);
        }
        Ok(())
    }

    /// For somebody who has just accepted a game: he is sent the invitations that were kept back.
    pub fn welcome(&self, decision: &mut Effects, address: &Address) -> Result<(), C::Error> {
        let person = decision.person(address, self.cabinet)?;
        (person.has_played, person.approaches) = (true, Default::default());
        for id in std::mem::take(&mut person.uninvited) {
            let Some(index) = decision.take_up(&id, self.cabinet)? else { continue };
            let game = &mut decision.games[index].game;
            let is_inviting = game.ledger.phase() == Phase::Inviting;
            let mut tidings = Vec::new();
            for (player, seat) in game.private.players.iter_mut().enumerate() {
                if seat.address.same_mailbox(address) && seat.absence.take().is_some() && is_inviting {
                    tidings.push((player, Topic::Invitation(Invitation::Whole)));
                }
            }
            decision.tell(index, tidings);
        }
        Ok(())
    }
}
