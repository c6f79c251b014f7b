//! The bot's search for a move or a hint, as a task for another thread.
//!
//! The search is given a record's text and a seed. The chain and the sealed orders are in the private state, which
//! this file does not import, so the search knows no more of the game than a spectator does.

use crate::dice::{Digest, Stream};
use crate::notation::Level;
use crate::record::{Audit, Ledger, SealedOrder, Step};
use crate::rules::{Detail, Turn};

pub struct BotTask {
    record: String,
    /// For its sealed orders, which a player must not be able to work out from the record.
    secret_seed: Digest,
    /// Only to tell a player the story of his own move.
    hidden_orders: Vec<SealedOrder>,
}

#[derive(Default)]
pub struct BotMove {
    /// The bot's own order if it is awaited, or else a hint.
    pub order: Option<String>,
    /// The game so far. A report that was deferred is told from these.
    pub steps: Vec<Step>,
}

impl BotTask {
    pub fn of(record: String, secret_seed: Digest, hidden_orders: Vec<SealedOrder>) -> Self {
        Self { record, secret_seed, hidden_orders }
    }

    /// This is the slow part. One task always gives one answer.
    pub fn solve(&self) -> BotMove {
        let audit = Audit::of(&self.record, None, Detail::Story);
        let order = audit.ledger.as_ref().and_then(|ledger| choose(ledger, self.secret_seed));
        let told = if self.hidden_orders.is_empty() {
            audit
        } else {
            Audit::of_own_game(&self.record, &self.hidden_orders, Detail::Story)
        };
        BotMove { order, steps: told.steps }
    }
}

fn choose(ledger: &Ledger, secret_seed: Digest) -> Option<String> {
    let bot = ledger.opening().bot?;
    let state = ledger.state();
    let game = state.judged()?;
    let public_seed = Digest::of_text(format_args!("{} whim", ledger.head().1));
    if !ledger.waits_for(bot.player) {
        return game.hint(state.waiting().first()?, Level::Medium, &mut Stream::new(public_seed));
    }
    let seed = if matches!(state.turn(), Turn::Sealed(_)) { secret_seed } else { public_seed };
    game.think(ledger.seat_of(bot.player)?, bot.level, &mut Stream::new(seed))
}
