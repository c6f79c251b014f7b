//! All that is needed to handle a judge's mail: its store, its keys and its settings.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::crash_loop_guard::Watchdog;
use crate::daemon::config::file::Config;
use crate::daemon::data::keys::keyring;
use crate::daemon::error::Error;
use crate::judge::{Context, Policy};
use crate::mail::Arrival;
use crate::notation::Address;
use crate::record::Keyring;
use crate::store::Store;
use crate::time::Timestamp;

pub struct MailHandler {
    pub address: Address,
    pub store: Store,
    pub keys: Keyring,
    pub policy: Policy,
    pub data: PathBuf,
    pub archive: PathBuf,
    /// Whose `Authentication-Results` are believed.
    pub authentication_server: Option<String>,
    /// Mail that arrived before this was there before the judge first ran.
    pub backlog_until: Timestamp,
    /// A reply may be in a junk folder that cannot be read, so no deadline is acted on.
    pub is_junk_unread: bool,
    /// A running judge's.
    pub watchdog: Option<Watchdog>,
}

impl MailHandler {
    pub fn open(config: &Config, store: Store) -> Result<Self, Error> {
        config.use_templates()?;
        config.use_scenarios()?;
        Ok(Self {
            address: config.address.clone(),
            policy: config.policy()?,
            keys: keyring(&config.data, false)?,
            data: config.data.clone(),
            archive: config.archive(),
            authentication_server: config.authentication_server(),
            backlog_until: Timestamp::EPOCH,
            is_junk_unread: false,
            watchdog: None,
            store,
        })
    }

    pub fn context(&self, now: Timestamp) -> Context<'_> {
        Context { address: &self.address, keys: &self.keys, policy: &self.policy, now }
    }

    pub fn is_backlog(&self, arrival: &Arrival) -> bool {
        arrival.arrived.is_some_and(|arrived| arrived < self.backlog_until)
    }
}

/// The loop and the operator take turns.
#[derive(Clone)]
pub struct SharedHandler(pub Arc<Mutex<MailHandler>>);

impl SharedHandler {
    /// A handler keeps nothing outside the store, so a panic leaves it sound.
    pub fn lock(&self) -> MutexGuard<'_, MailHandler> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
