//! The operator ends a game, with a winner, a draw or no result.

use serde::{Deserialize, Serialize};

use crate::judge::features::notify;
use crate::judge::inputs::Context;
use crate::judge::outputs::{ChangedGame, Effects};
use crate::judge::state::Game;
use crate::reason::{Reason, reason};
use crate::record::{Pending, VOID};
use crate::rules::Detail;

/// How the operator ends a game.
#[derive(Serialize, Deserialize)]
pub enum OperatorRuling {
    Winner(String),
    Draw,
    /// It has no result, and is not rated.
    Void,
}

pub fn adjudge(context: &Context, mut game: Game, ruling: &OperatorRuling, why: &str) -> Result<Effects, Reason> {
    let key = context.key_of(&game).ok_or_else(|| reason!("judge.key_lost", key = game.ledger.opening().key))?;
    check(context, &game, ruling, why)?;
    let mut pending = Pending::new(Detail::Story);
    match ruling {
        OperatorRuling::Void => game.ledger.void(why, &mut pending)?,
        OperatorRuling::Draw => game.ledger.adjudge(None, why, &mut pending)?,
        OperatorRuling::Winner(side) => game.ledger.adjudge(Some(side), why, &mut pending)?,
    }
    game.sign(key, &mut pending);
    game.private.answer_deadline = None;
    game.private.hold = None;
    let notices = notify::game_over(&game, &mut pending);
    Ok(Effects::of_game(ChangedGame::new(game, pending), notices))
}

fn check(context: &Context, game: &Game, ruling: &OperatorRuling, why: &str) -> Result<(), Reason> {
    if game.ledger.is_finished() {
        Err(reason!("operator.already_over"))
    } else if matches!(ruling, OperatorRuling::Void) {
        Ok(())
    } else if !game.ledger.has_begun() {
        Err(reason!("operator.not_begun"))
    } else if game.is_operators(context.policy) {
        Err(reason!("operator.own_game"))
    } else if matches!(ruling, OperatorRuling::Draw) && why.starts_with(VOID) {
        Err(reason!("operator.void_or_draw"))
    } else {
        Ok(())
    }
}
