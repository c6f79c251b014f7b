//! Entering a free game's acts in the record, openly or as a secret.

use crate::engine::CheckedOrder;
use crate::free::Act;
use crate::judge::features::secret_orders;
use crate::judge::state::{Game, chain_links};
use crate::reason::{Reason, reason};
use crate::record::{Pending, PlayerId, TrueGame};
use crate::rules::Seat;

/// An act that has been tried on a copy of the game.
pub struct PreparedAct {
    /// As the record has it.
    pub recorded: Act,
    /// As its readers get it, with any mail address that it had.
    pub verbatim: Act,
}

/// `truth` is the game with its secrets, if it has any, and is kept up to date. Says whether the act was open.
pub fn enter(
    game: &mut Game,
    truth: Option<&mut TrueGame>,
    seat: Seat,
    act: &PreparedAct,
    pending: &mut Pending,
) -> Result<bool, Reason> {
    let PreparedAct { recorded, verbatim } = act;
    if let Some(truth) = truth
        && recorded.secret_kind().is_some()
    {
        let verbatim = (recorded != verbatim).then(|| verbatim.to_string());
        secret_orders::enter(game, truth, seat, recorded.to_string(), verbatim, pending)?;
        return Ok(false);
    }
    enter_openly(game, seat, recorded, pending)?;
    Ok(true)
}

/// These players are out of time, and the umpire gets his digest without their orders.
pub fn go_on_without(game: &mut Game, late: &[PlayerId], pending: &mut Pending) {
    for &player in late {
        game.private.players[player].was_late = true;
        // He is awaited, so it cannot be refused.
        let _ = enter_openly(game, player.free_seat(), &Act::Late, pending);
    }
}

fn enter_openly(game: &mut Game, seat: Seat, act: &Act, pending: &mut Pending) -> Result<(), Reason> {
    let CheckedOrder::Open(order) = game.ledger.check_act(seat, act)? else {
        return Err(reason!("table.must_be_sealed"));
    };
    game.ledger.play_order(order, &mut chain_links(&game.private.chain), pending);
    Ok(())
}
