//! A letter that a mail server has held up or cut down. Its reader's clock must not pay for that.

use super::deadlines;
use crate::judge::inputs::{Context, Storage};
use crate::judge::outputs::{ChangedGame, Effects, Topic};
use crate::judge::state::{Game, Token};
use crate::record::PlayerId;
use crate::time::{Seconds, Timestamp};

/// What a late letter must say, in its reader's own zone.
pub struct Delay {
    pub written: String,
    /// Each player's, in the order of the game.
    pub deadlines: Vec<Option<String>>,
    pub reader: PlayerId,
}

/// For a letter with this token that is about to go. `also_waiting` are the players whose own letters are as late.
pub fn describe_delay<S: Storage>(
    context: &Context,
    token: &Token,
    written: Timestamp,
    also_waiting: &[PlayerId],
    storage: &S,
) -> Result<Option<Delay>, S::Error> {
    let Some((mut game, reader)) = game_and_reader(token, storage)? else { return Ok(None) };
    for player in also_waiting {
        excuse(&mut game, *player, written, context.now);
    }
    excuse(&mut game, reader, written, context.now);
    game.private.players[reader].zone = storage.correspondent(game.address(reader))?.zone();
    let deadlines = game.players().map(|player| game.deadline_shown(player, reader)).collect();
    Ok(Some(Delay { written: game.zone(reader).show(written), deadlines, reader }))
}

/// For a letter with this token that has gone, well after it was `written`.
pub fn excuse_late_letter<S: Storage>(
    context: &Context,
    token: &Token,
    written: Timestamp,
    storage: &S,
) -> Result<Effects, S::Error> {
    let Some((mut game, reader)) = game_and_reader(token, storage)? else { return Ok(Effects::default()) };
    excuse(&mut game, reader, written, context.now);
    Ok(Effects::of_game(ChangedGame::without_entries(game), Vec::new()))
}

/// A letter with this token has gone without the `files` that `sender` had for its reader.
pub fn report_files_left_out<S: Storage>(
    token: &Token,
    sender: PlayerId,
    files: Vec<String>,
    storage: &S,
) -> Result<Effects, S::Error> {
    let Some((game, reader)) = game_and_reader(token, storage)? else { return Ok(Effects::default()) };
    Ok(Effects::of_game(ChangedGame::without_entries(game), vec![(sender, Topic::FilesLeftOut { reader, files })]))
}

fn excuse(game: &mut Game, player: PlayerId, written: Timestamp, now: Timestamp) {
    game.private.players[player].clock.excuse(written, now);
    deadlines::postpone_answer(game, player, Seconds::ZERO, now);
}

fn game_and_reader<S: Storage>(token: &Token, storage: &S) -> Result<Option<(Game, PlayerId)>, S::Error> {
    let Some(game) = storage.game(&token.game)? else { return Ok(None) };
    Ok(game.owner_of(token).map(|reader| (game, reader)))
}
