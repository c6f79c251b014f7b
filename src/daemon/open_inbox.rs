//! Opens the inbox that the configuration names.

use super::config::servers::Post;
use super::error::Error;
use crate::mail::{Bell, ImapInbox, Inbox, Maildir, Tenure};

pub fn open_inbox(post: &Post, tenure: Tenure, bookmark: Option<&str>, bell: &Bell) -> Result<Box<dyn Inbox>, Error> {
    Ok(match (post, tenure) {
        (Post::Maildir { inbox, .. }, Tenure::Owner { .. }) => {
            Box::new(Maildir::open(inbox, tenure)?.alone()?.from(bookmark))
        }
        (Post::Maildir { inbox, .. }, Tenure::Guest { .. }) => Box::new(Maildir::open(inbox, tenure)?.from(bookmark)),
        (Post::Servers { imap, folder, junk, .. }, _) => Box::new(
            ImapInbox::new(imap.clone(), folder.clone(), bookmark, tenure, bell.clone()).with_junk(junk.clone()),
        ),
    })
}
