//! A judge from its start to its stop. It closes for a moment whenever its database must be compacted.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::backoff::Backoff;
use super::config::file::Config;
use super::data::{compaction, folder};
use super::error::Error;
use super::main_loop::Daemon;
use super::open_inbox::open_inbox;
use super::startup::checks::{self, StartOptions};
use crate::mail::{Access, Waker};
use crate::store::{Store, erasure, judge_identity};
use crate::time::{HOUR, Timestamp};

/// So that a run of farewells cannot keep a large judge from its mail.
const BETWEEN_COMPACTIONS: Duration = Duration::from_secs(HOUR.0);

/// With `once`, it handles what is waiting and returns. Otherwise it runs until `stop` is set.
pub fn serve(config: &Config, stop: &Arc<AtomicBool>, mut options: StartOptions, once: bool) -> Result<(), Error> {
    // Before anything is made on disk, so that a missing password leaves no trace.
    config.mail_settings()?;
    config.policy()?;
    config.use_scenarios()?;
    compaction::finish(&config.data)?;
    folder::remove_leftovers(&config.data);
    let mut opened = open_if_it_has_run(&config.data)?;
    match opened {
        Some(_) if options.afresh => {
            let data = config.data.display();
            return Err(Error::Operator(format!("{data} has a judge's database already; leave out --afresh")));
        }
        None if !options.afresh => wait_to_check_for_earlier_judge(config, &Waker::new(stop.clone()), once)?,
        _ => {}
    }
    let mut next_compaction = Instant::now();
    while !stop.load(Ordering::SeqCst) {
        let mut daemon = Daemon::judge(config, opened.take(), stop.clone(), std::mem::take(&mut options))?;
        let outcome = if once { daemon.once() } else { daemon.run_until_compaction(Some(next_compaction)) };
        let is_due = !stop.load(Ordering::SeqCst) && erasure::needs_compaction(daemon.store()).unwrap_or(false);
        drop(daemon);
        if is_due {
            match compaction::compact(&config.data) {
                Ok(()) => tracing::info!("rewrote the database without what has been erased from it"),
                Err(error) if once => return Err(error),
                Err(error) => {
                    tracing::error!("the database could not be rewritten without what has been erased from it: {error}")
                }
            }
        }
        next_compaction = Instant::now() + BETWEEN_COMPACTIONS;
        if once || outcome.is_err() {
            return outcome;
        }
    }
    tracing::info!("stopped");
    Ok(())
}

fn open_if_it_has_run(data: &Path) -> Result<Option<Store>, Error> {
    if !folder::has_database(data) {
        return Ok(None);
    }
    let store = folder::open(data)?;
    Ok(judge_identity::has_run(&store)?.then_some(store))
}

/// Nothing is made on disk until the mailbox has been seen.
fn wait_to_check_for_earlier_judge(config: &Config, waker: &Waker, once: bool) -> Result<(), Error> {
    let mut inbox = open_inbox(&config.mail_settings()?, Access::Guest { first_run: Timestamp::EPOCH }, None, waker)?;
    let mut backoff = Backoff::default();
    loop {
        match checks::require_no_earlier_judge(config, &mut *inbox) {
            Err(Error::Mail(_)) if waker.is_stopping() => return Ok(()),
            Err(Error::Mail(error)) if !once && !error.is_fatal_at_start() => {
                let seconds = backoff.next_after(&error);
                tracing::warn!("{error}; trying again in {seconds} s");
                waker.sleep(seconds.into());
            }
            outcome => return outcome,
        }
    }
}
