//! Playing whatever stored orders are due, until somebody must be asked.

use std::mem;

use crate::engine::GameState;
use crate::judge::state::{Game, Player, chain_links};
use crate::reason::{Reason, reason};
use crate::record::{Cloak, GivenOrder, Pending, PlayerId};
use crate::rules::{Seat, Turn};

/// No one mail sets off more stored orders than this, so two sets that answer each other stop.
const LONGEST_RUN: usize = 100;
/// An order may throw past this, but no order follows it in the same mail.
pub const MOST_DICE_IN_A_MAIL: usize = 20_000;

pub fn dice_thrown(pending: &Pending) -> usize {
    pending.steps.iter().filter_map(|step| step.throw.as_ref()).map(|throw| throw.dice.len()).sum()
}

/// Says whether any order was played. Call it once, after all that a mail has done to move the game on and
/// before that is signed.
pub fn play_due_orders(game: &mut Game, pending: &mut Pending) -> bool {
    note_new_steps(game, pending, false);
    let mut played = 0;
    while game.takes_orders()
        && let Turn::Open(seat) = game.ledger.state().turn()
        && let Some(player) = game.ledger.player_at(seat)
        && game.stored_orders(player).may_have_order_due()
    {
        let Game { private, ledger } = game;
        let obstacle = obstacle(ledger.state(), seat, pending, played);
        let Some(due) = private.players[player].stored_orders.choose(ledger, seat, obstacle) else { break };
        ledger.play_stored_order(
            due.order,
            Cloak::Nonce(private.nonce(ledger)),
            &mut chain_links(&private.chain),
            pending,
        );
        private.keep_hidden_orders(ledger);
        played += 1;
        note_new_steps(game, pending, due.is_standing);
    }
    if game.ledger.is_finished() {
        for player in &mut game.private.players {
            player.stored_orders.clear_at_game_end();
        }
    }
    played > 0
}

/// Why no stored order may be played for this seat, after a `run` of them.
fn obstacle(state: &GameState, seat: Seat, pending: &Pending, run: usize) -> Option<Reason> {
    let is_offered_a_draw = state.draw_offered_by().is_some_and(|offerer| state.side(offerer) != state.side(seat));
    if is_offered_a_draw && !pending.entries.is_empty() {
        // To play on would turn the offer down unseen.
        Some(reason!("stored.draw_offered"))
    } else if run >= LONGEST_RUN || dice_thrown(pending) >= MOST_DICE_IN_A_MAIL {
        Some(reason!("stored.long_run", run))
    } else {
        None
    }
}

/// Shows everybody's stored orders the steps that they have not seen. `is_standing` says that a standing order made them.
pub fn note_new_steps(game: &mut Game, pending: &mut Pending, is_standing: bool) {
    let Game { private, ledger } = game;
    let state = ledger.state();
    let already_seen = mem::replace(&mut pending.steps_seen, pending.steps.len());
    for step in pending.steps.iter().skip(already_seen) {
        let Some(story) = &step.story else { continue };
        for (player, Player { stored_orders, .. }) in PlayerId::enumerate(&mut private.players) {
            let Some(side) = ledger.seat_of(player).map(|seat| state.side(seat)) else { continue };
            let mut is_own = false;
            let mut own_order = None;
            if let [GivenOrder { seat, text, .. }] = &step.given[..] {
                is_own = ledger.player_at(*seat) == Some(player);
                if is_own && !is_standing {
                    own_order = Some((*seat, text.as_str()));
                    stored_orders.note_own_order(side, story);
                } else if state.side(*seat) != side {
                    stored_orders.note_reply(*seat, text, story);
                }
            }
            stored_orders.keep_plan_up(side, own_order, story);
            stored_orders.note_new_position(story, is_own && is_standing);
        }
    }
}
