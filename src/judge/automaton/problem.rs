//! What the built-in opponent is given to think about.
//!
//! A [`Problem`] is made from a record's text and nothing else. The chain and the sealed orders are in
//! the dossier, which this file does not import, so the search knows only what its opponent knows.

use crate::dice::{Digest, Stream};
use crate::notation::Level;
use crate::record::{Audit, Ledger, Step};
use crate::rules::Detail;

pub struct BotTask {
    record: String,
}

#[derive(Default)]
pub struct BotMove {
    /// The opponent's own order if it is awaited, or else a hint.
    pub(super) order: Option<String>,
    /// The game so far. A report that was kept back is told from these.
    pub(super) steps: Vec<Step>,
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
    let (automaton, table) = (ledger.opening().automaton?, ledger.state());
    let (seat, level) = match ledger.waits_for(automaton.player) {
        true => (ledger.seat_of(automaton.player)?, automaton.level),
        false => (table.waiting().first()?, Level::Medium),
    };
    table.think(seat, level, &mut Stream::new(Digest::of_text(format_args!("{} whim", ledger.head().1))))
}
