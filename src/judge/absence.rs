//! A player whom the judge's mail is not reaching. His opponent is told, and nothing else changes:
//! he keeps his seat, and his next mail puts all right.

use super::game::Absence;
use super::{Cabinet, Decision, Desk, Game, Matter, Token};

impl Game {
    /// Gives the notices, if it is news.
    pub(super) fn mark_absent(&mut self, player: usize, absence: Absence) -> Vec<(usize, Matter)> {
        let is_news = self.dossier.players[player].absence.replace(absence) != Some(absence);
        let mut tidings = self.tell_the_willing(|| Matter::Absent);
        tidings.retain(|(reader, _)| is_news && self.dossier.players[*reader].absence.is_none());
        tidings
    }
}

impl Desk<'_> {
    /// `tokens` are those in the Message-ID of a mail that has come back. Nobody but its reader has
    /// them, so nobody else can forge his bounce.
    pub fn bounced<C: Cabinet>(&self, tokens: &[Token], cabinet: &C) -> Result<Decision, C::Error> {
        let mut decision = Decision::default();
        for token in tokens {
            let live = cabinet.game(&token.game)?.filter(|game| !game.ledger.is_finished());
            let Some(player) = live.and_then(|game| game.owner_of(token)) else { continue };
            let Some(index) = decision.take_up(&token.game, cabinet)? else { continue };
            let tidings = decision.games[index].game.mark_absent(player, Absence::Bounced);
            decision.tell(index, tidings);
        }
        Ok(decision)
    }
}
