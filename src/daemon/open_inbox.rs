//! Opens the inbox that the configuration names.

use super::config::servers::MailSettings;
use super::error::Error;
use crate::mail::{Access, ImapInbox, Inbox, Maildir, Waker};

pub fn open_inbox(
    mail_settings: &MailSettings,
    access: Access,
    bookmark: Option<&str>,
    waker: &Waker,
) -> Result<Box<dyn Inbox>, Error> {
    Ok(match (mail_settings, access) {
        (MailSettings::Maildir { inbox, .. }, Access::Owner { .. }) => {
            Box::new(Maildir::open(inbox, access)?.alone()?.from(bookmark))
        }
        (MailSettings::Maildir { inbox, .. }, Access::Guest { .. }) => {
            Box::new(Maildir::open(inbox, access)?.from(bookmark))
        }
        (MailSettings::Servers { imap, folder, junk, .. }, _) => Box::new(
            ImapInbox::new(imap.clone(), folder.clone(), bookmark, access, waker.clone()).with_junk(junk.clone()),
        ),
    })
}
