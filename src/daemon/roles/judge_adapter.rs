//! The judge, as the main loop sees it.

use std::time::Duration;

use super::role_trait::Role;
use crate::daemon::error::Error;
use crate::daemon::handler::judge_mail::handle_bounce;
use crate::daemon::handler::late_letters::{excuse_lateness, is_letter_needed, letter_delay, report_missing_files};
use crate::daemon::handler::receive::handle_mail;
use crate::daemon::handler::received::Received;
use crate::daemon::handler::skip_damaged::skip_damaged;
use crate::daemon::handler::state::SharedHandler;
use crate::daemon::scheduled::run_due::run_due;
use crate::judge::Delay;
use crate::mail::{Arrival, Bounce, Mark};
use crate::store::{QueuedMail, StoreError, Transaction, clock_state, handled_mail};
use crate::time::Timestamp;

impl Role for SharedHandler {
    fn handle(&mut self, arrival: &Arrival, now: Timestamp) -> Result<Mark, StoreError> {
        handle_mail(&self.lock(), arrival, now)
    }

    fn is_from_another_judge(&mut self, arrival: &Arrival) -> Result<bool, StoreError> {
        if arrival.mark.is_none() || arrival.unfetched.is_some() {
            return Ok(false);
        }
        let store = &self.lock().store;
        let received = Received::new(arrival);
        Ok(!handled_mail::contains(store, received.key())?
            && !handled_mail::contains(store, received.identity(received.parse().as_ref()))?)
    }

    fn run_due(&mut self, now: Timestamp) -> Result<Duration, Error> {
        let mut handler = self.lock();
        // All that was there has been read, so what else comes in that first second is new.
        handler.backlog_until = clock_state::load(&handler.store)?.unwrap_or_default().began;
        Ok(run_due(&handler, now)?)
    }

    fn delay(&mut self, queued: &QueuedMail, now: Timestamp) -> Result<Option<Delay>, StoreError> {
        letter_delay(&self.lock(), queued, now)
    }

    fn excuse_lateness(&mut self, queued: &QueuedMail, now: Timestamp) -> Result<(), StoreError> {
        excuse_lateness(&self.lock(), queued, now)
    }

    fn is_needed(&mut self, queued: &QueuedMail) -> Result<bool, StoreError> {
        is_letter_needed(&self.lock(), queued)
    }

    fn files_left_out(&mut self, queued: &QueuedMail, files: Vec<String>, now: Timestamp) -> Result<(), StoreError> {
        report_missing_files(&self.lock(), queued, files, now)
    }

    fn note_undeliverable(&mut self, queued: &QueuedMail, now: Timestamp) -> Result<(), StoreError> {
        let handler = self.lock();
        let mut transaction = Transaction::default();
        let bounce = Bounce { text: queued.headers(), our_trouble: None, date: None };
        if skip_damaged(handle_bounce(&handler, &bounce, &mut transaction, now))?.is_some() {
            handler.store.commit(transaction)?;
        }
        Ok(())
    }
}
