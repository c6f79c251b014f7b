//! Opens the inbox that the configuration names.

use super::config::servers::MailSettings;
use super::error::Error;
use crate::mail::{Bell, ImapInbox, Inbox, Maildir, Tenure};

pub fn open_inbox(
    mail_settings: &MailSettings,
    access: Tenure,
    bookmark: Option<&str>,
    waker: &Bell,
) -> Result<Box<dyn Inbox>, Error> {
    Ok(match (mail_settings, access) {
        (MailSettings::Maildir { inbox, .. }, Tenure::Owner { .. }) => {
            Box::new(Maildir::open(inbox, access)?.alone()?.from(bookmark))
        }
        (MailSettings::Maildir { inbox, .. }, Tenure::Guest { .. }) => {
            Box::new(Maildir::open(inbox, access)?.from(bookmark))
        }
        (MailSettings::Servers { imap, folder, junk, .. }, _) => Box::new(
            ImapInbox::new(imap.clone(), folder.clone(), bookmark, access, waker.clone()).with_junk(junk.clone()),
        ),
    })
}
