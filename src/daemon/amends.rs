//! What a letter's fate in the outbox means for its game.

use super::chores::past_damage;
use super::office::MailHandler;
use crate::judge::Delay;
use crate::store::{Parcel, StoreError};

impl MailHandler {
    pub(super) fn delay(&self, parcel: &Parcel, now: u64) -> Result<Option<Delay>, StoreError> {
        let Some(token) = parcel.token() else { return Ok(None) };
        let mut also_waiting = Vec::new();
        for deadline in &parcel.deadlines {
            if let Some(serial) = deadline.letter
                && self.store.is_owed(serial)?
            {
                also_waiting.push(deadline.player);
            }
        }
        Ok(past_damage(self.desk(now).delay(&token, parcel.written, &also_waiting, &self.store))?.flatten())
    }

    /// A mail has left the queue well after it was written, and its reader's clock must not pay for that.
    pub(super) fn make_amends(&self, parcel: &Parcel, now: u64) -> Result<(), StoreError> {
        let Some(token) = parcel.token() else { return Ok(()) };
        if let Some(decision) = past_damage(self.desk(now).sent_late(&token, parcel.written, &self.store))? {
            self.carry_out(decision, now)?;
        }
        Ok(())
    }

    pub(super) fn is_needed(&self, parcel: &Parcel) -> Result<bool, StoreError> {
        let Some(token) = parcel.token().filter(|_| !parcel.can_wait) else { return Ok(false) };
        Ok(self.sound_game(&token.game)?.is_some_and(|game| !game.ledger.is_finished() && game.has_issued(&token)))
    }

    pub(super) fn files_left_out(&self, parcel: &Parcel, files: Vec<String>, now: u64) -> Result<(), StoreError> {
        let Some((token, sender)) = parcel.token().zip(parcel.files_from) else { return Ok(()) };
        if let Some(decision) = past_damage(self.desk(now).files_left_out(&token, sender, files, &self.store))? {
            self.carry_out(decision, now)?;
        }
        Ok(())
    }
}
