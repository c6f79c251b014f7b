//! The writer's games: a list of them, or the one that a mail without its token seems to be for.

use super::Hearing;
use crate::judge::{Game, Storage, Summary};
use crate::notation::GameId;
use crate::reason::{Reason, reason};

/// How many games of each sort, live and finished, a list shows.
const LONGEST_LIST: usize = 100;

impl<C: Storage> Hearing<'_, C> {
    /// Nothing is done, but where the game is plain the refusal goes to the seat with its token, so
    /// that a player who has lost his mail can go on. A forger never sees it.
    pub(super) fn without_token(&mut self, named: Option<&GameId>) -> Result<Reason, C::Error> {
        if let Some(bar) = self.bar.take() {
            return Ok(bar);
        }
        if let Some(reason) = self.with_dead_token(named) {
            return Ok(reason);
        }
        let mut games = self.cabinet.games_of(&self.post.from)?;
        games.retain(|(id, is_finished)| named.map_or(!is_finished, |named| named == id));
        Ok(match (&games[..], named) {
            ([], Some(at)) => reason!("judge.unknown_game", at),
            ([], None) => reason!("judge.stranger", from = self.post.from),
            ([(id, _)], _) => {
                let game = self.cabinet.game(id)?;
                self.meant_for = game.and_then(|game| game.player_with(&self.post.from).map(|player| (game, player)));
                reason!("judge.no_token")
            }
            _ => reason!("judge.which_game", games = self.summaries(false)?),
        })
    }

    /// The refusal, if the mail was for a game whose token is no longer good. It will carry a fresh one.
    pub(super) fn with_dead_token(&mut self, named: Option<&GameId>) -> Option<Reason> {
        self.meant_for = self.dead_seat.take_if(|(game, _)| named.is_none_or(|id| id == game.id()));
        self.meant_for.as_ref().map(|_| reason!("code.dead"))
    }

    pub(super) fn summaries(&self, with_finished: bool) -> Result<Vec<Summary>, C::Error> {
        let (finished, live): (Vec<_>, Vec<_>) =
            self.cabinet.games_of(self.owner())?.into_iter().partition(|game| game.1);
        let finished = finished.iter().take(if with_finished { LONGEST_LIST } else { 0 });
        let summary = |game: &Game| game.player_with(self.owner()).map(|player| Summary::of(game, player));
        let mut summaries: Vec<_> = self.opened.iter().filter_map(|opened| summary(&opened.game)).collect();
        for (id, _) in live.iter().take(LONGEST_LIST).chain(finished) {
            // This mail may already have moved one of them on.
            summaries.extend(match self.sitting.as_ref().filter(|sitting| sitting.game.id() == id) {
                Some(sitting) => summary(&sitting.game),
                None => self.cabinet.game(id)?.as_ref().and_then(summary),
            });
        }
        Ok(summaries)
    }
}
