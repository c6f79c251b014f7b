//! How far an IMAP mailbox has been read. The store keeps it as text.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::time::Timestamp;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    /// UIDs mean something only in one mailbox, under one UIDVALIDITY.
    pub mailbox: String,
    pub uid: u32,
    /// When that mail arrived.
    pub arrived: Timestamp,
    /// The highest UID when the mailbox had first been read through. Any mail above it is new, whatever its date.
    pub first_top: Option<u32>,
    /// For each junk folder, its UIDVALIDITY and the UID that it would give next, as last seen.
    pub junk: BTreeMap<String, (u32, u32)>,
}

impl Bookmark {
    /// Database format 1 has the mailbox, a space and the UID.
    pub fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().or_else(|| {
            let (mailbox, uid) = text.rsplit_once(' ')?;
            Some(Self { mailbox: mailbox.to_owned(), uid: uid.parse().ok()?, ..Self::default() })
        })
    }
}

impl fmt::Display for Bookmark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
