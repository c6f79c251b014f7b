//! What a judge makes sure of before it reads any mail: that it is not an empty stand-in for one whose
//! data is lost, that it has its keys, and that the mailbox is its own.

use std::fs;

use super::{Config, Error, entropy, random_hex};
use crate::dice::Digest;
use crate::mail::{Inbox, Notebook};
use crate::record::Keyring;
use crate::store::{State, Store, StoreError, Transaction};

/// What the operator has allowed, for this start only.
#[derive(Clone, Copy, Default)]
pub struct Allowances {
    /// A new judge may begin where another has run.
    pub afresh: bool,
    /// The judge may go on although another has read its mailbox, or a key is lost.
    pub overrides: bool,
}

/// For a judge with no database.
pub fn require_new_ground(config: &Config, inbox: &mut dyn Inbox) -> Result<(), Error> {
    let is_a_trace = |name: &str| name == "archive" || name.starts_with("db.replaced-");
    let mut names = fs::read_dir(&config.data).into_iter().flatten().flatten().map(|entry| entry.file_name());
    if names.any(|name| is_a_trace(&name.to_string_lossy()))
        || !inbox.notes(Notebook::Judges)?.is_empty()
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
pub fn require_keys(store: &Store, keys: &Keyring, allowances: Allowances) -> Result<(), Error> {
    let had = store.keys()?;
    let mut has: Vec<_> = keys.retired.iter().chain([&keys.current]).map(|key| key.public()).collect();
    has.sort_by_key(ToString::to_string);
    if had == has {
        return Ok(());
    }
    let may_have_lost_one = had.is_empty() || had.iter().any(|key| !has.contains(key));
    for found in store.states().filter(|_| may_have_lost_one && !allowances.overrides) {
        let (id, state) = found?;
        if state != State::Finished
            && let Ok(Some(game)) = store.game(&id)
            && let key = game.ledger.opening().key
            && !has.contains(&key)
        {
            return Err(Error::Operator(format!(
                "game {id} was begun with the signing key {key}, which is lost; put keys/{key}.key back, or run \
                 `galloper restore`; to go on without that key's games, run `galloper serve --override` once"
            )));
        }
    }
    Ok(store.set_keys(&has)?)
}

/// Gives the store what every backup of it must have. Gives the time of its first run.
pub fn settle_identity(store: &Store, keys: &Keyring, now: u64) -> Result<u64, StoreError> {
    let is_new = !store.has_run()?;
    let first_run = store.first_run(now)?;
    // A database of 0.1.0's gets the same ones however often it is restored.
    let id = if is_new { entropy()? } else { Digest::of(first_run.to_string()) };
    store.judge_id(&format!("{:.16}", id.to_string()))?;
    store.secret(keys.current.secret_for("passes"))?;
    Ok(first_run)
}

/// A judge's hold on its mailbox.
pub struct Claim {
    id: String,
    /// Whether the judges that the mailbox now names are taken to have stopped.
    takes_over: bool,
    is_noted: bool,
}

impl Claim {
    pub fn new(store: &Store, allowances: Allowances) -> Result<Self, Error> {
        let takes_over = allowances.afresh || allowances.overrides || store.is_restored()?;
        let id = match store.claim()? {
            Some(id) if !takes_over => id,
            // A new one, so that whichever judge was there before sees that it must stop.
            _ => {
                let fresh = random_hex(16).map_err(StoreError::from)?;
                store.set_claim(&fresh)?;
                fresh
            }
        };
        Ok(Self { id, takes_over, is_noted: false })
    }

    /// Before each reading of the mailbox.
    pub fn renew(&mut self, store: &Store, inbox: &mut dyn Inbox) -> Result<(), Error> {
        let judges = inbox.notes(Notebook::Judges)?;
        let earlier = store.earlier_judges()?;
        if judges.iter().any(|judge| *judge != self.id && !earlier.contains(judge)) {
            if !self.takes_over {
                return Err(second_judge());
            }
            store.set_earlier_judges(&judges)?;
        }
        if self.takes_over && !store.has_unread_memos()? {
            store.pass_over_memos(&inbox.notes(Notebook::Memos)?)?;
        }
        if !judges.contains(&self.id) && !self.is_noted {
            inbox.add_note(Notebook::Judges, &self.id)?;
        }
        self.takes_over = false;
        self.is_noted = true;
        if store.has_unread_memos()? {
            let mut transaction = Transaction::default();
            store.take_in_memos(&inbox.notes(Notebook::Memos)?, &mut transaction)?;
            transaction.memos_read();
            store.commit(transaction)?;
        }
        Ok(())
    }
}

pub fn send_memos(store: &Store, inbox: &mut dyn Inbox) -> Result<(), Error> {
    for note in store.unsent_memos()? {
        inbox.add_note(Notebook::Memos, &note)?;
        store.memo_sent(&note)?;
    }
    Ok(())
}

pub fn second_judge() -> Error {
    Error::Operator(
        "another judge has been reading this mailbox, and both would answer every mail; stop the other, or give one of \
         them a mailbox of its own; if this is the right judge, then run `galloper serve --override` once"
            .to_owned(),
    )
}
