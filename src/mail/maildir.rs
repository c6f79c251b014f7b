//! A Maildir, as the judge's inbox or as the place where its mail is delivered.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::{Arrival, Bell, Carrier, Delivery, GLIMPSE, Inbox, LARGEST_MAIL, MailError, Mark, Notebook, Tenure};
use crate::dice::Digest;
use crate::notation::Address;

/// The pause between looks grows from the one to the other while no mail comes.
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// Keyword flags of our own.
const MARK: char = 'g';
const IDLE: char = 'i';

pub struct Maildir {
    root: PathBuf,
    tenure: Tenure,
    /// When the newest mail that the store knows was delivered.
    read_to: SystemTime,
    /// Newest first.
    waiting: Vec<(SystemTime, PathBuf)>,
    has_looked_in_cur: bool,
    quiet_since: Instant,
    /// A guest renames nothing, so it must remember what it has seen.
    seen: HashSet<String>,
    /// Held by a judge for as long as it runs.
    _lock: Option<File>,
}

impl Maildir {
    /// Makes the folders if they are not there.
    pub fn open(root: &Path, tenure: Tenure) -> Result<Self, MailError> {
        let maildir = Self {
            root: root.to_owned(),
            tenure,
            read_to: UNIX_EPOCH,
            waiting: Vec::new(),
            has_looked_in_cur: false,
            quiet_since: Instant::now(),
            seen: HashSet::new(),
            _lock: None,
        };
        let made = ["new", "cur", "tmp"].iter().try_for_each(|folder| fs::create_dir_all(root.join(folder)));
        made.map_err(|error| MailError::Misconfigured(maildir.trouble(&error).to_string()))?;
        Ok(maildir)
    }

    /// Fails if another judge is reading it now. A file system with no locks is let pass.
    pub fn alone(self) -> Result<Self, MailError> {
        let folder = File::open(&self.root).map_err(|error| self.trouble(&error))?;
        match folder.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(MailError::Misconfigured(format!(
                "another judge is reading the Maildir {}; stop it first, or give this one a mailbox of its own",
                self.root.display()
            ))),
            _ => Ok(Self { _lock: Some(folder), ..self }),
        }
    }

    /// Marked mail from after the bookmark is offered again.
    pub fn from(self, bookmark: Option<&str>) -> Self {
        let nanoseconds = bookmark.and_then(|bookmark| bookmark.strip_prefix("maildir ")?.parse().ok());
        Self { read_to: UNIX_EPOCH + Duration::from_nanos(nanoseconds.unwrap_or(0)), ..self }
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
        found.reverse();
        self.waiting = found;
        Ok(())
    }

    fn list(&self, folder: &str) -> io::Result<Vec<(SystemTime, PathBuf)>> {
        let mut found = Vec::new();
        for entry in fs::read_dir(self.root.join(folder))? {
            let path = entry?.path();
            let (name, flags) = split_name(&path);
            if name.starts_with('.') || self.seen.contains(&name) {
                continue;
            }
            let Some(arrived) =
                path.metadata().ok().filter(|about| about.is_file()).and_then(|about| about.modified().ok())
            else {
                continue;
            };
            let seconds = arrived.duration_since(UNIX_EPOCH).map_or(0, |age| age.as_secs());
            let is_done = !self.tenure.is_guest() && flags.contains(MARK) && arrived < self.read_to;
            let is_too_old = self.tenure.ignores(seconds, flags.contains('S'));
            if is_too_old && folder == "new" && !self.tenure.is_guest() {
                // Still unread, as a mail program would leave it. In `new` it would be looked at on every round.
                fs::rename(&path, self.root.join("cur").join(format!("{name}:2,{flags}")))?;
            } else if !is_too_old && (folder == "new" || !is_done) {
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
        while let Some((arrived, path)) = self.waiting.last() {
            let mut raw = Vec::new();
            let read = File::open(path).and_then(|file| {
                let is_oversized = file.metadata()?.len() > LARGEST_MAIL as u64;
                file.take(if is_oversized { GLIMPSE } else { LARGEST_MAIL } as u64)
                    .read_to_end(&mut raw)
                    .map(|_| is_oversized)
            });
            match read {
                Ok(is_oversized) => {
                    let (name, flags) = split_name(path);
                    self.read_to = self.read_to.max(*arrived.min(&SystemTime::now()));
                    let read_to = self.read_to.duration_since(UNIX_EPOCH).unwrap_or_default();
                    let bookmark = (!self.tenure.is_guest()).then(|| format!("maildir {}", read_to.as_nanos()));
                    return Ok(Some(Arrival {
                        raw,
                        is_oversized,
                        mark: flags.contains(MARK).then_some(if flags.contains(IDLE) {
                            Mark::Idle
                        } else {
                            Mark::Judged
                        }),
                        arrived: arrived.duration_since(UNIX_EPOCH).ok().map(|since| since.as_secs()),
                        name: Some(name),
                        bookmark,
                    }));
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

    fn done(&mut self, mark: Mark) -> Result<(), MailError> {
        let Some((_, path)) = self.waiting.pop() else { return Ok(()) };
        self.quiet_since = Instant::now();
        if self.tenure.is_guest() {
            self.seen.insert(split_name(&path).0);
            return Ok(());
        }
        let idle = String::from_iter((mark == Mark::Idle).then_some(IDLE));
        let filed = self.root.join("cur").join(format!("{}:2,S{MARK}{idle}", split_name(&path).0));
        fs::rename(path, filed).map_err(|error| self.trouble(&error))
    }

    fn wait(&mut self, longest: Duration, bell: &Bell) -> Result<(), MailError> {
        if self.tenure.is_guest() {
            bell.sleep(longest.min(LONGEST_PAUSE));
            return Ok(());
        }
        // A look at one folder costs much less than a round of the daemon's.
        let until = Instant::now() + longest.min(LONGEST_WAIT);
        loop {
            let pause = (self.quiet_since.elapsed() / 5).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            bell.sleep(until.saturating_duration_since(Instant::now()).min(pause));
            let is_empty = fs::read_dir(self.root.join("new")).is_ok_and(|mut mails| mails.next().is_none());
            if !is_empty || bell.has_rung() || Instant::now() >= until {
                return Ok(());
            }
        }
    }

    fn has_marks(&mut self) -> Result<bool, MailError> {
        let mails = fs::read_dir(self.root.join("cur")).map_err(|error| self.trouble(&error))?;
        Ok(mails.flatten().any(|mail| split_name(&mail.path()).1.contains(MARK)))
    }

    fn notes(&mut self, notebook: Notebook) -> Result<Vec<String>, MailError> {
        match fs::read(self.root.join(notebook.name())) {
            Ok(notes) => {
                Ok(String::from_utf8_lossy(&notes).lines().filter(|it| !it.is_empty()).map(Into::into).collect())
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(self.trouble(&error)),
        }
    }

    fn add_note(&mut self, notebook: Notebook, note: &str) -> Result<(), MailError> {
        let add = || {
            let mut file =
                File::options().create(true).append(true).mode(0o600).open(self.root.join(notebook.name()))?;
            // If root has made it, the Maildir's owner must still be able to write.
            let _ = fchown(&file, Some(self.root.metadata()?.uid()), None);
            // A crash may have cut the last line short.
            file.write_all(format!("\n{note}\n").as_bytes())?;
            file.sync_data()
        };
        add().map_err(|error| self.trouble(&error))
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
