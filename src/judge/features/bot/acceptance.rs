//! The bot accepts a game as soon as it is asked: at the invitation, and when the chain is renewed. It answers an
//! offer of a draw as promptly.

use crate::dice::Digest;
use crate::engine::CheckedOrder;
use crate::notation::ResignOrDraw;
use crate::record::{BotSeat, Ledger, Pending, SigningKey};

pub fn accept_for_bot(ledger: &mut Ledger, key: &SigningKey, pending: &mut Pending) {
    let Some(BotSeat { player, .. }) = ledger.opening().bot else { return };
    // Its salt is never the last, so nothing is thrown.
    if ledger.accept(player, BotSeat::acceptance(), &mut |_| Digest::default(), pending).is_ok() {
        ledger.sign(key, pending);
    }
}

/// For an offer that has just been made. One that it does not take lapses with its next order.
pub fn take_fair_draw(ledger: &mut Ledger, pending: &mut Pending) {
    let Some(seat) = ledger.opening().bot.and_then(|bot| ledger.seat_of(bot.player)) else { return };
    let state = ledger.state();
    if let Ok(CheckedOrder::Open(order)) = ledger.check_order(seat, &ResignOrDraw::Draw.to_string())
        && state.judged().is_some_and(|game| game.would_take_draw(seat, state.orders()))
    {
        // A draw throws nothing.
        ledger.play_order(order, &mut |_| Digest::default(), pending);
    }
}
