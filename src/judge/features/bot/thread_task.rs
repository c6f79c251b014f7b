//! The bot's search for a move or a hint, as a task for another thread.
//!
//! A [`BotTask`] is made from a record's text and nothing else. The chain and the sealed orders are in the
//! private state, which this file does not import, so the search knows only what its opponent knows.

use crate::dice::{Digest, Stream};
use crate::notation::Level;
use crate::record::{Audit, Ledger, Step};
use crate::rules::Detail;

pub struct BotTask {
    record: String,
}

#[derive(Default)]
pub struct BotMove {
    /// The bot's own order if it is awaited, or else a hint.
    pub order: Option<String>,
    /// The game so far. A report that was deferred is told from these.
    pub steps: Vec<Step>,
}

impl BotTask {
    pub fn of(record: String) -> Self {
        Self { record }
    }

    /// This is the slow part. One record always gives one answer.
    pub fn solve(&self) -> BotMove {
        let audit = Audit::of(&self.record, None, Detail::Story);
        BotMove { order: audit.ledger.as_ref().and_then(choose), steps: audit.steps }
    }
}

fn choose(ledger: &Ledger) -> Option<String> {
    let bot = ledger.opening().bot?;
    let state = ledger.state();
    let (seat, level) = if ledger.waits_for(bot.player) {
        (ledger.seat_of(bot.player)?, bot.level)
    } else {
        (state.waiting().first()?, Level::Medium)
    };
    state.judged()?.think(seat, level, &mut Stream::new(Digest::of_text(format_args!("{} whim", ledger.head().1))))
}
