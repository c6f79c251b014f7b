//! Reading a mailbox by IMAP. Progress is kept by UID, never by sequence number or the Seen flag.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use imap::types::{Flag, UnsolicitedResponse};

use super::bookmark::Bookmark;
use super::folder_names;
use super::junk::{self, JunkSearch};
use super::notes::NotesFolder;
use super::response_filter::Alerts;
use super::session::{Listed, Portion, Session, folder_error, unless_refused};
use crate::mail::limits::LARGEST_MAIL;
use crate::mail::transport::account::Account;
use crate::mail::transport::error::MailError;
use crate::mail::transport::inbox_trait::{
    Access, Arrival, Inbox, JunkOutcome, Mark, NoteKind, TOO_OLD, log_passed_over,
};
use crate::mail::transport::waker::Waker;
use crate::time::Timestamp;

/// Well within the 29 minutes of RFC 2177, and within what home routers remember.
const LONGEST_IDLE: Duration = Duration::from_secs(4 * 60);
/// IDLE tells nothing of other folders.
const BETWEEN_LOOKS_AT_JUNK: Duration = Duration::from_secs(60);
/// For a server without IDLE.
const POLL: Duration = Duration::from_secs(20);
const MARK: &str = "$Galloper";
const IDLE_MARK: &str = "$GalloperIdle";
const ANSWERED: &str = "\\Answered";
/// So many UIDs below the bookmark are looked at again on each connection, in case the server has gone back.
const LOOK_BACK: u32 = 100;
const FETCH_ATTEMPTS: usize = 3;
/// Of the mails that are too old to read, only so many are logged one by one.
const MOST_LOGGED: usize = 200;

pub struct ImapInbox {
    account: Account,
    folder: String,
    junk: Option<String>,
    access: Access,
    waker: Waker,
    read: Bookmark,
    connection: Option<Connection>,
    notes: NotesFolder,
    alerts: Alerts,
    /// The mail that was last offered, until it is done with.
    offered: Option<u32>,
    /// Mails that could not be fetched in this run. They are offered again only when asked for.
    unfetched: BTreeSet<u32>,
    /// Whether it has once had no mail waiting.
    has_caught_up: bool,
}

struct Connection {
    session: Session,
    /// The folder, as the server names it.
    id: String,
    validity: Option<u32>,
    can_idle: bool,
    has_junk: bool,
    /// The flag that says a mail has been judged: a keyword of our own, where the server will keep one.
    mark: &'static str,
    waiting: BTreeMap<u32, Listed>,
}

impl Connection {
    /// After a visit to another folder.
    fn come_back(&mut self, is_read_only: bool) -> imap::Result<()> {
        let is_the_same = self.session.select_id(&self.id, is_read_only)?.uid_validity == self.validity;
        if is_the_same { Ok(()) } else { Err(std::io::Error::other("the folder has been renumbered").into()) }
    }
}

impl ImapInbox {
    pub fn new(account: Account, folder: String, bookmark: Option<&str>, access: Access, waker: Waker) -> Self {
        Self {
            read: bookmark.and_then(Bookmark::read).unwrap_or_default(),
            notes: NotesFolder::new(&folder),
            account,
            folder,
            junk: None,
            access,
            waker,
            connection: None,
            alerts: Alerts::default(),
            offered: None,
            unfetched: BTreeSet::new(),
            has_caught_up: false,
        }
    }

    /// Names a junk folder, besides those that it finds for itself.
    pub fn with_junk(self, junk: Option<String>) -> Self {
        Self { junk, ..self }
    }

    fn connect(&mut self) -> Result<Connection, MailError> {
        let account = &self.account;
        let mut session = Session::open(account, self.waker.clone(), &self.alerts)?;
        let opened = session.select(&self.folder, self.access.is_guest());
        let (id, selected) = opened.map_err(|error| folder_error(account, &self.folder, error))?;
        let user = account.login.as_ref().map_or("", |login| &login.user);
        let mailbox = format!("{} {user} {} {}", account.host, self.folder, selected.uid_validity.unwrap_or_default());
        if self.read.mailbox != mailbox {
            // Everything is offered again; the store knows which mails it has handled.
            self.read = Bookmark { mailbox, ..Bookmark::default() };
            self.unfetched.clear();
            self.offered = None;
        }
        let is_ours = |flag: &Flag| *flag == Flag::MayCreate || flag.to_string().eq_ignore_ascii_case(MARK);
        let mut connection = Connection {
            id,
            validity: selected.uid_validity,
            can_idle: session.can("IDLE"),
            has_junk: false,
            mark: if selected.permanent_flags.iter().any(is_ours) { MARK } else { ANSWERED },
            waiting: BTreeMap::new(),
            session,
        };
        if self.read.uid > 0 {
            let looked = self.look_back(&mut connection, selected.uid_next);
            looked.map_err(|error| self.account.connection_error("imap", &error))?;
        }
        Ok(connection)
    }

