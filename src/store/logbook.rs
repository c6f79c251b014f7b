//! How the servers have answered, and how much has been sent. None of it is worth a sync of its own.

use serde::{Deserialize, Serialize};

use super::{Result, Store, Transaction};
use crate::notation::Address;

/// So that an idle judge leaves its disk alone.
const GRAIN: u64 = 60;

#[derive(Clone, Copy)]
pub enum Way {
    In,
    Out,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Contact {
    /// When it last worked, in seconds since 1970.
    pub at: Option<u64>,
    /// What has been wrong since.
    pub trouble: Option<String>,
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

    pub fn note_contact(&self, way: Way, trouble: Option<String>, now: u64) -> Result<()> {
        let last = self.contact(way)?;
        let is_stale = trouble.is_none() && last.at.is_none_or(|at| at.abs_diff(now) >= GRAIN);
        if is_stale || trouble != last.trouble {
            let contact = Contact { at: if trouble.is_none() { Some(now) } else { last.at }, trouble };
            let mut transaction = Transaction::default();
            transaction.put_json(way.key().to_owned(), &contact)?;
            self.jot(transaction)?;
        }
        Ok(())
    }

    pub fn is_balking(&self, address: &Address) -> Result<bool> {
        Ok(self.db.get(format!("balking/{address}"))?.is_some())
    }

    pub fn note_balking(&self, address: &Address, is_balking: bool) -> Result<()> {
        let (mut transaction, key) = (Transaction::default(), format!("balking/{address}"));
        if is_balking {
            transaction.put(key, "")
        } else {
            transaction.discard(&key)
        }
        if self.is_balking(address)? == is_balking { Ok(()) } else { self.jot(transaction) }
    }

    /// When each mail that is still remembered was sent, oldest first, and whether it could have waited.
    pub fn sendings(&self) -> Result<Vec<(u64, bool)>> {
        let read = |(name, note): (String, sled::IVec)| Some((name.split(' ').next()?.parse().ok()?, !note.is_empty()));
        self.db.scan("sent/").filter_map(|found| found.map(read).transpose()).collect()
    }

    pub fn note_sending(&self, serial: u64, can_wait: bool, now: u64, forget_before: u64) -> Result<()> {
        let (mut transaction, horizon) = (Transaction::default(), format!("{forget_before:012}"));
        for found in self.db.scan("sent/").take_while(|found| !matches!(found, Ok((name, _)) if *name >= horizon)) {
            transaction.discard(&format!("sent/{}", found?.0));
        }
        transaction.put(format!("sent/{now:012} {serial}"), if can_wait { "could wait" } else { "" });
        self.jot(transaction)
    }
}
