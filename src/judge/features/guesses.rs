//! The judge's best guess at a mail that was in doubt: keeping it, and giving it up once to a `yes`.

use crate::judge::state::{Game, GuessCode};
use crate::reason::{Reason, reason};
use crate::record::PlayerId;

/// Any earlier one is forgotten. Gives the code for the letter.
pub fn offer(game: &mut Game, player: PlayerId, guess: Option<&str>) -> Option<GuessCode> {
    game.private.players[player].guess = guess.map(str::to_owned);
    guess.map(|guess| GuessCode::new(&game.current_token(player), guess))
}

/// The guess of the letter with this code, unless it has been used or replaced, or the game has moved.
pub fn take(game: &mut Game, player: PlayerId, code: &GuessCode) -> Result<String, Reason> {
    let token = game.current_token(player);
    let guess = game.private.players[player].guess.take_if(|guess| GuessCode::new(&token, guess) == *code);
    guess.ok_or_else(|| reason!("reading.guess_has_lapsed"))
}