    /// A server that is put back from a backup gives new mail the UIDs of old. And the last mail may have
    /// been judged just before a crash, and not marked. Either is offered; the store knows which is which.
    fn look_back(&mut self, connection: &mut Connection, next_uid: Option<u32>) -> imap::Result<()> {
        let first = self.read.uid.saturating_sub(LOOK_BACK).max(1);
        let mut listed = connection.session.list_from(first)?;
        let top = listed.last().map_or(0, |mail| mail.uid).max(next_uid.unwrap_or_default().saturating_sub(1));
        listed.retain(|mail| mail.uid <= self.read.uid);
        let is_guest = self.access.is_guest();
        let keeps_marks = !is_guest && listed.iter().any(|mail| mail.has(connection.mark));
        let is_unread = |mail: &Listed| {
            let arrived = mail.arrived.unwrap_or(Timestamp::MAX);
            let is_later = arrived > self.read.arrived || (arrived == self.read.arrived && !is_guest);
            !mail.has(connection.mark)
                && (keeps_marks || is_later)
                && !self.access.ignores(arrived, mail.has("\\Seen"))
                && !self.unfetched.contains(&mail.uid)
        };
        if first > 1 && listed.first().is_some_and(is_unread) {
            listed = connection.session.list_from(1)?;
            listed.retain(|mail| mail.uid <= self.read.uid);
        }
        let unread: Vec<_> = listed.into_iter().filter(is_unread).map(|mail| (mail.uid, mail)).collect();
        connection.waiting.extend(unread);
        self.read.uid = self.read.uid.min(top);
        Ok(())
    }

    /// Any failure drops the connection, and the next call makes a new one.
    fn with_connection<T>(
        &mut self,
        act: impl FnOnce(&mut Self, &mut Connection) -> imap::Result<T>,
    ) -> Result<T, MailError> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.connect()?,
        };
        let result = act(self, &mut connection).map_err(|error| self.account.connection_error("imap", &error))?;
        self.connection = Some(connection);
        Ok(result)
    }

    fn look_for_mail(&mut self, connection: &mut Connection) -> imap::Result<()> {
        let session = &mut connection.session;
        session.imap.noop()?;
        session.imap.take_all_unsolicited().for_each(drop);
        let mut listed = session.list_from(self.read.uid.saturating_add(1))?;
        listed.retain(|mail| mail.uid > self.read.uid);
        let is_wanted = |mail: &Listed| {
            let is_new = self.read.first_top.is_some_and(|top| mail.uid > top);
            is_new || !self.access.ignores(mail.arrived.unwrap_or(Timestamp::MAX), mail.has("\\Seen"))
        };
        let (wanted, old): (Vec<_>, Vec<_>) = listed.into_iter().partition(is_wanted);
        if wanted.is_empty() {
            self.read.uid = old.last().map_or(self.read.uid, |mail| mail.uid);
            self.read.first_top.get_or_insert(self.read.uid);
            self.has_caught_up = true;
        }
        // Those above the last that is wanted are listed again.
        let last = wanted.last().map_or(u32::MAX, |mail| mail.uid);
        let old: Vec<_> =
            old.iter().map(|mail| mail.uid).filter(|uid| *uid < last && !self.access.is_guest()).collect();
        connection.waiting.extend(wanted.into_iter().map(|mail| (mail.uid, mail)));
        for uid in old.iter().rev().take(MOST_LOGGED) {
            let headers = unless_refused(session.fetch(*uid, Portion::Headers))?.flatten();
            log_passed_over(&headers.unwrap_or_default(), TOO_OLD);
        }
        if old.len() > MOST_LOGGED {
            tracing::info!("passed over {} more mails: {TOO_OLD}", old.len() - MOST_LOGGED);
        }
        Ok(())
    }

    /// The oldest mail that is waiting, and any mark on it.
    fn first_waiting(&mut self) -> Result<Option<(Listed, Option<Mark>)>, MailError> {
        self.with_connection(|inbox, connection| {
            if connection.waiting.is_empty() {
                inbox.look_for_mail(connection)?;
            }
            let Some(mail) = connection.waiting.values().next() else { return Ok(None) };
            // New mail that is answered already was answered by a person.
            let is_a_persons = connection.mark == ANSWERED && inbox.has_caught_up;
            let kind = if mail.has(IDLE_MARK) { Mark::Idle } else { Mark::Judged };
            Ok(Some((mail.clone(), (mail.has(connection.mark) && !is_a_persons).then_some(kind))))
        })
    }

    /// The inner error is trouble with this mail alone, for the server has been reached.
    fn fetch(&mut self, uid: u32, portion: Portion) -> Result<Result<Vec<u8>, String>, MailError> {
        self.with_connection(|_, _| Ok(()))?;
        let fetched = self.with_connection(|_, connection| match connection.session.fetch(uid, portion) {
            Err(imap::Error::No(no)) => Ok(Err(format!("the server said: {}", no.information))),
            Err(imap::Error::Bad(bad)) => Ok(Err(format!("the server said: {}", bad.information))),
            fetched => Ok(fetched?.ok_or_else(|| "the server gave it with nothing in it".to_owned())),
        });
        match fetched {
            Err(error) if !self.waker.is_stopping() => Ok(Err(error.to_string())),
            fetched => fetched,
        }
    }

    /// `None` if the mail has gone, or its UID may now be another's.
    fn fetch_with_retries(&mut self, mail: &Listed) -> Result<Option<Arrival>, MailError> {
        let is_oversized = mail.size as usize > LARGEST_MAIL;
        let mailbox = self.read.mailbox.clone();
        let mut why = String::new();
        for _ in 0..FETCH_ATTEMPTS {
            match self.fetch(mail.uid, if is_oversized { Portion::Start } else { Portion::Whole })? {
                _ if mailbox != self.read.mailbox => return Ok(None),
                Ok(raw) => return Ok(Some(Arrival { raw, is_oversized, ..Arrival::default() })),
                Err(trouble) => why = trouble,
            }
            let is_there = self.with_connection(|_, connection| connection.session.describe(mail.uid))?.is_some();
            if !is_there || mailbox != self.read.mailbox {
                return Ok(None);
            }
        }
        let raw = self.fetch(mail.uid, Portion::Headers)?.unwrap_or_default();
        Ok(Some(Arrival { raw, unfetched: Some(why), ..Arrival::default() }))
    }

    fn forget(&mut self, uid: u32) {
        if let Some(connection) = &mut self.connection {
            connection.waiting.remove(&uid);
        }
    }

    /// As it will be once this mail is handled.
    fn bookmark_after(&self, mail: &Listed) -> Bookmark {
        let arrived = self.read.arrived.max(mail.arrived.unwrap_or_default());
        Bookmark { uid: self.read.uid.max(mail.uid), arrived, ..self.read.clone() }
    }
}

