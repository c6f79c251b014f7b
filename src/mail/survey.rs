//! A look round a mailbox that changes nothing in it.

use imap::Session;

use super::login::log_in;
use super::wire::Wire;
use super::{Account, Bell, MailError};

pub struct Survey<'a> {
    account: &'a Account,
    session: Session<Wire>,
}

impl<'a> Survey<'a> {
    pub fn begin(account: &'a Account) -> Result<Self, MailError> {
        Ok(Self { account, session: log_in(account, Bell::default())? })
    }

    pub fn folders(&mut self) -> Result<Vec<String>, MailError> {
        self.ask(|session| Ok(session.list(None, Some("*"))?.iter().map(|folder| folder.name().to_owned()).collect()))
    }

    pub fn can_idle(&mut self) -> Result<bool, MailError> {
        self.ask(|session| Ok(session.capabilities()?.has_str("IDLE")))
    }

    /// How many mails match an IMAP search; `None` if the folder will not open.
    pub fn count(&mut self, folder: &str, query: &str) -> Result<Option<usize>, MailError> {
        self.ask(|session| match session.examine(folder) {
            Err(imap::Error::No(_) | imap::Error::Bad(_) | imap::Error::Validate(_)) => Ok(None),
            opened => opened.and_then(|_| session.uid_search(query)).map(|found| Some(found.len())),
        })
    }

    fn ask<T>(&mut self, act: impl FnOnce(&mut Session<Wire>) -> imap::Result<T>) -> Result<T, MailError> {
        act(&mut self.session).map_err(|error| self.account.connection_error("imap", &error))
    }
}

impl Drop for Survey<'_> {
    fn drop(&mut self) {
        let _ = self.session.logout();
    }
}
