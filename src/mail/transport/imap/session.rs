//! The commands that galloper gives a server, with the ways round what some servers refuse.

use std::collections::BTreeMap;

use imap::types::{Fetch, Mailbox};

use super::folder_names;
use super::login::log_in;
use super::response_filter::{Alerts, ResponseFilter};
use crate::mail::transport::account::Account;
use crate::mail::transport::error::MailError;
use crate::mail::transport::inbox_trait::START_BYTES;
use crate::mail::transport::waker::Waker;
use crate::time::Timestamp;

pub struct Session {
    pub imap: imap::Session<ResponseFilter>,
    capabilities: String,
}

/// What is known of a mail before it is fetched.
#[derive(Clone, Default)]
pub struct Listed {
    pub uid: u32,
    pub size: u32,
    flags: Vec<String>,
    pub arrived: Option<Timestamp>,
}

#[derive(Clone, Copy)]
pub enum Portion {
    Whole,
    /// Its headers, and some of its body.
    Start,
    Headers,
}

pub struct Folder {
    /// As the server has it.
    pub id: String,
    pub name: String,
    pub is_flagged_as_junk: bool,
}

impl Listed {
    /// One of which nothing else is known.
    pub fn at(uid: u32) -> Self {
        Self { uid, ..Self::default() }
    }

    /// A server may give a flag back in any case.
    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own.eq_ignore_ascii_case(flag))
    }

    /// A server may tell of one mail in several lines.
    fn add(&mut self, fetch: &Fetch) {
        self.size = fetch.size.unwrap_or(self.size);
        self.flags.extend(fetch.flags().iter().map(ToString::to_string));
        self.arrived =
            fetch.internal_date().map(|date| Timestamp(date.timestamp().max(0).cast_unsigned())).or(self.arrived);
    }
}

impl Session {
    pub fn open(account: &Account, waker: Waker, alerts: &Alerts) -> Result<Self, MailError> {
        let mut session = Self { imap: log_in(account, waker, alerts)?, capabilities: String::new() };
        session.introduce().map_err(|error| account.connection_error("imap", &error))?;
        Ok(session)
    }

    fn introduce(&mut self) -> imap::Result<()> {
        let answer = unless_refused(self.imap.run_command_and_read_response("CAPABILITY"))?;
        self.capabilities = String::from_utf8_lossy(&answer.unwrap_or_default()).into_owned();
        if self.can("ID") { self.send_id() } else { Ok(()) }
    }

