//! Notes that a judge keeps with its mailbox, where they outlive both its data and a tidying of the inbox.
//!
//! A Maildir has a file for each notebook. On a server each note is a draft in a folder of the judge's
//! own: nobody can deliver a mail there with that flag.

use imap::Session;
use imap::types::Flag;
use mail_builder::MessageBuilder;
use mail_parser::MessageParser;

use super::login::open;
use super::wire::Wire;
use super::{Account, Bell, MailError};
use crate::dice::Digest;

/// Some servers allow folders only below the inbox.
const FOLDERS: [&str; 2] = ["Galloper-notes", "INBOX.Galloper-notes"];

#[derive(Clone, Copy, PartialEq)]
pub enum Notebook {
    /// The ID of each judge that has read the mailbox.
    Judges,
    /// What no restore may undo.
    Memos,
}

impl Notebook {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Judges => "galloper-judges",
            Self::Memos => "galloper-memos",
        }
    }
}

pub(super) struct NotesFolder {
    /// Tells apart the notes of judges that read different folders of one account.
    label: String,
    name: Option<&'static str>,
    /// As they were when the folder had so many mails.
    judges: (u32, Vec<String>),
    has_warned: bool,
}

impl NotesFolder {
    pub fn new(inbox: &str) -> Self {
        let label = format!("{:.8}", Digest::of(inbox.to_lowercase()).to_string());
        Self { label, name: None, judges: (0, Vec::new()), has_warned: false }
    }

    /// How many mails it has; `None` if it is not there.
    pub fn size(&mut self, session: &mut Session<Wire>) -> imap::Result<Option<u32>> {
        for name in self.name.take().into_iter().chain(FOLDERS) {
            if let Some(status) = unless_refused(session.status(name, "(MESSAGES)"))? {
                self.name = Some(name);
                return Ok(Some(status.exists));
            }
        }
        Ok(None)
    }

    /// `size` has just been asked. It reads in a session of its own, so that the inbox stays selected.
    pub fn read(
        &mut self,
        account: &Account,
        notebook: Notebook,
        size: u32,
        bell: Bell,
    ) -> Result<Vec<String>, MailError> {
        let Some(name) = self.name.filter(|_| size > 0) else { return Ok(Vec::new()) };
        if notebook == Notebook::Judges && self.judges.0 == size {
            return Ok(self.judges.1.clone());
        }
        let (mut session, _) = open(account, name, true, bell)?;
        let mut fetch = || -> imap::Result<_> {
            let mut uids = Vec::from_iter(session.uid_search(format!("DRAFT SUBJECT {}", self.subject(notebook)))?);
            uids.sort_unstable();
            let mut notes = Vec::new();
            for some in uids.chunks(100) {
                let set = some.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
                notes.extend(session.uid_fetch(set, "BODY.PEEK[]")?.iter().filter_map(|mail| text_of(mail.body()?)));
            }
            session.logout().map(|()| notes)
        };
        let notes = fetch().map_err(|error| account.connection_error("imap", &error))?;
        if notebook == Notebook::Judges {
            self.judges = (size, notes.clone());
        }
        Ok(notes)
    }

    pub fn add(&mut self, session: &mut Session<Wire>, notebook: Notebook, note: &str) -> imap::Result<()> {
        for name in FOLDERS {
            if self.name.is_none() && self.size(session)?.is_none() {
                self.name = unless_refused(session.create(name))?.map(|()| name);
            }
        }
        let mail = MessageBuilder::new().subject(self.subject(notebook)).text_body(note).write_to_vec()?;
        let append = |name| unless_refused(session.append(name, &mail).flags([Flag::Seen, Flag::Draft]).finish());
        if self.name.map(append).transpose()?.flatten().is_some() {
            self.judges.0 += 1;
            self.judges.1.extend((notebook == Notebook::Judges).then(|| note.to_owned()));
        } else if !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!(
                "the server will not keep notes in a folder {}, so a second judge may go unnoticed, and a restore may undo a ruling",
                FOLDERS[0]
            );
        }
        Ok(())
    }

    fn subject(&self, notebook: Notebook) -> String {
        format!("{}-{}", notebook.name(), self.label)
    }
}

fn text_of(raw: &[u8]) -> Option<String> {
    Some(MessageParser::default().parse(raw)?.body_text(0)?.trim().to_owned())
}

pub(super) fn unless_refused<T>(answer: imap::Result<T>) -> imap::Result<Option<T>> {
    match answer {
        Err(imap::Error::No(_) | imap::Error::Bad(_) | imap::Error::Append) => Ok(None),
        answer => answer.map(Some),
    }
}