impl Inbox for ImapInbox {
    fn next(&mut self) -> Result<Option<Arrival>, MailError> {
        self.offered = None;
        while let Some((mail, mark)) = self.first_waiting()? {
            let mailbox = self.read.mailbox.clone();
            let Some(arrival) = self.fetch_with_retries(&mail)? else {
                if mailbox == self.read.mailbox {
                    self.forget(mail.uid);
                }
                continue;
            };
            self.offered = Some(mail.uid);
            // A connection that was made for the fetch may not have listed it.
            if let Some(connection) = &mut self.connection {
                connection.waiting.insert(mail.uid, mail.clone());
            }
            if arrival.unfetched.is_some() {
                self.unfetched.insert(mail.uid);
            } else {
                self.unfetched.remove(&mail.uid);
            }
            let bookmark = Some(self.bookmark_after(&mail).to_string());
            let place = format!("{mailbox} {}", mail.uid);
            return Ok(Some(Arrival { mark, arrived: mail.arrived, place, bookmark, ..arrival }));
        }
        Ok(None)
    }

    fn done(&mut self, mark: Mark) -> Result<(), MailError> {
        let Some(uid) = self.offered.take() else { return Ok(()) };
        let mail = self.connection.as_mut().and_then(|connection| connection.waiting.remove(&uid));
        self.read = self.bookmark_after(&mail.unwrap_or(Listed::at(uid)));
        if self.access.is_guest() || self.unfetched.contains(&uid) {
            return Ok(());
        }
        self.with_connection(|_, Connection { session, mark: flag, .. }| {
            let idle = if mark == Mark::Idle && *flag == MARK { format!(" {IDLE_MARK}") } else { String::new() };
            // Nothing is lost or repeated for want of the mark, so a refusal is no matter.
            unless_refused(session.imap.uid_store(uid.to_string(), format!("+FLAGS.SILENT (\\Seen {flag}{idle})")))?;
            Ok(())
        })
    }

