//! The judge, as the main loop sees it.

use std::time::Duration;

use super::role::Clerk;
use crate::daemon::error::Error;
use crate::daemon::handler::damage::past_damage;
use crate::daemon::handler::judge_mail::handle_bounce;
use crate::daemon::handler::late_letters::{excuse_lateness, is_letter_needed, letter_delay, report_missing_files};
use crate::daemon::handler::receive::handle_mail;
use crate::daemon::handler::received::Received;
use crate::daemon::handler::state::SharedOffice;
use crate::daemon::scheduled::run_due::run_due;
use crate::judge::Delay;
use crate::mail::{Arrival, Bounce, Mark};
use crate::store::{Parcel, StoreError, Transaction, clock_state, handled};

impl Clerk for SharedOffice {
    fn handle(&mut self, arrival: &Arrival, now: u64) -> Result<Mark, StoreError> {
        handle_mail(&self.enter(), arrival, now)
    }

    fn is_anothers(&mut self, arrival: &Arrival) -> Result<bool, StoreError> {
        if arrival.mark.is_none() || arrival.unfetched.is_some() {
            return Ok(false);
        }
        let store = &self.enter().store;
        let received = Received::new(arrival);
        Ok(!handled::contains(store, received.key())?
            && !handled::contains(store, received.identity(received.parse().as_ref()))?)
    }

    fn tend(&mut self, now: u64) -> Result<Duration, Error> {
        let mut office = self.enter();
        // All that was there has been read, so what else comes in that first second is new.
        office.backlog_until = clock_state::load(&office.store)?.unwrap_or_default().began;
        Ok(run_due(&office, now)?)
    }

    fn delay(&mut self, parcel: &Parcel, now: u64) -> Result<Option<Delay>, StoreError> {
        letter_delay(&self.enter(), parcel, now)
    }

    fn make_amends(&mut self, parcel: &Parcel, now: u64) -> Result<(), StoreError> {
        excuse_lateness(&self.enter(), parcel, now)
    }

    fn is_needed(&mut self, parcel: &Parcel) -> Result<bool, StoreError> {
        is_letter_needed(&self.enter(), parcel)
    }

    fn files_left_out(&mut self, parcel: &Parcel, files: Vec<String>, now: u64) -> Result<(), StoreError> {
        report_missing_files(&self.enter(), parcel, files, now)
    }

    fn take_back(&mut self, parcel: &Parcel, now: u64) -> Result<(), StoreError> {
        let office = self.enter();
        let mut transaction = Transaction::default();
        let bounce = Bounce { text: parcel.headers(), our_trouble: None, date: None };
        if past_damage(handle_bounce(&office, &bounce, &mut transaction, now))?.is_some() {
            office.store.commit(transaction)?;
        }
        Ok(())
    }
}
