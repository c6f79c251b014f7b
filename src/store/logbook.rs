//! How the servers have answered, and how much has been sent. None of it is worth a sync of its own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Result, Store, Transaction};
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

impl Store {
    pub fn contact(&self, way: Way) -> Result<Contact> {
        self.json(way.key())
    }

    /// With no trouble, it has worked.
    pub fn note_contact(&self, way: Way, trouble: Option<Trouble>, now: u64) -> Result<()> {
        self.change_contact(way, |last| match trouble {
            Some(Trouble { why, is_lasting }) => {
                Contact { trouble: Some(why), since: Some(last.since.unwrap_or(now).min(now)), is_lasting, ..last }
            }
            None => Contact { at: refreshed(last.at, now), took_mail: last.took_mail, ..Contact::default() },
        })
    }

    /// It may still be refusing other mail.
    pub fn note_mail_taken(&self, now: u64) -> Result<()> {
        self.change_contact(Way::Out, |last| {
            let has_news = last.since.is_some_and(|since| last.took_mail.is_none_or(|took| took <= since));
            let took_mail = if has_news { Some(now) } else { refreshed(last.took_mail, now) };
            Contact { at: refreshed(last.at, now), took_mail, ..last }
        })
    }

    fn change_contact(&self, way: Way, change: impl FnOnce(Contact) -> Contact) -> Result<()> {
        let last = self.contact(way)?;
        let contact = change(last.clone());
        if contact == last { Ok(()) } else { self.jot_json(way.key(), &contact) }
    }

    /// Those of the last day.
    pub fn warnings(&self, now: u64) -> Result<BTreeMap<String, u64>> {
        let mut warnings: BTreeMap<String, u64> = self.json("warnings")?;
        warnings.retain(|_, at| at.abs_diff(now) < WARNING_LIFE);
        Ok(warnings)
    }

    /// Something for the operator that stops no mail.
    pub fn warn(&self, warning: String, now: u64) -> Result<()> {
        let mut warnings = self.warnings(now)?;
        let known = warnings.get(&warning).copied();
        if known == refreshed(known, now) || (known.is_none() && warnings.len() >= MOST_WARNINGS) {
            return Ok(());
        }
        tracing::warn!("{warning}");
        warnings.insert(warning, now);
        self.jot_json("warnings", &warnings)
    }

    /// When the operator was last mailed about each kind of trouble.
    pub fn alerts(&self) -> Result<BTreeMap<String, u64>> {
        self.json("alerts")
    }

    fn jot_json(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let mut transaction = Transaction::default();
        transaction.put_json(key.to_owned(), value)?;
        self.jot(transaction)
    }

    /// For when no mail can be sent, so that nobody's server can be said to be putting his off.
    pub fn clear_balking(&self) -> Result<()> {
        let names: Vec<_> = self.db.scan("balking/").collect::<Result<_>>()?;
        for address in names.iter().filter_map(|(name, _)| name.parse::<Address>().ok()) {
            self.note_balking(&address, false)?;
        }
        Ok(())
    }

    pub fn is_balking(&self, address: &Address) -> Result<bool> {
        Ok(self.db.get(format!("balking/{address}"))?.is_some())
    }

    pub fn note_balking(&self, address: &Address, is_balking: bool) -> Result<()> {
        if self.is_balking(address)? == is_balking {
            return Ok(());
        }
        let mut transaction = Transaction::default();
        let key = format!("balking/{address}");
        if is_balking {
            transaction.put(key, "");
        } else {
            transaction.discard(&key);
        }
        self.jot(transaction)
    }

    /// When each mail that is still remembered was sent, oldest first, and whether it could have waited.
    pub fn sendings(&self) -> Result<Vec<(u64, bool)>> {
        let read = |(name, note): (String, Vec<u8>)| Some((name.split(' ').next()?.parse().ok()?, !note.is_empty()));
        self.db.scan("sent/").filter_map(|found| found.map(read).transpose()).collect()
    }

    pub fn note_sending(&self, serial: u64, can_wait: bool, now: u64, forget_before: u64) -> Result<()> {
        let mut transaction = Transaction::default();
        let horizon = format!("{forget_before:012}");
        for found in self.db.scan("sent/").take_while(|found| !matches!(found, Ok((name, _)) if *name >= horizon)) {
            transaction.discard(&format!("sent/{}", found?.0));
        }
        transaction.put(format!("sent/{now:012} {serial}"), if can_wait { "could wait" } else { "" });
        self.jot(transaction)
    }
}

impl Transaction {
    pub fn alerts(&mut self, alerts: &BTreeMap<String, u64>) -> Result<()> {
        self.put_json("alerts".to_owned(), alerts)
    }
}

fn refreshed(last: Option<u64>, now: u64) -> Option<u64> {
    last.filter(|at| at.abs_diff(now) < GRAIN).or(Some(now))
}