    /// Some servers open no folder without it (RFC 2971).
    fn send_id(&mut self) -> imap::Result<()> {
        let id = concat!(r#"ID ("name" "galloper" "version" ""#, env!("CARGO_PKG_VERSION"), r#"")"#);
        unless_refused(self.imap.run_command_and_check_ok(id)).map(drop)
    }

    pub fn can(&self, capability: &str) -> bool {
        self.capabilities.split_whitespace().any(|own| own.eq_ignore_ascii_case(capability))
    }

    /// `name` may be as people write it, or as the server does. Gives the server's form, and the folder.
    pub fn select(&mut self, name: &str, is_read_only: bool) -> imap::Result<(String, Mailbox)> {
        let encoded = folder_names::encode(name);
        let refusal = match self.select_id(&encoded, is_read_only) {
            Err(refusal @ (imap::Error::No(_) | imap::Error::Bad(_))) => refusal,
            outcome => return outcome.map(|mailbox| (encoded, mailbox)),
        };
        // Not every server that wants it says so.
        self.send_id()?;
        for id in [encoded, name.to_owned()] {
            if let Some(mailbox) = unless_refused(self.select_id(&id, is_read_only))? {
                return Ok((id, mailbox));
            }
        }
        Err(refusal)
    }

    pub fn select_id(&mut self, id: &str, is_read_only: bool) -> imap::Result<Mailbox> {
        if is_read_only { self.imap.examine(id) } else { self.imap.select(id) }
    }

    pub fn folders(&mut self) -> imap::Result<Vec<Folder>> {
        let Some(listed) = unless_refused(self.imap.list(None, Some("*")))? else { return Ok(Vec::new()) };
        let is_junk = |attribute: &imap_proto::NameAttribute| match attribute {
            imap_proto::NameAttribute::Extension(name) => ["\\junk", "\\spam"].contains(&&*name.to_lowercase()),
            attribute => *attribute == imap_proto::NameAttribute::Junk,
        };
        let folder = |listed: &imap::types::Name| Folder {
            id: listed.name().to_owned(),
            name: folder_names::decode(listed.name()),
            is_flagged_as_junk: listed.attributes().iter().any(is_junk),
        };
        let holds_mail =
            |listed: &&imap::types::Name| !listed.attributes().contains(&imap_proto::NameAttribute::NoSelect);
        Ok(listed.iter().filter(holds_mail).map(folder).collect())
    }

    /// From this UID on, in order. If there is none so high, the last mail is given all the same.
    pub fn list_from(&mut self, uid: u32) -> imap::Result<Vec<Listed>> {
        if let Some(listed) = self.list(&format!("{uid}:*"))? {
            return Ok(listed);
        }
        // One bad mail can make a server refuse to list any.
        let mut listed = Vec::new();
        for uid in self.search(&format!("UID {uid}:*"))? {
            listed.extend(self.describe(uid)?);
        }
        Ok(listed)
    }

    /// `None` if there is no such mail.
    pub fn describe(&mut self, uid: u32) -> imap::Result<Option<Listed>> {
        Ok(match self.list(&uid.to_string())? {
            Some(listed) => listed.into_iter().find(|mail| mail.uid == uid),
            None => Some(Listed::at(uid)),
        })
    }

    /// `None` if the server refuses.
    fn list(&mut self, uids: &str) -> imap::Result<Option<Vec<Listed>>> {
        let fetched = unless_refused(self.imap.uid_fetch(uids, "(UID FLAGS INTERNALDATE RFC822.SIZE)"))?;
        Ok(fetched.map(|fetched| {
            let mut listed = BTreeMap::new();
            for (uid, fetch) in fetched.iter().filter_map(|fetch| Some((fetch.uid?, fetch))) {
                listed.entry(uid).or_insert_with(|| Listed::at(uid)).add(fetch);
            }
            listed.into_values().collect()
        }))
    }

    /// The UIDs, in order.
    pub fn search(&mut self, query: &str) -> imap::Result<Vec<u32>> {
        let mut uids = Vec::from_iter(self.imap.uid_search(query)?);
        uids.sort_unstable();
        Ok(uids)
    }

    /// `None` if the server gives nothing.
    pub fn fetch(&mut self, uid: u32, portion: Portion) -> imap::Result<Option<Vec<u8>>> {
        let query = match portion {
            Portion::Whole => "BODY.PEEK[]".to_owned(),
            Portion::Start => format!("BODY.PEEK[]<0.{START_BYTES}>"),
            Portion::Headers => "BODY.PEEK[HEADER]".to_owned(),
        };
        let fetched = self.imap.uid_fetch(uid.to_string(), query)?;
        let mut bodies = fetched.iter().filter_map(|mail| mail.body().or(mail.header()));
        Ok(bodies.find(|raw| !raw.trim_ascii().is_empty()).map(<[u8]>::to_vec))
    }

    /// Where the server cannot expunge one mail alone, it is only flagged: others may be the operator's to keep.
    pub fn delete(&mut self, uid: u32) -> imap::Result<()> {
        unless_refused(self.imap.uid_store(uid.to_string(), "+FLAGS.SILENT (\\Deleted)"))?;
        if self.can("UIDPLUS") {
            unless_refused(self.imap.uid_expunge(uid.to_string()))?;
        }
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.imap.logout();
    }
}

pub fn unless_refused<T>(answer: imap::Result<T>) -> imap::Result<Option<T>> {
    match answer {
        Err(imap::Error::No(_) | imap::Error::Bad(_) | imap::Error::Append | imap::Error::MissingStatusResponse) => {
            Ok(None)
        }
        answer => answer.map(Some),
    }
}

pub fn folder_error(account: &Account, folder: &str, error: imap::Error) -> MailError {
    match error {
        imap::Error::No(no) => MailError::Misconfigured(format!(
            "{} will not open the folder {folder} ({}); check its name in the configuration",
            account.describe("imap"),
            no.information
        )),
        error => account.connection_error("imap", &error),
    }
}
