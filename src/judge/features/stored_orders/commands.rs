//! The commands that store or cancel an order: `if`, `plan`, `always`, `continue` and `cancel`.

use super::play;
use crate::engine::GameState;
use crate::judge::state::Game;
use crate::notation::{Condition, Leg, StoredCommand, Task};
use crate::reason::{Reason, reason};
use crate::record::{Pending, PlayerId};
use crate::rules::{Seat, Turn};

/// Nothing is played until [`play::play_due_orders`], for the mail may have more branches to come.
pub fn store(game: &mut Game, player: PlayerId, command: &StoredCommand, pending: &mut Pending) -> Result<(), Reason> {
    play::note_new_steps(game, pending, false);
    let Game { private, ledger } = game;
    let state = ledger.state();
    let orders = &mut private.players[player].stored_orders;
    let seat = ledger.seat_of(player).ok_or_else(|| reason!("judge.not_begun"))?;
    let is_seen = state.turn() == Turn::Open(seat) && pending.steps.iter().all(|step| step.story.is_none());
    match command {
        StoredCommand::List | StoredCommand::Preview(_) => Ok(()),
        StoredCommand::Cancel(which) => orders.cancel(*which),
        _ if ledger.is_finished() => Err(reason!("stored.game_over")),
        _ if state.rules().is_simultaneous => Err(reason!("stored.all_sealed")),
        StoredCommand::If(conditionals)
            if ledger.hides_orders() && conditionals.iter().any(|it| matches!(it.condition, Condition::Replies(_))) =>
        {
            Err(reason!("stored.orders_hidden"))
        }
        StoredCommand::If(conditionals) => orders.add_line(conditionals),
        StoredCommand::Always(order) => orders.add_standing_order(order),
        StoredCommand::Continue { is_regardless } => {
            if *is_regardless {
                orders.make_plan_regardless();
            }
            orders.start_plan(state, seat, is_seen)
        }
        StoredCommand::Plan(legs) => {
            let is_start_known = !orders.has_new_plan() && matches!(state.turn(), Turn::Open(_));
            check_marches(state, seat, legs, is_start_known)?;
            orders.add_legs(legs)?;
            orders.start_plan(state, seat, is_seen)
        }
    }
}

/// Only the first leg can start from a position that is known. The others are refused only if the rules have no marches.
fn check_marches(state: &GameState, seat: Seat, legs: &[Leg], is_start_known: bool) -> Result<(), Reason> {
    let game = state.require_judged()?;
    if !state.rules().has_marches && legs.iter().any(|leg| matches!(leg.task, Task::March { .. })) {
        return Err(reason!("stored.no_marches"));
    }
    match legs.first().map(|leg| &leg.task) {
        Some(&Task::March { from, to }) if is_start_known => game.march(seat, from, to).map(drop),
        _ => Ok(()),
    }
}
