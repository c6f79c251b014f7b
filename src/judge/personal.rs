//! `stop`, `start` and `address`: what a person may do to all his games at once.

use super::correspondent::{Claim, DAY};
use super::game::{Absence, FormerPlayer};
use super::porter::Porter;
use super::{AccountNotice, Effects, Notice, Storage, Topic};
use crate::notation::{AccountCommand, Address};
use crate::reason::{Reason, reason};

const MOST_ALIASES: usize = 10;
const MOST_CLAIMS: usize = 5;

impl<C: Storage> Porter<'_, C> {
    /// Why it cannot be done. `owner` is the address that the mail speaks for: its seat's, or else its own.
    pub fn bar_wish(&self, owner: &Address, wish: &AccountCommand) -> Result<Option<Reason>, C::Error> {
        let AccountCommand::Address { new, is_move } = wish else {
            let is_open_to_all = matches!(wish, AccountCommand::Stop | AccountCommand::Start);
            return Ok((!self.is_proved && !is_open_to_all).then(|| reason!("clock.unproved")));
        };
        let claims = if self.is_from_the_new(owner, new)? { self.claims_on(new)? } else { Vec::new() };
        let old = match claims.iter().find(|claim| self.agrees_to(claim, *is_move)) {
            Some(claim) => &claim.old,
            None if !claims.is_empty() => return Ok(None),
            None if !self.is_proved && !self.has_dead_code => return Ok(Some(reason!("judge.address_unproved"))),
            None if new == owner => return Ok(Some(reason!("judge.address_unasked", at = new))),
            None if new.same_mailbox(self.desk.address) => return Ok(Some(reason!("judge.address_is_mine", at = new))),
            None => owner,
        };
        for (id, _) in if *is_move { self.cabinet.games_of(old)? } else { Vec::new() } {
            let Some(game) = self.cabinet.game(&id)? else { continue };
            let mut others = game.players().filter(|player| Some(*player) != game.player_with(old));
            if others.any(|player| game.address(player) == new) {
                return Ok(Some(reason!("judge.address_in_game", at = new, id)));
            }
        }
        Ok(None)
    }

    /// For a wish that is not barred.
    pub fn attend(&self, decision: &mut Effects, owner: &Address, wish: &AccountCommand) -> Result<(), C::Error> {
        match wish {
            AccountCommand::Stop
                if self.take_confirmation(decision, owner, wish)? || self.may_stop_at_once(owner)? =>
            {
                self.stop(decision, owner)
            }
            AccountCommand::Stop => self.ask_with(decision, owner, wish, AccountNotice::ConfirmStop),
            AccountCommand::Start => self.start(decision, owner),
            AccountCommand::Leave(_) | AccountCommand::EndLeave if !self.may_change_leave(decision, owner, wish)? => {
                self.ask(decision, owner, wish)
            }
            AccountCommand::Leave(days) => self.leave(decision, owner, *days).map(|refusal| decision.refuse(refusal)),
            AccountCommand::EndLeave => self.leave(decision, owner, 0).map(|refusal| decision.refuse(refusal)),
            AccountCommand::Zone(name) => self.set_zone(decision, owner, name).map(|refusal| decision.refuse(refusal)),
            AccountCommand::TakeOver(id) => self.take_over(decision, owner, id).map(|refusal| decision.refuse(refusal)),
            AccountCommand::Address { new, is_move }
                if self.is_from_the_new(owner, new)? && !self.claims_on(new)?.is_empty() =>
            {
                self.confirm(decision, new, *is_move)
            }
            AccountCommand::Address { new, is_move } if self.take_confirmation(decision, owner, wish)? => {
                self.claim(decision, owner, new, *is_move)
            }
            AccountCommand::Address { .. } => self.ask(decision, owner, wish),
        }
    }

    /// It declines his invitations and leaves his clocks running, so an old code is not enough while he has a game.
    fn may_stop_at_once(&self, owner: &Address) -> Result<bool, C::Error> {
        let has_no_game = self.cabinet.games_of(owner)?.iter().all(|(_, is_finished)| *is_finished);
        Ok(self.answers_the_present || (self.is_proved && has_no_game))
    }

    /// To cut it short starts the clocks of somebody who may be away, so an old code is not enough.
    fn may_change_leave(
        &self,
        decision: &mut Effects,
        owner: &Address,
        wish: &AccountCommand,
    ) -> Result<bool, C::Error> {
        let end = |(from, days): (u64, u32)| from + u64::from(days) * DAY;
        let asked = end((self.desk.now, if let AccountCommand::Leave(days) = wish { *days } else { 0 }));
        let is_cut_short = self.cabinet.correspondent(owner)?.leaves.last().is_some_and(|leave| asked < end(*leave));
        Ok(!is_cut_short || self.take_confirmation(decision, owner, wish)? || self.answers_the_present)
    }

    fn stop(&self, decision: &mut Effects, owner: &Address) -> Result<(), C::Error> {
        if std::mem::replace(&mut decision.person(owner, self.cabinet)?.has_stopped, true) {
            return Ok(());
        }
        for (index, player) in self.seats(decision, owner, false)? {
            let touched = &mut decision.games[index];
            let tidings = match self.desk.key_of(&touched.game) {
                Some(key) if touched.game.ledger.decline(player, &mut touched.minutes).is_ok() => {
                    touched.game.ledger.sign(key, &mut touched.minutes);
                    touched.game.tell_the_willing(|| Topic::Declined)
                }
                _ => touched.game.mark_absent(player, Absence::Stopped),
            };
            decision.tell(index, tidings);
        }
        decision.move_seeks(owner, None, self.cabinet)?;
        self.write(decision, owner, AccountNotice::Stopped)
    }

    /// Only for a proved writer, or one who has not stopped.
    pub fn start(&self, decision: &mut Effects, owner: &Address) -> Result<(), C::Error> {
        let had_stopped = std::mem::take(&mut decision.person(owner, self.cabinet)?.has_stopped);
        self.write(decision, owner, AccountNotice::Started)?;
        for (index, player) in if had_stopped { self.seats(decision, owner, false)? } else { Vec::new() } {
            let game = &mut decision.games[index].game;
            game.private.players[player].absence = None;
            let tidings = vec![(player, game.as_it_stands())];
            decision.tell(index, tidings);
        }
        Ok(())
    }

    /// Mail from `ann@` may be asking for `ann+games@`, or answering for it.
    fn is_from_the_new(&self, owner: &Address, new: &Address) -> Result<bool, C::Error> {
        if new == owner || !new.same_mailbox(owner) {
            return Ok(new == owner);
        }
        Ok(!self.is_proved || self.claims_on(new)?.iter().any(|claim| self.post.passes.contains(&claim.pass)))
    }

    /// The old address has asked, and confirmed it.
    fn claim(&self, decision: &mut Effects, old: &Address, new: &Address, is_move: bool) -> Result<(), C::Error> {
        let pass = self.pass_for(&format!("{new} {old}"))?;
        let claim = Claim { old: old.clone(), new: new.clone(), is_move, at: self.time(), pass, is_confirmed: true };
        // If it may not be written to, the new address must ask for the letter.
        if self.may_approach(decision, new)? {
            decision.notices.push(claim.letter());
        }
        let claims = &mut decision.person(new, self.cabinet)?.claims;
        claims.retain(|earlier| !earlier.old.same_mailbox(old));
        claims.insert(0, claim);
        claims.truncate(MOST_CLAIMS);
        decision.person(old, self.cabinet)?.asked_for = Some(new.clone());
        self.write(decision, old, AccountNotice::AddressAsked { new: new.clone(), is_move })
    }

    /// For a mail with no command, such as "Yes please": asks again whatever it answers. Says whether there was any.
    pub fn ask_again(&self, decision: &mut Effects, owner: &Address) -> Result<bool, C::Error> {
        let (person, shown, before) = (self.cabinet.correspondent(owner)?, &self.post.passes, decision.notices.len());
        for command in person.passes.confirmed(shown, self.time()) {
            self.ask(decision, owner, &command)?;
        }
        let is_answered = |claim: &&Claim| claim.is_live(self.time()) && shown.contains(&claim.pass);
        decision
            .notices
            .extend(person.claims.iter().filter(is_answered).filter(|_| !self.post.is_copied).map(Claim::letter));
        Ok(decision.notices.len() > before)
    }

    /// Those that have neither lapsed nor been withdrawn.
    fn claims_on(&self, new: &Address) -> Result<Vec<Claim>, C::Error> {
        let mut live = Vec::new();
        for claim in self.cabinet.correspondent(new)?.claims {
            let is_fresh = claim.new == *new && claim.is_live(self.time());
            if is_fresh && self.cabinet.correspondent(&claim.old)?.asked_for.as_ref() == Some(new) {
                live.push(claim);
            }
        }
        Ok(live)
    }

    fn agrees_to(&self, claim: &Claim, is_move: bool) -> bool {
        claim.is_move == is_move && self.post.passes.contains(&claim.pass)
    }

    /// The new address agrees, or else is sent the letter to which it must reply.
    fn confirm(&self, decision: &mut Effects, new: &Address, is_move: bool) -> Result<(), C::Error> {
        let claims = self.claims_on(new)?;
        let Some(Claim { old, .. }) = claims.iter().find(|claim| self.agrees_to(claim, is_move)) else {
            decision.notices.extend(claims.iter().map(Claim::letter));
            return Ok(());
        };
        decision.person(old, self.cabinet)?.asked_for = None;
        let person = decision.person(new, self.cabinet)?;
        person.approaches = Default::default();
        person.claims.retain(|claim| claim.old != *old);
        if is_move {
            person.has_played = true;
            self.remove(decision, old, new)?;
            decision.move_seeks(old, Some(new), self.cabinet)?;
        } else {
            person.speaks_for.retain(|other| other != old);
            person.speaks_for.insert(0, old.clone());
            person.speaks_for.truncate(MOST_ALIASES);
        }
        let word = || AccountNotice::AddressSettled { old: old.clone(), new: new.clone(), is_move };
        [old, new].into_iter().try_for_each(|to| self.write(decision, to, word()))
    }

    /// Moves every game. The old address's tokens die.
    fn remove(&self, decision: &mut Effects, old: &Address, new: &Address) -> Result<(), C::Error> {
        decision.contests.follow(old, new, self.cabinet)?;
        let person = decision.person(old, self.cabinet)?;
        let (leaves, zone) = (std::mem::take(&mut person.leaves), person.zone.take());
        let publishes = std::mem::take(&mut person.publishes);
        let person = decision.person(new, self.cabinet)?;
        person.publishes |= publishes;
        person.leaves.extend(leaves);
        person.leaves.sort_by_key(|(from, _)| *from);
        person.zone = zone.or(person.zone.take());
        for (index, player) in self.seats(decision, old, true)? {
            let game = &mut decision.games[index].game;
            decision.vacated.push((game.address(player).clone(), game.id().clone()));
            let seat = &mut game.private.players[player];
            (seat.address, seat.tenancy, seat.absence) = (new.clone(), seat.tenancy + 1, None);
            let tidings = Vec::from_iter((!game.ledger.is_finished()).then(|| (player, game.as_it_stands())));
            decision.tell(index, tidings);
        }
        // A game that he began and gave up is still to be rated as his.
        for id in self.cabinet.mentions(old)?.games {
            let is_his = |former: &FormerPlayer| former.address.same_mailbox(old);
            if self.cabinet.game(&id)?.is_some_and(|game| game.private.former.iter().any(is_his))
                && let Some(index) = decision.take_up(&id, self.cabinet)?
            {
                let former = decision.games[index].game.private.former.iter_mut();
                former.filter(|former| is_his(former)).for_each(|former| former.address = new.clone());
            }
        }
        Ok(())
    }

    /// Each of his games, as an index in the decision, and his place in it.
    pub fn seats(
        &self,
        decision: &mut Effects,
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

impl Claim {
    fn letter(&self) -> Notice {
        let word =
            AccountNotice::ConfirmAddress { old: self.old.clone(), new: self.new.clone(), is_move: self.is_move };
        Notice::ToPerson { to: self.new.clone(), pass: self.pass.clone(), matter: Topic::Personal(word) }
    }
}
