//! Turns what the judge has decided into changes to the database.

use super::backend::transaction::Transaction;
use super::error::Result;
use super::{competitions, games};
use crate::judge::{ChangedGame, Effects};

/// All of a settled decision but its notices.
pub fn save(transaction: &mut Transaction, decision: &Effects) -> Result<()> {
    transaction.writes_entries |= decision.writes_entries();
    competitions::save(transaction, &decision.contests)?;
    if let Some(seeks) = &decision.seeks {
        transaction.put_json("seeks".to_owned(), seeks)?;
    }
    for (address, id) in &decision.vacated {
        transaction.discard(&format!("player/{address} {id}"));
    }
    for ChangedGame { game, minutes, .. } in decision.games.iter().filter(|touched| touched.is_changed) {
        games::save(transaction, game, minutes)?;
    }
    for (mailbox, person) in &decision.people {
        transaction.put_json(format!("person/{mailbox}"), person)?;
    }
    Ok(())
}
