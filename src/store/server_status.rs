//! How the mail servers have answered, and what the operator has been warned of. None of it is worth a sync.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::error::Result;
use crate::mail::MailError;
use crate::notation::{Address, text};

/// So that an idle judge leaves its disk alone.
const GRAIN: u64 = 60;
const WARNING_LIFE: u64 = 24 * 60 * 60;
const MOST_WARNINGS: usize = 10;

#[derive(Clone, Copy)]
pub enum Way {
    In,
    Out,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contact {
    /// When it last worked, in seconds since 1970.
    pub at: Option<u64>,
    /// What is wrong now, and since when something has been.
    pub trouble: Option<String>,
    pub since: Option<u64>,
    /// Whether that is not likely to pass by itself.
    pub is_lasting: bool,
    /// When the server last took a mail.
    pub took_mail: Option<u64>,
}

#[derive(Clone)]
pub struct Trouble {
    pub why: String,
    pub is_lasting: bool,
}

impl From<&MailError> for Trouble {
    fn from(error: &MailError) -> Self {
        Self { why: text::one_line(&error.to_string()), is_lasting: error.is_lasting() }
    }
}

impl Way {
    fn key(self) -> &'static str {
        match self {
            Self::In => "contact/in",
            Self::Out => "contact/out",
        }
    }
}

pub fn load(store: &Store, way: Way) -> Result<Contact> {
    store.json(way.key())
}

/// With no trouble, it has worked.
pub fn note(store: &Store, way: Way, trouble: Option<Trouble>, now: u64) -> Result<()> {
    change(store, way, |last| match trouble {
        Some(Trouble { why, is_lasting }) => {
            Contact { trouble: Some(why), since: Some(last.since.unwrap_or(now).min(now)), is_lasting, ..last }
        }
        None => Contact { at: refreshed(last.at, now), took_mail: last.took_mail, ..Contact::default() },
    })
}

/// It may still be refusing other mail.
pub fn note_mail_taken(store: &Store, now: u64) -> Result<()> {
    change(store, Way::Out, |last| {
        let has_news = last.since.is_some_and(|since| last.took_mail.is_none_or(|took| took <= since));
        let took_mail = if has_news { Some(now) } else { refreshed(last.took_mail, now) };
        Contact { at: refreshed(last.at, now), took_mail, ..last }
    })
}

fn change(store: &Store, way: Way, change: impl FnOnce(Contact) -> Contact) -> Result<()> {
    let last = load(store, way)?;
    let contact = change(last.clone());
    if contact == last { Ok(()) } else { store.jot_json(way.key(), &contact) }
}

/// Those of the last day.
pub fn warnings(store: &Store, now: u64) -> Result<BTreeMap<String, u64>> {
    let mut warnings: BTreeMap<String, u64> = store.json("warnings")?;
    warnings.retain(|_, at| at.abs_diff(now) < WARNING_LIFE);
    Ok(warnings)
}

/// Something for the operator that stops no mail.
pub fn warn(store: &Store, warning: String, now: u64) -> Result<()> {
    let mut warnings = warnings(store, now)?;
    let known = warnings.get(&warning).copied();
    if known == refreshed(known, now) || (known.is_none() && warnings.len() >= MOST_WARNINGS) {
        return Ok(());
    }
    tracing::warn!("{warning}");
    warnings.insert(warning, now);
    store.jot_json("warnings", &warnings)
}

/// When the operator was last mailed about each kind of trouble.
pub fn alerts(store: &Store) -> Result<BTreeMap<String, u64>> {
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

pub fn note_deferring(store: &Store, address: &Address, is_balking: bool) -> Result<()> {
    if is_deferring(store, address)? == is_balking {
        return Ok(());
    }
    let mut transaction = Transaction::default();
    let key = format!("balking/{address}");
    if is_balking {
        transaction.put(key, "");
    } else {
        transaction.discard(&key);
    }
    store.jot(transaction)
}

pub fn set_alerts(transaction: &mut Transaction, alerts: &BTreeMap<String, u64>) -> Result<()> {
    transaction.put_json("alerts".to_owned(), alerts)
}

fn refreshed(last: Option<u64>, now: u64) -> Option<u64> {
    last.filter(|at| at.abs_diff(now) < GRAIN).or(Some(now))
}
