//! With sealed dice, a link that is kept back forfeits the game. Otherwise a player who had learnt
//! that a throw was bad could simply stop.

use serde::{Deserialize, Serialize};

use super::correspondent::{DAY, HOUR};
use super::{Decision, Desk, Game, Matter, News};
use crate::notation::Address;
use crate::record::Minutes;
use crate::rules::Detail;

/// However long the judge was down, nobody forfeits without this many days' warning.
pub const DAYS_OF_WARNING: u32 = 2;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Due {
    /// When to look again, in seconds since 1970.
    pub at: u64,
    pub is_warned: bool,
    /// As the players were last told it.
    pub days: u32,
}

impl Desk<'_> {
    pub(super) fn start_the_clock(&self, game: &mut Game) {
        let days = self.policy.days_for_a_link;
        let at = self.now + u64::from(days.saturating_sub(DAYS_OF_WARNING)) * DAY;
        game.dossier.due = game.ledger.is_owed_for_dice().then_some(Due { at, is_warned: false, days });
    }

    /// For a game whose time has come, once all waiting mail is judged. `is_held` says whether mail to
    /// an address has still not left the judge, in which case its owner is not to blame.
    pub fn expire(&self, mut game: Game, is_held: impl Fn(&Address) -> bool) -> Decision {
        let key = self.keys.get(game.ledger.opening().key).filter(|_| game.dossier.hold.is_none());
        let Some((due, key)) = game.dossier.due.filter(|due| due.at <= self.now).zip(key) else {
            return Decision::default();
        };
        let late: Vec<_> = game.players().filter(|player| game.ledger.waits_for(*player)).collect();
        let mut minutes = Minutes::new(Detail::Story);
        let mut tidings = Vec::new();
        if late.iter().any(|player| is_held(game.address(*player))) {
            game.dossier.due = Some(Due { at: self.now + HOUR, is_warned: false, ..due });
        } else if !due.is_warned {
            let at = self.now + u64::from(DAYS_OF_WARNING) * DAY;
            game.dossier.due = Some(Due { at, is_warned: true, days: DAYS_OF_WARNING });
            tidings.extend(late.iter().map(|player| (*player, Matter::Report(News::default()))));
        } else {
            game.dossier.due = None;
            if game.ledger.forfeit(&mut minutes).is_ok() {
                game.ledger.sign(key, &mut minutes);
                tidings = game.tell_the_end(&mut minutes);
            }
        }
        Decision::about(game, minutes, tidings)
    }
}
