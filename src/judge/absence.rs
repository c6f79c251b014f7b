//! A player whom the judge's mail is not reaching. His opponent is told, and he keeps his seat. If the
//! fault is not plainly his own, his clock waits until the judge has written again.

use super::correspondent::{DAY, HOUR};
use super::game::Absence;
use super::{Context, Effects, Game, Storage, Token, Topic};
use crate::record::Phase;

/// To somebody who has nothing to lose by its not coming.
const MOST_IDLE_RESENDS: u32 = 3;

impl Game {
    /// Gives the notices, if it is news.
    pub(super) fn mark_absent(&mut self, player: usize, absence: Absence) -> Vec<(usize, Topic)> {
        let is_news = self.private.players[player].absence.replace(absence) != Some(absence);
        let mut tidings = self.tell_the_willing(|| Topic::Absent);
        tidings.retain(|(reader, _)| is_news && self.private.players[*reader].absence.is_none());
        tidings
    }

    /// Whether a letter to him has come back, and another is to follow.
    pub fn will_resend(&self, player: usize) -> bool {
        self.private.players[player].resend_at.is_some()
    }

    /// The letters that are due to go in place of ones that came back.
    pub(super) fn resend(&mut self, now: u64) -> Vec<(usize, Topic)> {
        let mut tidings = Vec::new();
        for player in self.players() {
            let seat = &mut self.private.players[player];
            if seat.resend_at.take_if(|at| *at <= now).is_some() {
                seat.clock.excuse_until(now);
                let is_in_prose = self.ledger.state().rules().is_free() && self.ledger.has_begun();
                tidings.extend(is_in_prose.then_some((player, Topic::Returned)));
                tidings.push((player, self.as_it_stands()));
            }
        }
        tidings
    }
}

impl Context<'_> {
    /// `tokens` are those in the Message-ID of a mail that has come back. Nobody but its reader has
    /// them, so nobody else can forge his bounce. `written` is its time, unless the fault is plainly his.
    pub fn bounced<C: Storage>(
        &self,
        tokens: &[Token],
        written: Option<u64>,
        cabinet: &C,
    ) -> Result<Effects, C::Error> {
        let mut decision = Effects::default();
        for token in tokens {
            let live = cabinet.game(&token.game)?.filter(|game| !game.ledger.is_finished());
            let Some(player) = live.and_then(|game| game.owner_of(token)) else { continue };
            let Some(index) = decision.take_up(&token.game, cabinet)? else { continue };
            let game = &mut decision.games[index].game;
            if let Some(written) = written {
                self.plan_to_write_again(game, player, written);
            }
            let tidings = game.mark_absent(player, Absence::Bounced);
            decision.tell(index, tidings);
        }
        Ok(decision)
    }

    /// After an hour, and then after longer each time, up to a day.
    fn plan_to_write_again(&self, game: &mut Game, player: usize, written: u64) {
        let is_a_mere_challenge = game.ledger.phase() == Phase::Inviting && !game.private.stakes.is_in_a_tournament();
        let could_lose = game.ledger.waits_for(player) && !is_a_mere_challenge;
        let seat = &mut game.private.players[player];
        if seat.resend_at.is_none() && (could_lose || seat.resends < MOST_IDLE_RESENDS) {
            seat.resend_at = Some(self.now + DAY.min(HOUR << (2 * seat.resends.min(3))));
            seat.resends += 1;
        }
        let Some(resend_at) = seat.resend_at else { return };
        seat.clock.excuse(written, resend_at);
        self.put_off_the_due(game, player, resend_at.saturating_sub(self.now));
    }
}
