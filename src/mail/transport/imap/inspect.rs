//! An inspection of a mailbox that changes nothing in it.

use super::response_filter::Alerts;
use super::session::{Portion, Session, folder_error, unless_refused};
use super::{folder_names, junk};
use crate::mail::limits::LARGEST_MAIL;
use crate::mail::transport::account::Account;
use crate::mail::transport::error::MailError;
use crate::mail::transport::inbox_trait::Arrival;
use crate::mail::transport::waker::Waker;

pub struct Inspector<'a> {
    account: &'a Account,
    session: Session,
    alerts: Alerts,
}

impl<'a> Inspector<'a> {
    pub fn begin(account: &'a Account) -> Result<Self, MailError> {
        let alerts = Alerts::default();
        Ok(Self { account, session: Session::open(account, Waker::default(), &alerts)?, alerts })
    }

    pub fn folders(&mut self) -> Result<Vec<String>, MailError> {
        self.ask(|session| Ok(session.folders()?.into_iter().map(|folder| folder.name).collect()))
    }

    /// Those in which the judge would look for replies.
    pub fn junk_folders(&mut self, configured: Option<&str>, inbox: &str) -> Result<Vec<String>, MailError> {
        let folders = self.ask(|session| junk::folders(session, configured, inbox))?;
        Ok(folders.iter().map(|id| folder_names::decode(id)).collect())
    }

    pub fn can_idle(&self) -> bool {
        self.session.can("IDLE")
    }

    pub fn alerts(&self) -> Vec<String> {
        self.alerts.take()
    }

    /// What the server says, if the folder will not open.
    pub fn refusal(&mut self, folder: &str) -> Option<String> {
        self.session.select(folder, true).err().map(|error| error.to_string())
    }

    /// How many mails match an IMAP search; `None` if the folder will not open.
    pub fn count(&mut self, folder: &str, query: &str) -> Result<Option<usize>, MailError> {
        self.ask(|session| Ok(find(session, folder, query)?.map(|uids| uids.len())))
    }

    /// The newest mail that matches, with the time of its arrival.
    pub fn newest(&mut self, folder: &str, query: &str) -> Result<Option<Arrival>, MailError> {
        self.ask(|session| {
            let Some(uid) = find(session, folder, query)?.and_then(|mut uids| uids.pop()) else { return Ok(None) };
            let arrived = session.describe(uid)?.and_then(|mail| mail.arrived);
            Ok(session.fetch(uid, Portion::Whole)?.map(|raw| Arrival { raw, arrived, ..Arrival::default() }))
        })
    }

    fn ask<T>(&mut self, act: impl FnOnce(&mut Session) -> imap::Result<T>) -> Result<T, MailError> {
        act(&mut self.session).map_err(|error| self.account.connection_error("imap", &error))
    }
}

fn find(session: &mut Session, folder: &str, query: &str) -> imap::Result<Option<Vec<u32>>> {
    match session.select(folder, true) {
        Err(imap::Error::No(_) | imap::Error::Bad(_) | imap::Error::Validate(_)) => Ok(None),
        opened => opened.and_then(|_| session.search(query)).map(Some),
    }
}

/// The newest mails in a folder that have a word in their subject, or in the ID of the mail that they answer.
/// Drafts and deleted mails are left out.
pub fn search(account: &Account, folder: &str, word: &str, most: usize) -> Result<Vec<Vec<u8>>, MailError> {
    let mut session = Session::open(account, Waker::default(), &Alerts::default())?;
    session.select(folder, true).map_err(|error| folder_error(account, folder, error))?;
    let mut fetch = || -> imap::Result<_> {
        let mut mails = Vec::new();
        for uid in session.search(&format!("OR SUBJECT {word} HEADER In-Reply-To {word}"))?.into_iter().rev().take(most)
        {
            let Some(mail) = session.describe(uid)? else { continue };
            if !mail.has("\\Draft") && !mail.has("\\Deleted") && mail.size as usize <= LARGEST_MAIL {
                mails.extend(unless_refused(session.fetch(uid, Portion::Whole))?.flatten());
            }
        }
        Ok(mails)
    };
    fetch().map_err(|error| account.connection_error("imap", &error))
}
