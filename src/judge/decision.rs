//! What comes of a mail or a deadline: games to save, and notices to send.

use super::{Game, Matter, Notice};
use crate::record::Minutes;

/// To be stored whole, or not at all, before any of it is sent.
#[derive(Default)]
pub struct Decision {
    pub games: Vec<Touched>,
    pub notices: Vec<Notice>,
}

/// A game that was opened, changed or asked about.
pub struct Touched {
    pub game: Game,
    pub minutes: Minutes,
    pub is_changed: bool,
    /// For each player, the entries up to the head that no earlier mail has carried to him. So his
    /// mail alone comes to hold the whole record.
    pub untold: Vec<Vec<String>>,
}

impl Touched {
    pub(super) fn new(mut game: Game, minutes: Minutes, is_changed: bool) -> Self {
        game.dossier.players.iter_mut().for_each(|player| player.untold.extend(minutes.entries.iter().cloned()));
        let untold = game.dossier.players.iter().map(|player| player.untold.clone()).collect();
        Self { game, minutes, is_changed, untold }
    }
}

impl Decision {
    /// Gives the game's index.
    pub(super) fn add(&mut self, mut touched: Touched, tidings: Vec<(usize, Matter)>) -> usize {
        let game = self.games.len();
        for (player, matter) in tidings {
            touched.game.dossier.players[player].untold.clear();
            self.notices.push(Notice::ToPlayer { game, player, matter });
        }
        self.games.push(touched);
        game
    }
}
