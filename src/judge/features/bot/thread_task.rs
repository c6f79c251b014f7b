//! The bot's search for a move or a hint, as a task for another thread.
//!
//! A [`BotTask`] is made from a record's text and a seed. The chain and the sealed orders are in the private state,
//! which this file does not import, so the search knows no more of the game than its opponent does.

use crate::dice::{Digest, Stream};
use crate::notation::Level;
use crate::record::{Audit, Ledger, Step};
use crate::rules::{Detail, Turn};

pub struct BotTask {
    record: String,
    /// For its sealed orders, which a player must not be able to work out from the record.
    secret_seed: Digest,
}

#[derive(Default)]
pub struct BotMove {
    /// The bot's own order if it is awaited, or else a hint.
    pub order: Option<String>,
    /// The game so far. A report that was deferred is told from these.
    pub steps: Vec<Step>,
}

impl BotTask {
    pub fn of(record: String, secret_seed: Digest) -> Self {
        Self { record, secret_seed }
    }

    /// This is the slow part. One task always gives one answer.
    pub fn solve(&self) -> BotMove {
        let audit = Audit::of(&self.record, None, Detail::Story);
        BotMove { order: audit.ledger.as_ref().and_then(|ledger| choose(ledger, self.secret_seed)), steps: audit.steps }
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
