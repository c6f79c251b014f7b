//! Entering an order that stays secret until the game ends, in a judged game or a free one.

use crate::judge::state::Game;
use crate::reason::{Reason, reason};
use crate::record::{Pending, SealedOrder, TrueGame};
use crate::rules::Seat;

/// The game as it really is, secrets and all. `None` if its rules have no secrets.
pub fn true_game(game: &Game) -> Option<TrueGame> {
    game.private.secrets.as_ref()?.true_game(&game.ledger)
}

pub fn require_true_game(game: &Game) -> Result<TrueGame, Reason> {
    true_game(game).ok_or_else(|| reason!("operator.secret_lost"))
}

/// `order` is in the record's spelling. `verbatim` is the same as its readers get it, if that differs.
pub fn enter(
    game: &mut Game,
    truth: &mut TrueGame,
    seat: Seat,
    order: String,
    verbatim: Option<String>,
    pending: &mut Pending,
) -> Result<(), Reason> {
    let nonce = game.private.keyed_hash(format_args!("nonce {} {order}", game.ledger.head().0));
    let secrets = game.private.secrets.as_mut().ok_or_else(|| reason!("operator.secret_lost"))?;
    secrets.enter(&mut game.ledger, truth, SealedOrder { seat, nonce, order }, verbatim, pending)
}
