//! `forget me`. No record has an address in it, only a blinded mark, so every record stays valid.

use super::Circular;
use crate::judge::game::Absence;
use crate::judge::porter::Porter;
use crate::judge::sitting::Sitting;
use crate::judge::{Cabinet, Decision, Game, Matter, Notice, Touched};
use crate::notation::{Address, Command, GameId, Gesture, Instruction};
use crate::record::Minutes;
use crate::rules::Detail;

/// Where the store has an address, by any spelling.
#[derive(Default)]
pub struct Mentions {
    pub games: Vec<GameId>,
    /// Whose entries name it.
    pub people: Vec<Address>,
}

impl<C: Cabinet> Porter<'_, C> {
    /// Ends his games. The address itself goes last of all, when the decision is settled.
    pub fn forget(&self, owner: &Address) -> Result<Decision, C::Error> {
        let mut decision = Decision { forgotten: vec![owner.clone()], ..Decision::default() };
        decision.forgotten.extend(Some(self.post.from.clone()).filter(|from| !from.same_mailbox(owner)));
        let (mut resigned, mut declined, mut left) = (Vec::new(), Vec::new(), Vec::new());
        let mut ids = Vec::new();
        for address in &decision.forgotten {
            ids.extend(self.cabinet.mentions(address)?.games);
        }
        ids.sort();
        ids.dedup();
        for id in ids {
            let Some(game) = self.cabinet.game(&id)? else { continue };
            let seat = game.players().find(|player| decision.is_forgotten(game.address(*player)));
            let Some(player) = seat.filter(|_| !game.ledger.is_finished()) else {
                decision.add(Touched::new(game, Minutes::new(Detail::Story), true), Vec::new());
                continue;
            };
            let ledger = &self.give_up(&mut decision, game, player).ledger;
            match (ledger.is_finished(), ledger.has_begun()) {
                (true, true) => resigned.push(id),
                (true, false) => declined.push(id),
                (false, _) => left.push(id),
            }
        }
        decision.notices.push(Notice::ToSender(Circular::Farewell { resigned, declined, left }.into()));
        Ok(decision)
    }

    /// A game that can take no order, such as one on hold, is left as it stands.
    fn give_up<'d>(&self, decision: &'d mut Decision, game: Game, player: usize) -> &'d Game {
        let command = if game.ledger.has_begun() { Command::Gesture(Gesture::Resign) } else { Command::Decline };
        let (mut touched, mut tidings) = match self.desk.key_of(&game) {
            Some(key) => {
                let (mut sitting, source) = (Sitting::new(game, player, &self.post.tokens), command.to_string());
                let _ = sitting.hear(&Instruction { command, seat: None, source: &source }, self.post);
                sitting.close(self.desk, key)
            }
            None => (Touched::new(game, Minutes::new(Detail::Story), true), Vec::new()),
        };
        if !touched.game.ledger.is_finished() {
            tidings.extend(touched.game.mark_absent(player, Absence::Stopped));
        }
        touched.is_changed = true;
        let index = decision.add(touched, tidings);
        &decision.games[index].game
    }
}

impl Decision {
    fn is_forgotten(&self, address: &Address) -> bool {
        self.forgotten.iter().any(|forgotten| forgotten.same_mailbox(address))
    }

    /// Takes the forgotten out of all that will be stored, and of all that will be sent but the farewell.
    pub(in crate::judge) fn erase<C: Cabinet>(&mut self, cabinet: &C) -> Result<(), C::Error> {
        for gone in self.forgotten.clone() {
            let is_his = |address: &Address| address.same_mailbox(&gone);
            for Touched { game, .. } in &mut self.games {
                game.dossier.gallery.watchers.retain(|watcher| !is_his(watcher));
                game.dossier.screen.iter_mut().for_each(|screen| screen.forget_addresses());
                game.dossier.favours.vacancy.take_if(|(_, substitute)| is_his(substitute));
                for (player, seat) in game.dossier.players.iter_mut().enumerate().filter(|it| is_his(&it.1.address)) {
                    (seat.address, seat.tenancy, seat.untold) = (Address::nobody(player), seat.tenancy + 1, Vec::new());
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
                Notice::ToPerson { to, matter, .. } => {
                    !is_his(to) || matches!(matter, Matter::Company(Circular::Farewell { .. }))
                }
                Notice::ToReader { to, .. } => !is_his(to),
                _ => true,
            });
        }
        self.people.retain(|mailbox, _| self.forgotten.iter().all(|gone| gone.mailbox() != *mailbox));
        Ok(())
    }
}
