//! A letter that a server has held up or refused. Its reader's clock must not pay for that.

use super::{Context, Effects, Game, Storage, Token, Topic};
use crate::record::Pending;
use crate::rules::Detail;

/// What a late letter must say, in its reader's own zone.
pub struct Delay {
    pub written: String,
    /// Each player's, in the order of the game.
    pub deadlines: Vec<Option<String>>,
    pub reader: usize,
}

impl Context<'_> {
    /// For a letter with this token that is about to go. `also_waiting` are the players whose own letters are as late.
    pub fn delay<C: Storage>(
        &self,
        token: &Token,
        written: u64,
        also_waiting: &[usize],
        cabinet: &C,
    ) -> Result<Option<Delay>, C::Error> {
        let Some((mut game, reader)) = seat(token, cabinet)? else { return Ok(None) };
        for player in also_waiting.iter().chain([&reader]) {
            self.excuse(&mut game, *player, written);
        }
        game.private.players[reader].zone = cabinet.correspondent(game.address(reader))?.zone();
        let deadlines = game.players().map(|player| game.deadline_shown(player, reader)).collect();
        Ok(Some(Delay { written: game.zone(reader).show(written), deadlines, reader }))
    }

    /// Once it has gone.
    pub fn sent_late<C: Storage>(&self, token: &Token, written: u64, cabinet: &C) -> Result<Effects, C::Error> {
        let Some((mut game, reader)) = seat(token, cabinet)? else { return Ok(Effects::default()) };
        self.excuse(&mut game, reader, written);
        Ok(Effects::about(game, Pending::new(Detail::Story), Vec::new()))
    }

    /// A letter with this token has gone without the `files` that `sender` had for its reader.
    pub fn files_left_out<C: Storage>(
        &self,
        token: &Token,
        sender: usize,
        files: Vec<String>,
        cabinet: &C,
    ) -> Result<Effects, C::Error> {
        let Some((game, reader)) = seat(token, cabinet)? else { return Ok(Effects::default()) };
        Ok(Effects::about(game, Pending::new(Detail::Story), vec![(sender, Topic::FilesLeftOut { reader, files })]))
    }
}

fn seat<C: Storage>(token: &Token, cabinet: &C) -> Result<Option<(Game, usize)>, C::Error> {
    Ok(cabinet.game(&token.game)?.and_then(|game| game.owner_of(token).map(|player| (game, player))))
}
