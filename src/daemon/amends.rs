//! What a letter's fate in the outbox means for its game.

use super::chores::past_damage;
use super::office::MailHandler;
use crate::judge::{Delay, Token};
use crate::store::{Parcel, StoreError};

impl MailHandler {
    pub(super) fn delay(&self, parcel: &Parcel, now: u64) -> Result<Option<Delay>, StoreError> {
        let Some(token) = token_of(parcel) else { return Ok(None) };
        let mut also_waiting = Vec::new();
        for deadline in &parcel.deadlines {
            if deadline.letter.map(|serial| self.store.is_owed(serial)).transpose()? == Some(true) {
                also_waiting.push(deadline.player);
            }
        }
        Ok(past_damage(self.desk(now).delay(&token, parcel.written, &also_waiting, &self.store))?.flatten())
    }

    /// A mail has left the queue well after it was written, and its reader's clock must not pay for that.
    pub(super) fn make_amends(&self, parcel: &Parcel, now: u64) -> Result<(), StoreError> {
        let Some(token) = token_of(parcel) else { return Ok(()) };
        let decision = past_damage(self.desk(now).sent_late(&token, parcel.written, &self.store))?;
        decision.map_or(Ok(()), |decision| self.carry_out(decision, now))
    }

    pub(super) fn is_needed(&self, parcel: &Parcel) -> Result<bool, StoreError> {
        let Some(token) = token_of(parcel).filter(|_| !parcel.can_wait) else { return Ok(false) };
        Ok(self.sound_game(&token.game)?.is_some_and(|game| !game.ledger.is_finished() && game.has_issued(&token)))
    }

    pub(super) fn files_left_out(&self, parcel: &Parcel, files: Vec<String>, now: u64) -> Result<(), StoreError> {
        let Some((token, sender)) = token_of(parcel).zip(parcel.files_from) else { return Ok(()) };
        let decision = past_damage(self.desk(now).files_left_out(&token, sender, files, &self.store))?;
        decision.map_or(Ok(()), |decision| self.carry_out(decision, now))
    }
}

fn token_of(parcel: &Parcel) -> Option<Token> {
    Token::find_in(&parcel.headers()).next()
}
