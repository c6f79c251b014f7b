//! Reading a mailbox by IMAP. Progress is kept by UID, never by sequence number or the Seen flag.

use std::collections::VecDeque;
use std::time::Duration;

use imap::Session;
use imap::types::{Flag, Mailbox, UnsolicitedResponse};

use super::login::open;
use super::notes::{NotesFolder, unless_refused};
use super::wire::Wire;
use super::{Account, Arrival, Bell, GLIMPSE, Inbox, LARGEST_MAIL, MailError, Mark, Notebook, Tenure};

/// Well within the 29 minutes of RFC 2177, and within what home routers remember.
const LONGEST_IDLE: Duration = Duration::from_secs(4 * 60);
/// For a server without IDLE.
const POLL: Duration = Duration::from_secs(20);
const MARK: &str = "$Galloper";
const IDLE_MARK: &str = "$GalloperIdle";

pub struct ImapInbox {
    account: Account,
    folder: String,
    tenure: Tenure,
    bell: Bell,
    read: Bookmark,
    connection: Option<Connection>,
    notes: NotesFolder,
    /// Whether it has once had no mail waiting.
    has_caught_up: bool,
}

/// UIDs mean something only in one mailbox, under one UIDVALIDITY.
#[derive(Default)]
struct Bookmark {
    mailbox: String,
    uid: u32,
}

struct Connection {
    session: Session<Wire>,
    can_idle: bool,
    /// The flag that says a mail has been judged.
    mark: Flag<'static>,
    /// Oldest first.
    waiting: VecDeque<Listed>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Listed {
    uid: u32,
    size: u32,
    mark: Option<Mark>,
    arrived: u64,
}

/// A keyword of our own, where the server will keep one.
fn mark_for(mailbox: &Mailbox) -> Flag<'static> {
    if mailbox.permanent_flags.contains(&Flag::MayCreate) { Flag::Custom(MARK.into()) } else { Flag::Answered }
}

