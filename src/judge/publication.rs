//! A game goes into the archive only when everybody who is named in it has agreed.

use super::{Effects, Game, Memo, Storage};
use crate::notation::Address;

impl Game {
    pub fn is_published(&self) -> bool {
        // What 0.1.0 put in the archive stays there.
        let was_filed_unasked = self.private.ended.is_none() && !self.private.is_private;
        self.ledger.has_begun() && self.ledger.is_finished() && (was_filed_unasked || self.is_agreed_public())
    }

    pub fn is_agreed_public(&self) -> bool {
        self.players().all(|player| self.publishes(player)) && !self.names_somebody_gone()
    }

    /// Whether it names somebody who has left it, or has been forgotten, without agreeing.
    pub fn names_somebody_gone(&self) -> bool {
        let former = &self.private.former;
        former.len() < self.ledger.replaced().len()
            || former.iter().any(|former| !former.publishes)
            || self.players().any(|player| self.address(player).is_nobody())
    }

    pub fn publishes(&self, player: usize) -> bool {
        self.private.players[player].publishes || self.is_automaton(player)
    }

    pub(super) fn publish(&mut self, player: usize) {
        self.private.players[player].publishes = true;
        self.private.is_private &= !self.is_agreed_public();
    }

    pub(super) fn make_private(&mut self, player: usize) {
        (self.private.players[player].publishes, self.private.is_private) = (false, true);
    }

    /// For somebody who is about to be forgotten, and so can never give it again.
    pub(super) fn withdraw_consent_of(&mut self, gone: &Address) {
        let mut was_named = false;
        for (_, publishes) in self.consents().filter(|(address, _)| address.same_mailbox(gone)) {
            (*publishes, was_named) = (false, true);
        }
        if was_named && self.ledger.is_finished() {
            self.private.ended.get_or_insert(0);
        }
    }

    fn consents(&mut self) -> impl Iterator<Item = (&Address, &mut bool)> {
        let seated = self.private.players.iter_mut().map(|seat| (&seat.address, &mut seat.publishes));
        seated.chain(self.private.former.iter_mut().map(|former| (&former.address, &mut former.publishes)))
    }
}

impl Effects {
    /// For a game that has just ended. A free game holds its players' own letters, so it needs their word each time.
    pub(super) fn apply_standing_consents<C: Storage>(&mut self, index: usize, cabinet: &C) -> Result<(), C::Error> {
        let game = &mut self.games[index].game;
        if game.private.is_private || game.ledger.state().rules().is_free() {
            return Ok(());
        }
        for (address, publishes) in game.consents() {
            *publishes |= match self.people.get(&address.mailbox()) {
                Some(person) => person.publishes,
                None => cabinet.correspondent(address)?.publishes,
            };
        }
        Ok(())
    }

    /// `publish` stands for his later games, and puts his name in the site's standings, until `private`.
    pub(super) fn set_standing_consent<C: Storage>(
        &mut self,
        owner: &Address,
        publishes: bool,
        cabinet: &C,
    ) -> Result<(), C::Error> {
        if std::mem::replace(&mut self.person(owner, cabinet)?.publishes, publishes) && !publishes {
            self.memos.push(Memo::unpublished(owner));
        }
        self.contests.are_names_changed = true;
        Ok(())
    }
}
