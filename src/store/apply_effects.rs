//! Turns what the judge has decided into changes to the database.

use super::backend::transaction::Transaction;
use super::error::Result;
use super::{archive_queue, competitions, games};
use crate::judge::Effects;

/// All of the settled effects but their notices.
pub fn save(transaction: &mut Transaction, effects: &Effects) -> Result<()> {
    transaction.writes_entries |= effects.writes_entries();
    competitions::save(transaction, &effects.competitions)?;
    if let Some(seeks) = &effects.seeks {
        transaction.put_json("seeks".to_owned(), seeks)?;
    }
    for (address, id) in &effects.vacated {
        transaction.discard(&format!("player/{address} {id}"));
    }
    for changed in effects.games.iter().filter(|changed| changed.is_changed) {
        games::save(transaction, &changed.game, &changed.pending)?;
        if changed.game.ledger.is_finished() {
            archive_queue::add(transaction, changed.game.id());
        }
    }
    for (mailbox, person) in &effects.correspondents {
        transaction.put_json(format!("person/{mailbox}"), person)?;
    }
    Ok(())
}
