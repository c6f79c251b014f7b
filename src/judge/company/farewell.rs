//! `forget me`. No record has an address in it, only a blinded mark, so every record stays valid.

use super::SocialNotice;
use crate::judge::game::Absence;
use crate::judge::sitting::Sitting;
use crate::judge::{ChangedGame, Context, Effects, Game, Memo, Notice, Storage};
use crate::notation::{Address, GameId};
use crate::record::Pending;
use crate::rules::Detail;

/// Where the store has an address, by any spelling.
#[derive(Default)]
pub struct Mentions {
    pub games: Vec<GameId>,
    /// Whose entries name it.
    pub people: Vec<Address>,
}

impl Context<'_> {
    /// Ends the games of one person, who may have several addresses. Those go last of all, when the decision is settled.
    pub(in crate::judge) fn forget<C: Storage>(
        &self,
        addresses: Vec<Address>,
        cabinet: &C,
    ) -> Result<Effects, C::Error> {
        let memos = addresses.iter().map(Memo::forgotten).collect();
        let mut decision = Effects { forgotten: addresses, memos, ..Effects::default() };
        let (mut resigned, mut declined, mut left) = (Vec::new(), Vec::new(), Vec::new());
        let mut ids = Vec::new();
        for address in &decision.forgotten {
            ids.extend(cabinet.mentions(address)?.games);
        }
        ids.sort();
        ids.dedup();
        for id in ids {
            let Some(game) = cabinet.game(&id)? else { continue };
            let seat = game.players().find(|player| decision.is_forgotten(game.address(*player)));
            let Some(player) = seat.filter(|_| !game.ledger.is_finished()) else {
                decision.add(ChangedGame::new(game, Pending::new(Detail::Story), true), Vec::new());
                continue;
            };
            let ledger = &self.give_up(&mut decision, game, player).ledger;
            match (ledger.is_finished(), ledger.has_begun()) {
                (true, true) => resigned.push(id),
                (true, false) => declined.push(id),
                (false, _) => left.push(id),
            }
        }
        decision.notices.push(Notice::ToSender(SocialNotice::Farewell { resigned, declined, left }.into()));
        Ok(decision)
    }

    /// A game that can take no order, such as one on hold, is left as it stands.
    fn give_up<'d>(&self, decision: &'d mut Effects, game: Game, player: usize) -> &'d Game {
        let (mut touched, mut tidings) = match self.key_of(&game) {
            Some(key) => {
                let token = game.current_token(player);
                let mut sitting = Sitting::new(game, player, &[token]);
                sitting.give_up();
                sitting.close(self, key)
            }
            None => (ChangedGame::new(game, Pending::new(Detail::Story), true), Vec::new()),
        };
        if !touched.game.ledger.is_finished() {
            tidings.extend(touched.game.mark_absent(player, Absence::Stopped));
        }
        touched.is_changed = true;
        let index = decision.add(touched, tidings);
        &decision.games[index].game
    }
}

impl Effects {
    fn is_forgotten(&self, address: &Address) -> bool {
        self.forgotten.iter().any(|forgotten| forgotten.same_mailbox(address))
    }

    /// Takes the forgotten out of all that will be stored, and of all that will be sent but the farewell.
    pub(in crate::judge) fn erase<C: Storage>(&mut self, cabinet: &C) -> Result<(), C::Error> {
        for gone in self.forgotten.clone() {
            let is_his = |address: &Address| address.same_mailbox(&gone);
            for ChangedGame { game, .. } in &mut self.games {
                game.private.gallery.watchers.retain(|watcher| !is_his(watcher));
                game.private.screen.iter_mut().for_each(|screen| screen.forget_addresses());
                game.private.favours.offer.take_if(|offer| is_his(&offer.to));
                game.withdraw_consent_of(&gone);
                for former in game.private.former.iter_mut().filter(|former| is_his(&former.address)) {
                    (former.address, former.name) = (Address::nobody(former.player), None);
                }
                for (player, seat) in game.private.players.iter_mut().enumerate().filter(|it| is_his(&it.1.address)) {
                    (seat.address, seat.tenancy, seat.untold) = (Address::nobody(player), seat.tenancy + 1, 0);
                    seat.book = Default::default();
                }
            }
            for other in cabinet.mentions(&gone)?.people {
                let person = self.person(&other, cabinet)?;
                person.speaks_for.retain(|address| !is_his(address));
                person.claims.retain(|claim| !is_his(&claim.old));
                person.asked_for.take_if(|address| is_his(address));
            }
            self.move_seeks(&gone, None, cabinet)?;
            self.contests.forget(&gone, cabinet)?;
            self.notices.retain(|notice| match notice {
                Notice::ToPerson { to, .. } | Notice::ToReader { to, .. } => !is_his(to),
                _ => true,
            });
        }
        self.people.retain(|mailbox, _| self.forgotten.iter().all(|gone| gone.mailbox() != *mailbox));
        Ok(())
    }
}
