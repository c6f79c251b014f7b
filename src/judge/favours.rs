//! A pause or a takeback: asked for by one player, and granted by another.

use serde::{Deserialize, Serialize};

use super::seats::Offer;
use super::{Game, GameNotice, Topic};
use crate::reason::{Reason, reason};
use crate::record::{Audit, Pending, Transcript, Witness};
use crate::rules::Detail;

/// What has been asked. An order is the way to refuse, and ends a pause too.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Favours {
    /// How many orders the players had given in all.
    as_of: u32,
    pause: Vec<usize>,
    takeback: Option<usize>,
    pub offer: Option<Offer>,
}

struct Historian;

impl Witness for Historian {
    fn needs_history(&self) -> bool {
        true
    }
}

impl Game {
    pub fn is_paused(&self) -> bool {
        let favours = &self.private.favours;
        favours.as_of == self.turns()
            && self.players().all(|player| favours.pause.contains(&player) || self.is_automaton(player))
    }

    pub(super) fn announce(&self, bulletin: GameNotice, about: usize) -> Vec<(usize, Topic)> {
        self.tell_the_willing(|| Topic::Bulletin(bulletin, about))
    }

    pub(super) fn pause(&mut self, player: usize) -> Result<GameNotice, Reason> {
        self.ledger.require_begun()?;
        match &mut self.favours().pause {
            asked if asked.contains(&player) => return Err(reason!("mending.asked_already")),
            asked => asked.push(player),
        }
        match self.ledger.is_finished() {
            true => Err(reason!("mending.over")),
            false => Ok(if self.is_paused() { GameNotice::Paused } else { GameNotice::PauseAsked }),
        }
    }

    /// Once all the orders of his mail are played, which would otherwise have refused it.
    pub(super) fn press_for_a_pause(&mut self, player: usize) -> Option<GameNotice> {
        self.favours().pause.retain(|asker| *asker != player);
        self.pause(player).ok()
    }

    /// Says whether there was a pause to end.
    pub(super) fn unpause(&mut self) -> bool {
        let was_paused = self.is_paused();
        self.favours().pause.retain(|_| !was_paused);
        was_paused
    }

    /// Asks, or grants what the other side has asked; says whether it is granted. `record` must be the ledger's own.
    pub(super) fn take_back(
        &mut self,
        player: usize,
        record: &str,
        minutes: &mut Pending,
        now: u64,
    ) -> Result<bool, Reason> {
        let replayed = Audit::before(&mut Historian, &Transcript::of(record), None, Detail::Story).ledger;
        let mut ledger =
            replayed.filter(|it| it.head() == self.ledger.head()).ok_or_else(|| reason!("mending.alone"))?;
        // The judge's own player grants it at once.
        let automaton = ledger.opening().automaton.map(|automaton| (player, automaton.player));
        match automaton.or(self.favours().takeback.map(|asker| (asker, player))) {
            Some((asker, granter)) if ledger.are_opposed(asker, granter) => {
                let undone = ledger.latest_movers(ledger.allow_takeback(asker)?);
                ledger.take_back(asker, granter, minutes)?;
                undone.into_iter().for_each(|mover| self.private.players[mover].clock.take_back(now));
                self.ledger = ledger;
                self.forget_stored_orders();
                self.favours().takeback = None;
                Ok(true)
            }
            Some(_) => Err(reason!("mending.asked_already")),
            None => {
                ledger.allow_takeback(player)?;
                self.favours().takeback = Some(player);
                Ok(false)
            }
        }
    }

    /// The judge's own player refuses nothing by playing on.
    fn turns(&self) -> u32 {
        self.players().filter(|player| !self.is_automaton(*player)).map(|player| self.ledger.turns(player)).sum()
    }

    /// Less whatever has lapsed.
    fn favours(&mut self) -> &mut Favours {
        let (as_of, favours) = (self.turns(), &mut self.private.favours);
        if favours.as_of != as_of {
            *favours = Favours { as_of, offer: favours.offer.take(), ..Favours::default() };
        }
        favours
    }
}
