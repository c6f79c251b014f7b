//! How the mail servers have answered, and what the operator has been warned of. None of it is worth a sync.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::error::Result;
use crate::mail::MailError;
use crate::notation::{Address, text};
use crate::time::{DAY, MINUTE, Seconds, Timestamp};

/// So that an idle judge leaves its disk alone.
const TIME_RESOLUTION: Seconds = MINUTE;
const WARNING_LIFE: Seconds = DAY;
const MOST_WARNINGS: usize = 10;

#[derive(Clone, Copy)]
pub enum Direction {
    In,
    Out,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerStatus {
    /// When it last worked, in seconds since 1970.
    pub at: Option<Timestamp>,
    /// What is wrong now, and since when something has been.
    pub trouble: Option<String>,
    pub since: Option<Timestamp>,
    /// Whether that is not likely to pass by itself.
    pub is_lasting: bool,
    /// When the server last took a mail.
    pub took_mail: Option<Timestamp>,
}

#[derive(Clone)]
pub struct ServerTrouble {
    pub why: String,
    pub is_lasting: bool,
}

impl From<&MailError> for ServerTrouble {
    fn from(error: &MailError) -> Self {
        Self { why: text::one_line(&error.to_string()), is_lasting: error.is_lasting() }
    }
}

impl Direction {
    fn key(self) -> &'static str {
        match self {
            Self::In => "contact/in",
            Self::Out => "contact/out",
        }
    }
}

pub fn load(store: &Store, direction: Direction) -> Result<ServerStatus> {
    store.json(direction.key())
}

/// With no trouble, it has worked.
pub fn note(store: &Store, direction: Direction, trouble: Option<ServerTrouble>, now: Timestamp) -> Result<()> {
    change(store, direction, |last| match trouble {
        Some(ServerTrouble { why, is_lasting }) => {
            ServerStatus { trouble: Some(why), since: Some(last.since.unwrap_or(now).min(now)), is_lasting, ..last }
        }
        None => ServerStatus { at: refreshed(last.at, now), took_mail: last.took_mail, ..ServerStatus::default() },
    })
}

/// It may still be refusing other mail.
pub fn note_mail_taken(store: &Store, now: Timestamp) -> Result<()> {
    change(store, Direction::Out, |last| {
        let has_news = last.since.is_some_and(|since| last.took_mail.is_none_or(|took| took <= since));
        let took_mail = if has_news { Some(now) } else { refreshed(last.took_mail, now) };
        ServerStatus { at: refreshed(last.at, now), took_mail, ..last }
    })
}

fn change(store: &Store, direction: Direction, change: impl FnOnce(ServerStatus) -> ServerStatus) -> Result<()> {
    let last = load(store, direction)?;
    let status = change(last.clone());
    if status == last { Ok(()) } else { store.put_json_unsynced(direction.key(), &status) }
}

/// Those of the last day.
pub fn warnings(store: &Store, now: Timestamp) -> Result<BTreeMap<String, Timestamp>> {
    let mut warnings: BTreeMap<String, Timestamp> = store.json("warnings")?;
    warnings.retain(|_, at| at.abs_diff(now) < WARNING_LIFE);
    Ok(warnings)
}

/// Something for the operator that stops no mail.
pub fn warn(store: &Store, warning: String, now: Timestamp) -> Result<()> {
    let mut warnings = warnings(store, now)?;
    let known = warnings.get(&warning).copied();
    if known == refreshed(known, now) || (known.is_none() && warnings.len() >= MOST_WARNINGS) {
        return Ok(());
    }
    tracing::warn!("{warning}");
    warnings.insert(warning, now);
    store.put_json_unsynced("warnings", &warnings)
}

/// When the operator was last mailed about each kind of trouble.
pub fn alerts(store: &Store) -> Result<BTreeMap<String, Timestamp>> {
    store.json("alerts")
}

/// For when no mail can be sent, so that nobody's server can be said to be putting his off.
pub fn clear_deferring(store: &Store) -> Result<()> {
    let names: Vec<_> = store.db.scan("balking/").collect::<Result<_>>()?;
    for address in names.iter().filter_map(|(name, _)| name.parse::<Address>().ok()) {
        note_deferring(store, &address, false)?;
    }
    Ok(())
}

pub fn is_deferring(store: &Store, address: &Address) -> Result<bool> {
    Ok(store.db.get(format!("balking/{address}"))?.is_some())
}

pub fn note_deferring(store: &Store, address: &Address, defers: bool) -> Result<()> {
    if is_deferring(store, address)? == defers {
        return Ok(());
    }
    let mut transaction = Transaction::default();
    let key = format!("balking/{address}");
    if defers {
        transaction.put(key, "");
    } else {
        transaction.discard(&key);
    }
    store.commit_unsynced(transaction)
}

pub fn set_alerts(transaction: &mut Transaction, alerts: &BTreeMap<String, Timestamp>) -> Result<()> {
    transaction.put_json("alerts".to_owned(), alerts)
}

fn refreshed(last: Option<Timestamp>, now: Timestamp) -> Option<Timestamp> {
    last.filter(|at| at.abs_diff(now) < TIME_RESOLUTION).or(Some(now))
}
