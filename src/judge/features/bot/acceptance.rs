//! The bot accepts a game as soon as it is asked: at the invitation, and when the chain is renewed.

use crate::dice::Digest;
use crate::record::{BotSeat, Ledger, Pending, SigningKey};

pub fn accept_for_bot(ledger: &mut Ledger, key: &SigningKey, pending: &mut Pending) {
    let Some(BotSeat { player, .. }) = ledger.opening().bot else { return };
    // Its salt is never the last, so nothing is thrown.
    if ledger.accept(player, BotSeat::acceptance(), &mut |_| Digest::default(), pending).is_ok() {
        ledger.sign(key, pending);
    }
}
