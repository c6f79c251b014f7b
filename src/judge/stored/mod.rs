//! Orders that a player leaves with the judge: conditionals, a plan, and standing orders.
//!
//! They are kept in the dossier, and only their owner is ever told of them. One that fires is marked in
//! the record; one that does not leaves no trace outside his own mail.

mod book;
mod line;
mod plan;
mod preview;
mod run;
mod upshot;

pub use book::{Note, StoredOrders};
pub use line::{Line, Verdict};
pub use plan::Plan;
pub use preview::Preview;
pub use upshot::{Forces, Upshot};

use super::Game;
use crate::notation::{Leg, Square, StoredCommand};
use crate::reason::{Reason, reason};
use crate::record::Pending;
use crate::rules::Turn;

impl Game {
    pub fn book(&self, player: usize) -> &StoredOrders {
        &self.private.players[player].book
    }

    /// For when the position or the players have changed otherwise than by play.
    pub(super) fn forget_stored_orders(&mut self) {
        self.private.players.iter_mut().for_each(|player| player.book = StoredOrders::default());
    }

    /// Nothing is played until [`Game::play_stored_orders`], for the mail may have more branches to come.
    pub(super) fn store(
        &mut self,
        player: usize,
        command: &StoredCommand,
        minutes: &mut Pending,
    ) -> Result<(), Reason> {
        self.heed(minutes, false);
        let Self { private: dossier, ledger } = self;
        let (table, book) = (ledger.state(), &mut dossier.players[player].book);
        let seat = ledger.seat_of(player).ok_or_else(|| reason!("judge.not_begun"))?;
        let is_seen = table.turn() == Turn::Open(seat) && minutes.steps.iter().all(|step| step.tale.is_none());
        match command {
            StoredCommand::List | StoredCommand::Preview(_) => Ok(()),
            StoredCommand::Cancel(which) => book.cancel(*which),
            _ if ledger.is_finished() => Err(reason!("stored.game_over")),
            _ if table.rules().is_simultaneous => Err(reason!("stored.all_sealed")),
            StoredCommand::If(provisos) => book.add_line(provisos),
            StoredCommand::Always(order) => book.add_habit(order),
            StoredCommand::Continue => book.start_plan(table, seat, is_seen),
            StoredCommand::Plan(legs) => {
                // Only the first leg starts from a position that is known.
                let is_known = !book.has_new_plan() && matches!(table.turn(), Turn::Open(_));
                for (index, leg) in legs.iter().enumerate() {
                    if let Leg::March { from, to } = *leg
                        && let Err(reason) = table.march(seat, from, to)
                        && (reason.key == "stored.no_marches" || (is_known && index == 0))
                    {
                        return Err(reason);
                    }
                }
                book.add_legs(legs)?;
                book.start_plan(table, seat, is_seen)
            }
        }
    }
}

/// Reading is lax, but a player who stored a quiet move did not ask for a fight.
pub fn has_become_an_attack(written: &str, spelt: &str) -> bool {
    stride(written).is_some_and(|(.., attack)| !attack) && stride(spelt).is_some_and(|(.., attack)| attack)
}

/// An order on squares: from where, to where, and whether it is an attack.
fn stride(order: &str) -> Option<(Square, Square, bool)> {
    Square::pair(order, |_| reason!("notation.not_an_order")).ok().map(|(_, stride)| stride)
}
