//! `stop`, `start` and `address`: what a person may do to all his games at once.

use super::correspondent::Claim;
use super::game::Absence;
use super::porter::Porter;
use super::{Cabinet, Decision, Matter, Notice, Word};
use crate::notation::{Address, Personal, Slip};
use crate::reason::{Reason, reason};

const MOST_ALIASES: usize = 10;

impl<C: Cabinet> Porter<'_, C> {
    /// `owner` is the address that the mail speaks for: its seat's, or else its own.
    pub fn attend(&self, decision: &mut Decision, owner: &Address, wish: &Personal) -> Result<(), C::Error> {
        let refusal = match wish {
            Personal::Stop if self.is_proved => self.stop(decision, owner).map(|()| None)?,
            Personal::Stop => self.write(decision, owner, Word::ConfirmStop).map(|()| None)?,
            Personal::Start => self.start(decision, owner).map(|()| None)?,
            Personal::Address { .. } if !self.is_proved => Some(reason!("judge.address_unproved")),
            Personal::Address { new, is_move } if new == owner => self.confirm(decision, new, *is_move)?,
            Personal::Address { new, is_move } => self.claim(decision, owner, new, *is_move)?,
        };
        decision.notices.extend(refusal.map(|reason| Notice::ToSender(Matter::refusal(Slip::general(reason)))));
        Ok(())
    }

    fn stop(&self, decision: &mut Decision, owner: &Address) -> Result<(), C::Error> {
        if std::mem::replace(&mut decision.person(owner, self.cabinet)?.has_stopped, true) {
            return Ok(());
        }
        for (index, player) in self.seats(decision, owner, false)? {
            let touched = &mut decision.games[index];
            let tidings = match self.desk.keys.get(touched.game.ledger.opening().key) {
                Some(key) if touched.game.ledger.decline(player, &mut touched.minutes).is_ok() => {
                    touched.game.ledger.sign(key, &mut touched.minutes);
                    touched.game.tell_the_willing(|| Matter::Declined)
                }
                _ => touched.game.mark_absent(player, Absence::Stopped),
            };
            decision.tell(index, tidings);
        }
        self.write(decision, owner, Word::Stopped)
    }

    /// Only for a proved writer, or one who has not stopped.
    pub fn start(&self, decision: &mut Decision, owner: &Address) -> Result<(), C::Error> {
        let had_stopped = std::mem::take(&mut decision.person(owner, self.cabinet)?.has_stopped);
        self.write(decision, owner, Word::Started)?;
        for (index, player) in if had_stopped { self.seats(decision, owner, false)? } else { Vec::new() } {
            let game = &mut decision.games[index].game;
            game.dossier.players[player].absence = None;
            let tidings = vec![(player, game.as_it_stands())];
            decision.tell(index, tidings);
        }
        Ok(())
    }

    /// The old address asks.
    fn claim(
        &self,
        decision: &mut Decision,
        old: &Address,
        new: &Address,
        is_move: bool,
    ) -> Result<Option<Reason>, C::Error> {
        if new.same_mailbox(self.desk.address) {
            return Ok(Some(reason!("judge.address_is_mine", at = new)));
        }
        let claim = Claim { old: old.clone(), new: new.clone(), is_move };
        // Asking again sends nothing more, but the first letter then serves for this claim.
        let person = decision.person(new, self.cabinet)?;
        let was_asked = person.claim.replace(claim).is_some();
        if self.may_approach(decision, new)? || (!was_asked && !decision.person(new, self.cabinet)?.has_stopped) {
            self.write(decision, new, Word::ConfirmAddress { old: old.clone(), new: new.clone(), is_move })?;
        }
        self.write(decision, old, Word::AddressAsked { new: new.clone(), is_move }).map(|()| None)
    }

    /// The new address agrees.
    fn confirm(&self, decision: &mut Decision, new: &Address, is_move: bool) -> Result<Option<Reason>, C::Error> {
        let person = decision.person(new, self.cabinet)?;
        let Some(Claim { old, .. }) = person.claim.take_if(|claim| claim.new == *new && claim.is_move == is_move)
        else {
            return Ok(Some(reason!("judge.address_unasked", at = new)));
        };
        if !is_move {
            person.speaks_for.retain(|other| *other != old);
            person.speaks_for.insert(0, old.clone());
            person.speaks_for.truncate(MOST_ALIASES);
        } else if let Some(reason) = self.remove(decision, &old, new)? {
            return Ok(Some(reason));
        }
        for to in [&old, new] {
            self.write(decision, to, Word::AddressSettled { old: old.clone(), new: new.clone(), is_move })?;
        }
        Ok(None)
    }

    /// Moves every game, or none. The old address's tokens die.
    fn remove(&self, decision: &mut Decision, old: &Address, new: &Address) -> Result<Option<Reason>, C::Error> {
        let seats = self.seats(decision, old, true)?;
        let is_shared = |(index, _): &&(usize, usize)| decision.games[*index].game.player_with(new).is_some();
        if let Some((index, _)) = seats.iter().find(is_shared) {
            return Ok(Some(reason!("judge.address_in_game", at = new, id = decision.games[*index].game.id())));
        }
        decision.person(new, self.cabinet)?.has_played = true;
        for (index, player) in seats {
            let game = &mut decision.games[index].game;
            let seat = &mut game.dossier.players[player];
            (seat.address, seat.tenancy, seat.absence) = (new.clone(), seat.tenancy + 1, None);
            decision.vacated.push((old.clone(), game.id().clone()));
            let tidings = Vec::from_iter((!game.ledger.is_finished()).then(|| (player, game.as_it_stands())));
            decision.tell(index, tidings);
        }
        Ok(None)
    }

    /// Each of his games, as an index in the decision, and his place in it.
    fn seats(
        &self,
        decision: &mut Decision,
        owner: &Address,
        with_finished: bool,
    ) -> Result<Vec<(usize, usize)>, C::Error> {
        let mut seats = Vec::new();
        for (id, _) in self.cabinet.games_of(owner)?.iter().filter(|(_, is_finished)| with_finished || !is_finished) {
            let Some(index) = decision.take_up(id, self.cabinet)? else { continue };
            let game = &decision.games[index].game;
            let player = game.player_with(owner).filter(|_| with_finished || !game.ledger.is_finished());
            seats.extend(player.map(|player| (index, player)));
        }
        Ok(seats)
    }
}