    fn offer_again(&mut self, place: &str) -> Result<bool, MailError> {
        self.with_connection(|inbox, connection| {
            let uid = place.strip_prefix(&inbox.read.mailbox).and_then(|rest| rest.strip_prefix(' ')?.parse().ok());
            let Some(uid) = uid else { return Ok(false) };
            let Some(mail) = connection.session.describe(uid)? else { return Ok(false) };
            connection.waiting.insert(mail.uid, mail);
            Ok(true)
        })
    }

    fn bookmark(&self) -> Option<String> {
        self.read.first_top.map(|_| self.read.to_string())
    }

    fn rescue_junk(&mut self, is_wanted: &mut dyn FnMut(&[u8]) -> bool) -> Result<JunkOutcome, MailError> {
        self.with_connection(|inbox, connection| {
            let folders = junk::folders(&mut connection.session, inbox.junk.as_deref(), &connection.id)?;
            connection.has_junk = !folders.is_empty();
            let mut search = JunkSearch { inbox: &connection.id, since: inbox.access.earliest(), is_wanted };
            let mut has_left = false;
            let mut has_failed = false;
            for folder in folders {
                let seen = inbox.read.junk.entry(folder.clone()).or_default();
                if !junk::has_news(&mut connection.session, &folder, *seen)? {
                    continue;
                }
                has_left = true;
                match search.search(&mut connection.session, &folder, seen) {
                    Err(refusal @ (imap::Error::No(_) | imap::Error::Bad(_))) => {
                        has_failed = true;
                        inbox.alerts.add(format!(
                            "mail cannot be taken from the junk folder {} ({refusal}); no deadline is acted on until it can, so move any replies to the inbox by hand",
                            folder_names::decode(&folder)
                        ));
                    }
                    searched => searched?,
                }
            }
            if has_left {
                connection.come_back(false)?;
                inbox.look_for_mail(connection)?;
            }
            Ok(JunkOutcome { is_mail_waiting: !connection.waiting.is_empty(), has_failed })
        })
    }

    fn wait(&mut self, longest: Duration, waker: &Waker) -> Result<(), MailError> {
        self.with_connection(|_, Connection { session, can_idle, has_junk, .. }| {
            let is_new_mail = |news: UnsolicitedResponse| matches!(news, UnsolicitedResponse::Exists(_));
            // News that came with an earlier answer is not repeated in IDLE.
            if session.imap.take_all_unsolicited().any(is_new_mail) {
                return Ok(());
            }
            if !*can_idle {
                waker.sleep(longest.min(POLL));
                return Ok(());
            }
            let longest = longest.min(if *has_junk { BETWEEN_LOOKS_AT_JUNK } else { LONGEST_IDLE });
            match session.imap.idle().timeout(longest).keepalive(false).wait_while(|news| !is_new_mail(news)) {
                // It has refused, or has ended the IDLE itself.
                Err(imap::Error::No(_) | imap::Error::Bad(_) | imap::Error::Unexpected(_)) => *can_idle = false,
                waited => {
                    waited?;
                }
            }
            Ok(())
        })
    }

    fn time(&mut self) -> Result<Option<Timestamp>, MailError> {
        self.with_connection(|inbox, connection| {
            let time = inbox.notes.time(&mut connection.session)?;
            connection.come_back(inbox.access.is_guest()).map(|()| time)
        })
    }

    fn set_access(&mut self, access: Access) {
        self.access = access;
    }

    fn alerts(&mut self) -> Vec<String> {
        let server = self.account.describe("imap");
        self.alerts.take().into_iter().map(|alert| format!("{server} warns: {alert}")).collect()
    }

    fn has_marks(&mut self) -> Result<bool, MailError> {
        let marked = self.with_connection(|_, it| unless_refused(it.session.search(&format!("KEYWORD {MARK}"))))?;
        Ok(marked.is_some_and(|uids| !uids.is_empty()))
    }

    fn notes(&mut self, note_kind: NoteKind) -> Result<Vec<String>, MailError> {
        self.with_connection(|inbox, connection| {
            let size = inbox.notes.size(&mut connection.session)?.unwrap_or_default();
            if let Some(notes) = inbox.notes.known(note_kind, size) {
                return Ok(notes);
            }
            let notes = inbox.notes.read(&mut connection.session, note_kind, size)?;
            connection.come_back(inbox.access.is_guest()).map(|()| notes)
        })
    }

    fn add_note(&mut self, note_kind: NoteKind, note: &str) -> Result<(), MailError> {
        self.with_connection(|inbox, connection| inbox.notes.add(&mut connection.session, note_kind, note))
    }
}
