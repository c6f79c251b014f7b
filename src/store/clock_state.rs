//! What the judge knows of its own clock. Times are the judge's, in seconds since 1970.

use serde::{Deserialize, Serialize};

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::error::Result;
use crate::judge::ClockJump;
use crate::notation::GameId;
use crate::time::Timestamp;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClockState {
    /// When the judge first ran, as far as can now be told.
    pub began: Timestamp,
    /// When it last looked at the clock.
    pub last: Timestamp,
    /// What it adds to the system's time to get its own.
    pub correction: i64,
    /// While there is one, no deadline is acted on.
    pub doubt: Option<ClockDoubt>,
    /// The clock has yet to be held against the mail server's.
    pub is_unchecked: bool,
    /// No mail has been read by this clock, so `began` is only as good as it is.
    pub is_new: bool,
    /// The judge's time has jumped, and not every game has followed.
    pub shift: Option<PendingShift>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ClockDoubt {
    #[serde(rename = "grounds")]
    pub reason: DoubtReason,
    /// The last time that the judge is sure of.
    pub sure: Timestamp,
    /// If nothing else has happened by then, it is settled.
    pub until: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DoubtReason {
    /// The mail server's clock says otherwise.
    Server,
    /// It has gone back, or has run ahead while the judge watched.
    Jump,
    /// It has moved far on since the judge last ran, as it also would after an outage.
    Gap,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PendingShift {
    #[serde(rename = "leap")]
    pub jump: ClockJump,
    /// The games follow in the order of their IDs.
    pub last_done: Option<GameId>,
}

impl ClockState {
    /// Whether the only doubt is of a gap that the mail server has yet to confirm.
    pub fn awaits_the_server(&self) -> bool {
        self.is_unchecked && self.doubt.is_some_and(|doubt| doubt.reason == DoubtReason::Gap)
    }
}

/// `None` until a judge of this format has run.
pub fn load(store: &Store) -> Result<Option<ClockState>> {
    store.json("timeline")
}

pub fn save_unsynced(store: &Store, timeline: &ClockState) -> Result<()> {
    let mut transaction = Transaction::default();
    save(&mut transaction, timeline)?;
    store.commit_unsynced(transaction)
}

pub fn save(transaction: &mut Transaction, timeline: &ClockState) -> Result<()> {
    transaction.put_json("timeline".to_owned(), timeline)
}
