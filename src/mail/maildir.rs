//! A Maildir, as the judge's inbox or as the place where its mail is delivered.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{Arrival, Carrier, Delivery, Inbox, LARGEST_MAIL, MailError, Tenure, sleep};
use crate::dice::Digest;
use crate::notation::Address;

const POLL: Duration = Duration::from_millis(200);
/// Replied to and seen.
const HANDLED: &str = ":2,RS";

pub struct Maildir {
    root: PathBuf,
    tenure: Tenure,
    /// Newest first.
    waiting: Vec<PathBuf>,
    has_looked_in_cur: bool,
    /// A guest renames nothing, so it must remember what it has seen.
    seen: HashSet<String>,
}

impl Maildir {
    /// Makes the folders if they are not there.
    pub fn open(root: &Path, tenure: Tenure) -> Result<Self, MailError> {
        let maildir =
            Self { root: root.to_owned(), tenure, waiting: Vec::new(), has_looked_in_cur: false, seen: HashSet::new() };
        let made = ["new", "cur", "tmp"].iter().try_for_each(|folder| fs::create_dir_all(root.join(folder)));
        made.map_err(|error| MailError::Misconfigured(maildir.trouble(&error).to_string()))?;
        Ok(maildir)
    }

    /// Delivering the same mail again leaves one copy.
    pub fn deliver(&self, serial: u64, raw: &[u8]) -> io::Result<()> {
        let name = format!("{serial:012}.{:.16}.eml", Digest::of(raw).to_string());
        let draft = self.root.join("tmp").join(&name);
        let mut file = File::create(&draft)?;
        file.write_all(raw)?;
        file.sync_all()?;
        fs::rename(draft, self.root.join("new").join(name))?;
        File::open(self.root.join("new"))?.sync_all()
    }

    fn look_for_mail(&mut self) -> io::Result<()> {
        let mut found = self.list("new")?;
        // A mail program may have moved new mail to `cur` while the judge was not running.
        if !std::mem::replace(&mut self.has_looked_in_cur, true) || self.tenure.is_guest() {
            found.extend(self.list("cur")?);
        }
        found.sort_unstable();
        self.waiting = found.into_iter().rev().map(|(_, path)| path).collect();
        Ok(())
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(SystemTime, PathBuf)>> {
        let mut found = Vec::new();
        for entry in fs::read_dir(self.root.join(folder))? {
            let path = entry?.path();
            let (name, flags) = split_name(&path);
            let is_done = if self.tenure.is_guest() { self.seen.contains(&name) } else { flags.contains('R') };
            if name.starts_with('.') || is_done {
                continue;
            }
            let Some(arrived) =
                path.metadata().ok().filter(|about| about.is_file()).and_then(|about| about.modified().ok())
            else {
                continue;
            };
            let seconds = arrived.duration_since(UNIX_EPOCH).map_or(0, |age| age.as_secs());
            if folder == "new" || !self.tenure.ignores(seconds, flags.contains('S')) {
                found.push((arrived, path));
            }
        }
        Ok(found)
    }

    fn trouble(&self, error: &io::Error) -> MailError {
        MailError::Unreachable(format!("the Maildir {} cannot be used ({error}); check [maildir]", self.root.display()))
    }
}

/// The part of a file's name that never changes, and its flags.
fn split_name(path: &Path) -> (String, String) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (unique, flags) = name.split_once(":2,").unwrap_or((&name, ""));
    (unique.to_owned(), flags.to_owned())
}

impl Inbox for Maildir {
    fn next(&mut self) -> Result<Option<Arrival>, MailError> {
        if self.waiting.is_empty() {
            self.look_for_mail().map_err(|error| self.trouble(&error))?;
        }
        while let Some(path) = self.waiting.last() {
            let mut raw = Vec::new();
            match File::open(path).and_then(|file| file.take(LARGEST_MAIL as u64 + 1).read_to_end(&mut raw)) {
                Ok(size) => {
                    let is_oversized = size > LARGEST_MAIL;
                    if is_oversized {
                        raw.truncate(64 * 1024);
                    }
                    return Ok(Some(Arrival { raw, is_oversized, name: Some(split_name(path).0), bookmark: None }));
                }
                Err(error) => {
                    // It must not hold up the mail behind it.
                    tracing::warn!("the mail {} cannot be read: {error}", path.display());
                    self.waiting.pop();
                }
            }
        }
        Ok(None)
    }

    fn done(&mut self) -> Result<(), MailError> {
        let Some(path) = self.waiting.pop() else { return Ok(()) };
        if self.tenure.is_guest() {
            self.seen.insert(split_name(&path).0);
            return Ok(());
        }
        let filed = self.root.join("cur").join(split_name(&path).0 + HANDLED);
        fs::rename(path, filed).map_err(|error| self.trouble(&error))
    }

    fn wait(&mut self, longest: Duration, stop: &AtomicBool) -> Result<(), MailError> {
        sleep(longest.min(if self.tenure.is_guest() { 10 * POLL } else { POLL }), stop);
        Ok(())
    }
}

impl Carrier for Maildir {
    fn connect(&mut self) -> Result<(), MailError> {
        Ok(())
    }

    fn send(&mut self, serial: u64, _to: &Address, raw: &[u8]) -> Result<Delivery, MailError> {
        self.deliver(serial, raw).map(|()| Delivery::Sent).map_err(|error| self.trouble(&error))
    }
}
