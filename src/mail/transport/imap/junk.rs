//! Brings players' replies back from the folders where a provider files what it takes for spam.

use super::folder_names;
use super::session::{Portion, Session, unless_refused};
use crate::mail::transport::inbox_trait::{JUNK, is_junk_folder, log_passed_over};
use crate::time::Timestamp;

/// Those that the server marks or names so, and any that the configuration names. Each as the server has it.
pub fn folders(session: &mut Session, configured: Option<&str>, inbox: &str) -> imap::Result<Vec<String>> {
    let is_configured = |name: &str| configured.is_some_and(|configured| configured.eq_ignore_ascii_case(name));
    let mut folders = session.folders()?;
    let is_listed = folders.iter().any(|it| is_configured(&it.name) || is_configured(&it.id));
    folders.retain(|it| {
        it.is_flagged_as_junk || is_junk_folder(&it.name) || is_configured(&it.name) || is_configured(&it.id)
    });
    // Some servers list not every folder, and some make this one only when there is junk.
    let mut unlisted = configured.filter(|_| !is_listed).map(folder_names::encode);
    if let Some(id) = &unlisted
        && unless_refused(session.imap.status(id, "(MESSAGES)"))?.is_none()
    {
        unlisted = None;
    }
    Ok(folders.into_iter().map(|it| it.id).chain(unlisted).filter(|id| !id.eq_ignore_ascii_case(inbox)).collect())
}

/// `seen` is its UIDVALIDITY and next UID at the last look.
pub fn has_news(session: &mut Session, folder: &str, seen: (u32, u32)) -> imap::Result<bool> {
    let status = unless_refused(session.imap.status(folder, "(UIDNEXT UIDVALIDITY)"))?;
    Ok(status.and_then(|it| it.uid_validity.zip(it.uid_next)) != Some(seen))
}

pub struct JunkSearch<'a> {
    /// As the server has it.
    pub inbox: &'a str,
    /// No mail from before this can have a reply code.
    pub since: Timestamp,
    /// Is given the start of a mail.
    pub is_wanted: &'a mut dyn FnMut(&[u8]) -> bool,
}

impl JunkSearch<'_> {
    /// Leaves the folder selected, and brings `seen` up to date.
    pub fn search(&mut self, session: &mut Session, folder: &str, seen: &mut (u32, u32)) -> imap::Result<()> {
        let opened = session.select_id(folder, false)?;
        let validity = opened.uid_validity.unwrap_or_default();
        if validity != seen.0 || opened.uid_next.is_some_and(|next| next < seen.1) {
            *seen = (validity, 1);
        }
        let first = seen.1.max(1);
        for mail in session.list_from(first)?.into_iter().filter(|mail| mail.uid >= first) {
            if !mail.has("\\Deleted") && mail.arrived.is_none_or(|arrived| arrived >= self.since) {
                self.consider(session, mail.uid)?;
            }
            seen.1 = mail.uid.saturating_add(1);
        }
        seen.1 = seen.1.max(opened.uid_next.unwrap_or_default());
        Ok(())
    }

    fn consider(&mut self, session: &mut Session, uid: u32) -> imap::Result<()> {
        let mut start = None;
        for portion in [Portion::Start, Portion::Start, Portion::Headers] {
            if start.is_none() {
                start = unless_refused(session.fetch(uid, portion))?.flatten();
            }
        }
        match start {
            Some(start) if !(self.is_wanted)(&start) => log_passed_over(&start, JUNK),
            // One that cannot be read may be a reply too.
            _ => {
                self.move_to_inbox(session, uid)?;
                tracing::warn!("moved a mail from the junk folder to the inbox");
            }
        }
        Ok(())
    }

    fn move_to_inbox(&self, session: &mut Session, uid: u32) -> imap::Result<()> {
        if session.can("MOVE") && unless_refused(session.imap.uid_mv(uid.to_string(), self.inbox))?.is_some() {
            return Ok(());
        }
        // The crate quotes a name for MOVE, but not for COPY.
        let quoted = format!("\"{}\"", self.inbox.replace('\\', "\\\\").replace('"', "\\\""));
        session.imap.uid_copy(uid.to_string(), quoted)?;
        session.delete(uid)
    }
}
