//! TEMP: old names, for the tests and the benchmarks.
#![allow(unused)]
use super::handler::state::MailHandler;
use crate::judge::{Effects, Mail};
use crate::mail::{Arrival, Mark};
use crate::store::{Parcel, StoreError, Transaction};
use std::time::Duration;
impl MailHandler {
    // TEMP use daemon::handler::late_letters::excuse_lateness instead
    pub fn make_amends(&self, parcel: &Parcel, now: u64) -> Result<(), StoreError> {
        crate::daemon::handler::late_letters::excuse_lateness(self, parcel, now)
    }
    // TEMP use daemon::scheduled::run_due::run_due instead
    pub fn tend(&self, now: u64) -> Result<Duration, StoreError> {
        crate::daemon::scheduled::run_due::run_due(self, now)
    }
    // TEMP use daemon::handler::after_restore::hold_if_restored instead
    pub fn hold_if_restored(&self, now: u64) -> Result<(), StoreError> {
        crate::daemon::handler::after_restore::hold_if_restored(self, now)
    }
    // TEMP use daemon::scheduled::archive::file_finished_games instead
    pub fn file_finished_games(&self) -> Result<(), StoreError> {
        crate::daemon::scheduled::archive::file_finished_games(self)
    }
    // TEMP use daemon::handler::commit::stage_effects instead
    pub fn enact(
        &self,
        decision: &mut Effects,
        post: Option<&Mail>,
        transaction: &mut Transaction,
        now: u64,
    ) -> Result<String, StoreError> {
        crate::daemon::handler::commit::stage_effects(self, decision, post, transaction, now)
    }
    // TEMP use daemon::handler::receive::handle_mail instead
    pub fn handle(&self, arrival: &Arrival, now: u64) -> Result<Mark, StoreError> {
        crate::daemon::handler::receive::handle_mail(self, arrival, now)
    }
    // TEMP use daemon::handler::commit::commit_effects instead
    pub fn carry_out(&self, decision: Effects, now: u64) -> Result<(), StoreError> {
        crate::daemon::handler::commit::commit_effects(self, decision, now)
    }
}
