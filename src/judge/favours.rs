//! A pause, a takeback or a replacement: asked for by one player, and granted by another.

use serde::{Deserialize, Serialize};

use super::correspondent::DAY;
use super::{Bulletin, Game, Matter};
use crate::notation::{Address, Whom};
use crate::reason::{Reason, reason};
use crate::record::{Audit, Minutes, Transcript, Witness};
use crate::rules::Detail;

/// After so long without a word, a player may be taken to have gone.
const SILENCE: u64 = 14 * DAY;
/// How long the other side waits for the substitute whom it has named.
const FOR_A_SUBSTITUTE: u64 = 7 * DAY;

/// What has been asked. An order is the way to refuse, and ends a pause too.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Favours {
    /// How many orders the players had given in all.
    as_of: u32,
    pause: Vec<usize>,
    takeback: Option<usize>,
    pub vacancy: Option<(usize, Address)>,
}

struct Historian;

impl Witness for Historian {
    fn needs_history(&self) -> bool {
        true
    }
}

impl Game {
    pub fn is_paused(&self) -> bool {
        let favours = &self.dossier.favours;
        favours.as_of == self.turns()
            && self.players().all(|player| favours.pause.contains(&player) || self.is_automaton(player))
    }

    pub(super) fn announce(&self, bulletin: Bulletin, about: usize) -> Vec<(usize, Matter)> {
        self.tell_the_willing(|| Matter::Bulletin(bulletin, about))
    }

    pub(super) fn pause(&mut self, player: usize) -> Result<Bulletin, Reason> {
        self.ledger.require_begun()?;
        match &mut self.favours().pause {
            asked if asked.contains(&player) => return Err(reason!("mending.asked_already")),
            asked => asked.push(player),
        }
        match self.ledger.is_finished() {
            true => Err(reason!("mending.over")),
            false => Ok(if self.is_paused() { Bulletin::Paused } else { Bulletin::PauseAsked }),
        }
    }

    /// Once all the orders of his mail are played, which would otherwise have refused it.
    pub(super) fn press_for_a_pause(&mut self, player: usize) -> Option<Bulletin> {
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
    pub(super) fn take_back(&mut self, player: usize, record: &str, minutes: &mut Minutes) -> Result<bool, Reason> {
        let replayed = Audit::before(&mut Historian, &Transcript::of(record), None, Detail::Story).ledger;
        let mut ledger =
            replayed.filter(|it| it.head() == self.ledger.head()).ok_or_else(|| reason!("mending.alone"))?;
        // The judge's own player grants it at once.
        let automaton = ledger.opening().automaton.map(|automaton| (player, automaton.player));
        match automaton.or(self.favours().takeback.map(|asker| (asker, player))) {
            Some((asker, granter)) if ledger.are_opposed(asker, granter) => {
                ledger.take_back(asker, granter, minutes)?;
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

    /// Whose seat `asker` may offer to `new`: his own, or that of a player who has gone.
    pub(super) fn seat_to_offer(&self, asker: usize, old: &Whom, new: &Address, now: u64) -> Result<usize, Reason> {
        self.ledger.allow_replacement()?;
        let opponents = self.players().filter(|player| self.ledger.are_opposed(asker, *player));
        let player = match old {
            Whom::Me => asker,
            Whom::Opponent => opponents.min_by_key(|player| !self.ledger.waits_for(*player)).unwrap_or(asker),
            // The answer must not tell a good guess from a bad one.
            Whom::Player(at) => self
                .player_with(at)
                .filter(|_| !self.dossier.is_from_seek)
                .ok_or_else(|| reason!("mending.not_a_player", at))?,
        };
        let clock = self.clock(player);
        if self.players().any(|player| self.address(player).same_mailbox(new)) {
            Err(reason!("judge.address_in_game", at = new, id = self.id()))
        } else if player != asker && self.can_do_without(asker) {
            // His friend would be shown that seat's secrets.
            Err(reason!("free.umpire_replaces"))
        } else if player == asker || self.is_umpire(asker) || clock.is_in_grace() || clock.has_waited(SILENCE, now) {
            Ok(player)
        } else {
            Err(reason!("mending.not_gone", days = SILENCE / DAY))
        }
    }

    /// Only the side that stands to win on time can give more of it.
    pub(super) fn offer_seat(&mut self, asker: usize, player: usize, new: Address, now: u64) {
        if self.ledger.are_opposed(asker, player) {
            self.dossier.players[player].clock.grant(FOR_A_SUBSTITUTE, now);
        }
        self.dossier.favours.vacancy = Some((player, new));
    }

    /// The judge's own player refuses nothing by playing on.
    fn turns(&self) -> u32 {
        self.players().filter(|player| !self.is_automaton(*player)).map(|player| self.ledger.turns(player)).sum()
    }

    /// Less whatever has lapsed.
    fn favours(&mut self) -> &mut Favours {
        let (as_of, favours) = (self.turns(), &mut self.dossier.favours);
        if favours.as_of != as_of {
            *favours = Favours { as_of, vacancy: favours.vacancy.take(), ..Favours::default() };
        }
        favours
    }
}