impl Connection {
    /// Nothing is lost or repeated for want of the mark, so a refusal is no matter.
    fn mark(&mut self, uid: u32, mark: Mark) -> imap::Result<()> {
        let idle =
            if mark == Mark::Idle && self.mark != Flag::Answered { format!(" {IDLE_MARK}") } else { String::new() };
        match self.session.uid_store(uid.to_string(), format!("+FLAGS.SILENT (\\Seen {}{idle})", self.mark)) {
            Ok(_) | Err(imap::Error::No(_) | imap::Error::Bad(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

impl ImapInbox {
    pub fn new(account: Account, folder: String, bookmark: Option<&str>, tenure: Tenure, bell: Bell) -> Self {
        let read = bookmark.and_then(|bookmark| {
            let (mailbox, uid) = bookmark.rsplit_once(' ')?;
            Some(Bookmark { mailbox: mailbox.to_owned(), uid: uid.parse().ok()? })
        });
        let (read, notes) = (read.unwrap_or_default(), NotesFolder::new(&folder));
        Self { account, folder, tenure, bell, read, connection: None, notes, has_caught_up: false }
    }

    fn connect(&mut self) -> Result<Connection, MailError> {
        let account = &self.account;
        let (mut session, selected) = open(account, &self.folder, self.tenure.is_guest(), self.bell.clone())?;
        let can_idle =
            session.capabilities().map_err(|error| account.connection_error("imap", &error))?.has_str("IDLE");
        let user = account.login.as_ref().map_or("", |login| &login.user);
        let validity = selected.uid_validity.unwrap_or_default();
        let mailbox = format!("{} {} {} {validity}", account.host, user, self.folder);
        if self.read.mailbox != mailbox {
            // Everything is offered again; the store knows which mails it has handled.
            self.read = Bookmark { mailbox, uid: 0 };
        }
        let mut connection = Connection { session, can_idle, mark: mark_for(&selected), waiting: VecDeque::new() };
        // The last mail may have been judged just before a crash or a cut.
        if self.read.uid > 0 && !self.tenure.is_guest() {
            connection.mark(self.read.uid, Mark::Judged).map_err(|error| account.connection_error("imap", &error))?;
        }
        Ok(connection)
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
        session.noop()?;
        session.take_all_unsolicited().for_each(drop);
        let listed = session
            .uid_fetch(format!("{}:*", self.read.uid.saturating_add(1)), "(UID FLAGS INTERNALDATE RFC822.SIZE)")?;
        let mut newest = self.read.uid;
        // `n:*` gives the last mail even when it is older than n.
        for (uid, mail) in listed.iter().filter_map(|mail| Some((mail.uid.filter(|uid| *uid > self.read.uid)?, mail))) {
            // A bare report of changed flags has no size.
            let Some(size) = mail.size else { continue };
            let arrived = mail.internal_date().map_or(u64::MAX, |date| date.timestamp().max(0).cast_unsigned());
            if !self.tenure.ignores(arrived, mail.flags().contains(&Flag::Seen)) {
                let kind =
                    if mail.flags().contains(&Flag::Custom(IDLE_MARK.into())) { Mark::Idle } else { Mark::Judged };
                // New mail that is answered already was answered by a person.
                let is_a_persons = connection.mark == Flag::Answered && self.has_caught_up;
                let mark = (mail.flags().contains(&connection.mark) && !is_a_persons).then_some(kind);
                connection.waiting.push_back(Listed { uid, size, mark, arrived });
            }
            newest = newest.max(uid);
        }
        connection.waiting.make_contiguous().sort_unstable();
        if connection.waiting.is_empty() {
            (self.read.uid, self.has_caught_up) = (newest, true);
        }
        Ok(())
    }
}

impl Inbox for ImapInbox {
    fn next(&mut self) -> Result<Option<Arrival>, MailError> {
        self.with_connection(|inbox, connection| {
            if connection.waiting.is_empty() {
                inbox.look_for_mail(connection)?;
            }
            while let Some(&Listed { uid, size, mark, arrived }) = connection.waiting.front() {
                let is_oversized = size as usize > LARGEST_MAIL;
                let range = if is_oversized { format!("<0.{GLIMPSE}>") } else { String::new() };
                let fetched = connection.session.uid_fetch(uid.to_string(), format!("BODY.PEEK[]{range}"))?;
                match fetched.iter().find_map(|mail| mail.body()) {
                    Some(raw) => {
                        let (raw, bookmark) = (raw.to_vec(), Some(format!("{} {uid}", inbox.read.mailbox)));
                        return Ok(Some(Arrival {
                            raw,
                            is_oversized,
                            mark,
                            arrived: Some(arrived),
                            name: None,
                            bookmark,
                        }));
                    }
                    // Somebody has deleted it.
                    None => _ = connection.waiting.pop_front(),
                }
            }
            Ok(None)
        })
    }

    fn done(&mut self, mark: Mark) -> Result<(), MailError> {
        self.with_connection(|inbox, connection| {
            let Some(Listed { uid, .. }) = connection.waiting.pop_front() else { return Ok(()) };
            inbox.read.uid = uid;
            if inbox.tenure.is_guest() { Ok(()) } else { connection.mark(uid, mark) }
        })
    }

    fn wait(&mut self, longest: Duration, bell: &Bell) -> Result<(), MailError> {
        self.with_connection(|_, Connection { session, can_idle, .. }| {
            let is_new_mail = |news: UnsolicitedResponse| matches!(news, UnsolicitedResponse::Exists(_));
            // News that came with an earlier answer is not repeated in IDLE.
            if session.take_all_unsolicited().any(is_new_mail) {
                return Ok(());
            }
            if *can_idle {
                session
                    .idle()
                    .timeout(longest.min(LONGEST_IDLE))
                    .keepalive(false)
                    .wait_while(|news| !is_new_mail(news))?;
            } else {
                bell.sleep(longest.min(POLL));
            }
            Ok(())
        })
    }

    fn has_marks(&mut self) -> Result<bool, MailError> {
        let marked = self.with_connection(|_, it| unless_refused(it.session.uid_search(format!("KEYWORD {MARK}"))))?;
        Ok(marked.is_some_and(|uids| !uids.is_empty()))
    }

    fn notes(&mut self, notebook: Notebook) -> Result<Vec<String>, MailError> {
        let size = self.with_connection(|inbox, connection| inbox.notes.size(&mut connection.session))?;
        self.notes.read(&self.account, notebook, size.unwrap_or_default(), self.bell.clone())
    }

    fn add_note(&mut self, notebook: Notebook, note: &str) -> Result<(), MailError> {
        self.with_connection(|inbox, connection| inbox.notes.add(&mut connection.session, notebook, note))
    }
}

impl Drop for ImapInbox {
    fn drop(&mut self) {
        if let Some(connection) = &mut self.connection {
            let _ = connection.session.logout();
        }
    }
}

/// The newest mails in a folder that have a word in their subject, or in the ID of the mail that they answer.
pub fn search(account: &Account, folder: &str, word: &str, most: usize) -> Result<Vec<Vec<u8>>, MailError> {
    let (mut session, _) = open(account, folder, true, Bell::default())?;
    let mut fetch = || -> imap::Result<_> {
        let mut uids: Vec<_> =
            session.uid_search(format!("OR SUBJECT {word} HEADER In-Reply-To {word}"))?.into_iter().collect();
        uids.sort_unstable();
        let mut mails = Vec::new();
        for uid in uids.iter().rev().take(most) {
            mails.extend(
                session
                    .uid_fetch(uid.to_string(), "BODY.PEEK[]")?
                    .iter()
                    .filter_map(|mail| mail.body().map(<[u8]>::to_vec)),
            );
        }
        session.logout().map(|()| mails)
    };
    fetch().map_err(|error| account.connection_error("imap", &error))
}
