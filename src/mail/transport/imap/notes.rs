//! The judge's notes on a server. Each is a draft in a folder of its own: nobody can deliver a mail there
//! with that flag.

use imap::types::Flag;
use mail_builder::MessageBuilder;
use mail_parser::MessageParser;

use super::session::{Portion, Session, unless_refused};
use crate::dice::Digest;
use crate::mail::transport::inbox_trait::NoteKind;
use crate::time::Timestamp;

/// Some servers allow folders only below the inbox.
const FOLDERS: [&str; 2] = ["Galloper-notes", "INBOX.Galloper-notes"];
/// The subject of a note that is left only so that the server will date it.
const TIME: &str = "galloper-time";

pub struct NotesFolder {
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
    pub fn size(&mut self, session: &mut Session) -> imap::Result<Option<u32>> {
        for name in self.name.take().into_iter().chain(FOLDERS) {
            if let Some(status) = unless_refused(session.imap.status(name, "(MESSAGES)"))? {
                self.name = Some(name);
                return Ok(Some(status.exists));
            }
        }
        Ok(None)
    }

    /// The notes, if the folder's `size` shows that there is no need to read it.
    pub fn known(&self, note_kind: NoteKind, size: u32) -> Option<Vec<String>> {
        if size == 0 {
            return Some(Vec::new());
        }
        let (known_size, judges) = &self.judges;
        (note_kind == NoteKind::Judges && *known_size == size).then(|| judges.clone())
    }

    /// `size` has just been asked. It leaves the folder selected.
    pub fn read(&mut self, session: &mut Session, note_kind: NoteKind, size: u32) -> imap::Result<Vec<String>> {
        session.select_id(self.name.unwrap_or(FOLDERS[0]), true)?;
        let mut notes = Vec::new();
        for some in session.search(&format!("DRAFT SUBJECT {}", self.subject(note_kind)))?.chunks(100) {
            let set = some.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
            notes.extend(session.imap.uid_fetch(set, "BODY.PEEK[]")?.iter().filter_map(|mail| text_of(mail.body()?)));
        }
        if note_kind == NoteKind::Judges {
            self.judges = (size, notes.clone());
        }
        Ok(notes)
    }

    pub fn add(&mut self, session: &mut Session, note_kind: NoteKind, note: &str) -> imap::Result<()> {
        if self.append(session, self.subject(note_kind), note)?.is_some() {
            self.judges.0 += 1;
            if note_kind == NoteKind::Judges {
                self.judges.1.push(note.to_owned());
            }
        } else if !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!(
                "the server will not keep notes in a folder {}, so a second judge may go unnoticed, and a restore may undo a ruling",
                FOLDERS[0]
            );
        }
        Ok(())
    }

    /// The time by the server's clock, if it will keep a note. It may leave the folder selected.
    pub fn time(&mut self, session: &mut Session) -> imap::Result<Option<Timestamp>> {
        let Some(name) = self.append(session, TIME.to_owned(), "You may delete this.")? else { return Ok(None) };
        if unless_refused(session.select_id(name, false))?.is_none() {
            return Ok(None);
        }
        let mut time = None;
        for uid in unless_refused(session.search(&format!("DRAFT SUBJECT {TIME}")))?.unwrap_or_default() {
            // A server may search more loosely than it was asked to, and no other note must be deleted.
            let headers = unless_refused(session.fetch(uid, Portion::Start))?.flatten();
            if headers.is_some_and(|raw| String::from_utf8_lossy(&raw).contains(&format!("Subject: {TIME}"))) {
                time = session.describe(uid)?.and_then(|note| note.arrived);
                session.delete(uid)?;
            }
        }
        unless_refused(session.imap.expunge()).map(|_| time)
    }

    /// Gives the folder's name, if the server has kept the note.
    fn append(&mut self, session: &mut Session, subject: String, note: &str) -> imap::Result<Option<&'static str>> {
        for name in FOLDERS {
            if self.name.is_none() && self.size(session)?.is_none() {
                self.name = unless_refused(session.imap.create(name))?.map(|()| name);
            }
        }
        let Some(name) = self.name else { return Ok(None) };
        // Some servers would date a note by its `Date`, and so by our own clock.
        let mut mail = format!("Subject: {subject}\r\n").into_bytes();
        MessageBuilder::new().text_body(note).write_body(&mut mail)?;
        let appended = session.imap.append(name, &mail).flags([Flag::Seen, Flag::Draft]).finish();
        Ok(unless_refused(appended)?.map(|_| name))
    }

    fn subject(&self, note_kind: NoteKind) -> String {
        format!("{}-{}", note_kind.name(), self.label)
    }
}

fn text_of(raw: &[u8]) -> Option<String> {
    Some(MessageParser::default().parse(raw)?.body_text(0)?.trim().to_owned())
}
