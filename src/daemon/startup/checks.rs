//! What a judge makes sure of as it starts: that it is not an empty stand-in for one whose data is lost, and
//! that it has its keys and its IDs.

use std::fs;

use crate::daemon::clock_and_random::entropy;
use crate::daemon::config::file::Config;
use crate::daemon::error::Error;
use crate::dice::Digest;
use crate::mail::{Inbox, NoteKind};
use crate::record::Keyring;
use crate::store::{GameStatus, Store, StoreError, games, judge_identity};
use crate::time::Timestamp;

/// What the operator has allowed, for this start only.
#[derive(Clone, Copy, Default)]
pub struct StartOptions {
    /// A new judge may begin where another has run.
    pub afresh: bool,
    /// The judge may go on although another has read its mailbox, or a key is lost.
    pub overrides: bool,
}

/// For a judge with no database.
pub fn require_no_earlier_judge(config: &Config, inbox: &mut dyn Inbox) -> Result<(), Error> {
    let is_a_trace = |name: &str| name == "archive" || name.starts_with("db.replaced-");
    let mut names = fs::read_dir(&config.data).into_iter().flatten().flatten().map(|entry| entry.file_name());
    if names.any(|name| is_a_trace(&name.to_string_lossy()))
        || !inbox.notes(NoteKind::Judges)?.is_empty()
        || inbox.has_marks()?
    {
        return Err(Error::Operator(format!(
            "a judge has run here or on this mailbox, but {} has no database; check `data`, or put a backup in place \
             with `galloper restore`; to begin a new judge with no games, stop any other and run `galloper serve --afresh` once",
            config.data.display()
        )));
    }
    Ok(())
}

/// A game that is not over needs the key that began it.
pub fn require_keys(store: &Store, keys: &Keyring, options: StartOptions) -> Result<(), Error> {
    let had = judge_identity::keys(store)?;
    let mut has: Vec<_> = keys.retired.iter().chain([&keys.current]).map(|key| key.public()).collect();
    has.sort_by_key(ToString::to_string);
    if had == has {
        return Ok(());
    }
    let may_have_lost_one = had.is_empty() || had.iter().any(|key| !has.contains(key));
    for found in games::states(store).filter(|_| may_have_lost_one && !options.overrides) {
        let (id, state) = found?;
        if state != GameStatus::Finished
            && let Ok(Some(game)) = games::load(store, &id)
            && let key = game.ledger.opening().key
            && !has.contains(&key)
        {
            return Err(Error::Operator(format!(
                "game {id} was begun with the signing key {key}, which is lost; put keys/{key}.key back, or run \
                 `galloper restore`; to go on without that key's games, run `galloper serve --override` once"
            )));
        }
    }
    Ok(judge_identity::set_keys(store, &has)?)
}

/// Gives the store what every backup of it must have. Gives the time of its first run.
pub fn ensure_identity(store: &Store, keys: &Keyring, now: Timestamp) -> Result<Timestamp, StoreError> {
    let is_new = !judge_identity::has_run(store)?;
    let first_run = judge_identity::first_run(store, now)?;
    // A database of 0.1.0's gets the same ones however often it is restored.
    let id = if is_new { entropy()? } else { Digest::of(first_run.to_string()) };
    judge_identity::judge_id(store, &format!("{:.16}", id.to_string()))?;
    judge_identity::secret(store, keys.current.secret_for("passes"))?;
    Ok(first_run)
}
