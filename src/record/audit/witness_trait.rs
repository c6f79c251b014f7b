//! Somebody who knows what a player really sent, and can hold the record to it.

use std::ops::RangeInclusive;

use crate::reason::Reason;
use crate::record::entry::Entry;
use crate::record::ledger::{Ledger, SealedOrder};
use crate::rules::Seat;

/// `window` is the prompt numbers that he could have been answering. An error is blamed as `Blame::Disputed`.
pub trait Witness {
    /// Whether the ledger must be able to take back an order when the record ends.
    fn needs_history(&self) -> bool {
        false
    }

    /// The orders that the record hides so far, if he is the judge.
    fn hidden_orders(&self) -> &[SealedOrder] {
        &[]
    }

    /// A salt, a commitment or a refusal to play.
    fn answer(&mut self, _ledger: &Ledger, _entry: &Entry) -> Result<(), Reason> {
        Ok(())
    }

    /// The seat has sealed an order in place of another, which answered some prompt below `since`.
    fn changed_seal(&mut self, _seat: Seat, _since: u64) {}

    /// `ledger` stands just before the order. A secret one is shown when it is opened.
    fn order(
        &mut self,
        _ledger: &Ledger,
        _seat: Seat,
        _order: &str,
        _window: RangeInclusive<u64>,
    ) -> Result<(), Reason> {
        Ok(())
    }

    /// The same for one that is marked as stored. `was_asked` says that the judge had signed this
    /// position, and so had asked the player for his order.
    fn stored_order(
        &mut self,
        _ledger: &Ledger,
        _seat: Seat,
        _order: &str,
        _window: RangeInclusive<u64>,
        _was_asked: bool,
    ) -> Result<(), Reason> {
        Ok(())
    }
}

/// No witness.
impl Witness for () {}

/// The judge, replaying a game of its own.
pub struct OwnGame<'a> {
    pub hidden_orders: &'a [SealedOrder],
    pub needs_history: bool,
}

impl Witness for OwnGame<'_> {
    fn needs_history(&self) -> bool {
        self.needs_history
    }

    fn hidden_orders(&self) -> &[SealedOrder] {
        self.hidden_orders
    }
}
