//! A Maildir, as the judge's inbox or as the place where its mail is delivered.

use std::collections::HashSet;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::error::MailError;
use super::inbox_trait::{
    Access, Arrival, Inbox, JUNK, JunkOutcome, Mark, NoteKind, START_BYTES, TOO_OLD, is_junk_folder, log_passed_over,
};
use super::sender_trait::{Carrier, Delivery};
use super::waker::Waker;
use crate::dice::Digest;
use crate::mail::limits::LARGEST_MAIL;
use crate::mail::mime::head;
use crate::notation::Address;
use crate::time::Timestamp;

/// The pause between looks grows from the one to the other while no mail comes.
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// Keyword flags of our own.
const MARK: char = 'g';
const IDLE: char = 'i';

pub struct Maildir {
    root: PathBuf,
    access: Access,
    /// When the newest mail that the store knows was delivered. `None` until it has once been read through.
    read_to: Option<SystemTime>,
    /// Newest first.
    waiting: Vec<(SystemTime, PathBuf)>,
    /// When `cur` had last changed, as of the last look in it.
    cur_changed: Option<SystemTime>,
    has_looked_in_cur: bool,
    quiet_since: Instant,
    /// The mails that are done with and left where they are, as all of a guest's are.
    seen: HashSet<String>,
    /// Held by a judge for as long as it runs.
    _lock: Option<File>,
}

impl Maildir {
    /// Makes the folders if they are not there.
    pub fn open(root: &Path, access: Access) -> Result<Self, MailError> {
        let maildir = Self {
            root: root.to_owned(),
            access,
            read_to: None,
            waiting: Vec::new(),
            cur_changed: None,
            has_looked_in_cur: false,
            quiet_since: Instant::now(),
            seen: HashSet::new(),
            _lock: None,
        };
        // The mail has reply codes in it.
        let make = |folder: &&str| DirBuilder::new().recursive(true).mode(0o700).create(root.join(folder));
        let made = ["new", "cur", "tmp"].iter().try_for_each(make);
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
        Self { read_to: nanoseconds.map(|nanoseconds| UNIX_EPOCH + Duration::from_nanos(nanoseconds)), ..self }
    }

    /// Delivering the same mail again leaves one copy.
    pub fn deliver(&self, serial: u64, raw: &[u8]) -> io::Result<()> {
        let name = format!("{serial:012}.{:.16}.eml", Digest::of(head(raw)).to_string());
        let draft = self.root.join("tmp").join(&name);
        let mut file = File::options().create(true).write(true).truncate(true).mode(0o600).open(&draft)?;
        // If root has made it, the Maildir's owner must still be able to read it.
        let _ = fchown(&file, Some(self.root.metadata()?.uid()), None);
        file.write_all(raw)?;
        file.sync_all()?;
        fs::rename(draft, self.root.join("new").join(name))?;
        File::open(self.root.join("new"))?.sync_all()
    }

    fn look_for_mail(&mut self) -> io::Result<()> {
        let mut found = self.list("new")?;
        // A mail program moves new mail to `cur`, whether or not the judge is running.
        if !self.has_looked_in_cur || self.has_cur_changed() {
            // A change within the same tick of the file system's clock would not show.
            let is_settled = |time: &SystemTime| time.elapsed().map_or(true, |age| age > Duration::from_secs(2));
            self.cur_changed = self.changed("cur").filter(is_settled);
            found.extend(self.list("cur")?);
            self.has_looked_in_cur = true;
        }
        found.sort_unstable();
        found.reverse();
        if found.is_empty() {
            self.read_to.get_or_insert(UNIX_EPOCH);
        }
        self.waiting = found;
        Ok(())
    }

    fn changed(&self, folder: &str) -> Option<SystemTime> {
        self.root.join(folder).metadata().and_then(|about| about.modified()).ok()
    }

    fn has_cur_changed(&self) -> bool {
        self.cur_changed.is_none() || self.cur_changed != self.changed("cur")
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<(SystemTime, PathBuf)>> {
        let mut found = Vec::new();
        let is_owner = !self.access.is_guest();
        for entry in fs::read_dir(self.root.join(folder))? {
            let path = entry?.path();
            let (name, flags) = split_name(&path);
            let is_marked = is_owner && folder == "cur" && flags.contains(MARK);
            if name.starts_with('.') || self.seen.contains(&name) || (is_marked && self.has_looked_in_cur) {
                continue;
            }
            let Some(arrived) = delivered(&path) else { continue };
            // Once the old mail has been put away, all that comes is new, whatever the clock says.
            let is_new = is_owner && folder == "new" && self.read_to.is_some();
            if is_new || !self.access.ignores(timestamp(arrived), flags.contains('S')) {
                let is_done = is_marked && self.read_to.is_some_and(|read_to| arrived < read_to);
                if !is_done {
                    found.push((arrived, path));
                }
                continue;
            }
            if is_owner && self.read_to.is_none() {
                log_passed_over(&read(&path, START_BYTES).unwrap_or_default(), TOO_OLD);
            }
            if is_owner && folder == "new" {
                // Still unread, as a mail program would leave it.
                fs::rename(&path, self.root.join("cur").join(format!("{name}:2,{flags}")))?;
            }
            self.seen.insert(name);
        }
        Ok(found)
    }

    /// Every mail in a folder of the Maildir++ kind that is named as junk.
    fn junk(&self) -> Vec<PathBuf> {
        let inside = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_junk = |folder: &PathBuf| is_junk_folder(&folder.file_name().unwrap_or_default().to_string_lossy());
        let folders = inside(self.root.clone()).filter(is_junk);
        folders.flat_map(|folder| [folder.join("new"), folder.join("cur")]).flat_map(inside).collect()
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

fn delivered(path: &Path) -> Option<SystemTime> {
    path.metadata().ok().filter(|about| about.is_file())?.modified().ok()
}

fn timestamp(time: SystemTime) -> Timestamp {
    time.duration_since(UNIX_EPOCH).map_or(Timestamp::EPOCH, |age| Timestamp(age.as_secs()))
}

fn read(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut raw = Vec::with_capacity(most.min(file.metadata()?.len() as usize));
    file.take(most as u64).read_to_end(&mut raw)?;
    Ok(raw)
}

impl Inbox for Maildir {
    fn next(&mut self) -> Result<Option<Arrival>, MailError> {
        loop {
            if self.waiting.is_empty() {
                self.look_for_mail().map_err(|error| self.trouble(&error))?;
            }
            let Some((arrived, path)) = self.waiting.last() else { return Ok(None) };
            let (name, flags) = split_name(path);
            let is_oversized = path.metadata().is_ok_and(|about| about.len() > LARGEST_MAIL as u64);
            let (raw, unfetched) = match read(path, if is_oversized { START_BYTES } else { LARGEST_MAIL }) {
                Ok(raw) => (raw, None),
                // A mail program has moved it.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    self.waiting.pop();
                    continue;
                }
                Err(error) => {
                    self.seen.insert(name.clone());
                    (Vec::new(), Some(format!("{} cannot be read ({error})", path.display())))
                }
            };
            let read_to = self.read_to.unwrap_or(UNIX_EPOCH).max(*arrived.min(&SystemTime::now()));
            self.read_to = Some(read_to);
            let kind = if flags.contains(IDLE) { Mark::Idle } else { Mark::Judged };
            return Ok(Some(Arrival {
                raw,
                is_oversized,
                unfetched,
                mark: flags.contains(MARK).then_some(kind),
                arrived: Some(timestamp(*arrived)),
                place: name.clone(),
                name: Some(name),
                bookmark: self.bookmark(),
            }));
        }
    }

    fn done(&mut self, mark: Mark) -> Result<(), MailError> {
        let Some((_, path)) = self.waiting.pop() else { return Ok(()) };
        let (name, _) = split_name(&path);
        self.quiet_since = Instant::now();
        if self.access.is_guest() || self.seen.contains(&name) {
            self.seen.insert(name);
            return Ok(());
        }
        let idle = if mark == Mark::Idle { IDLE.to_string() } else { String::new() };
        match fs::rename(&path, self.root.join("cur").join(format!("{name}:2,S{MARK}{idle}"))) {
            // A mail program has moved it meanwhile. It will be found, and known.
            Err(error) if error.kind() == io::ErrorKind::NotFound && !path.exists() => Ok(()),
            renamed => renamed.map_err(|error| self.trouble(&error)),
        }
    }

    fn offer_again(&mut self, place: &str) -> Result<bool, MailError> {
        self.seen.remove(place);
        self.cur_changed = None;
        let mails = ["new", "cur"].into_iter().flat_map(|folder| fs::read_dir(self.root.join(folder))).flatten();
        Ok(mails.flatten().any(|mail| split_name(&mail.path()).0 == place))
    }

    fn bookmark(&self) -> Option<String> {
        let read_to = self.read_to.filter(|_| !self.access.is_guest())?;
        Some(format!("maildir {}", read_to.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos()))
    }

    fn rescue_junk(&mut self, is_wanted: &mut dyn FnMut(&[u8]) -> bool) -> Result<JunkOutcome, MailError> {
        let mut has_moved = false;
        for path in self.junk() {
            let (name, flags) = split_name(&path);
            if flags.contains('T')
                || !self.seen.insert(format!("junk/{name}"))
                || delivered(&path).is_none_or(|arrived| timestamp(arrived) < self.access.earliest())
            {
                continue;
            }
            let start = read(&path, START_BYTES).unwrap_or_default();
            if !is_wanted(&start) {
                log_passed_over(&start, JUNK);
                continue;
            }
            self.seen.remove(&format!("junk/{name}"));
            fs::rename(&path, self.root.join("new").join(name)).map_err(|error| self.trouble(&error))?;
            tracing::warn!("moved a mail from the junk folder to the inbox");
            has_moved = true;
        }
        Ok(JunkOutcome { is_mail_waiting: has_moved, has_failed: false })
    }

    fn time(&mut self) -> Result<Option<Timestamp>, MailError> {
        Ok(None)
    }

    fn set_access(&mut self, access: Access) {
        self.access = access;
    }

    fn alerts(&mut self) -> Vec<String> {
        Vec::new()
    }

    fn wait(&mut self, longest: Duration, waker: &Waker) -> Result<(), MailError> {
        if self.access.is_guest() {
            waker.sleep(longest.min(LONGEST_PAUSE));
            return Ok(());
        }
        // A look at one folder costs much less than a round of the daemon's.
        let until = Instant::now() + longest.min(if self.has_cur_changed() { LONGEST_PAUSE } else { LONGEST_WAIT });
        let before = self.changed("cur");
        loop {
            let pause = (self.quiet_since.elapsed() / 5).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            waker.sleep(until.saturating_duration_since(Instant::now()).min(pause));
            let is_done = |mail: fs::DirEntry| self.seen.contains(&split_name(&mail.path()).0);
            let is_quiet = fs::read_dir(self.root.join("new")).is_ok_and(|mails| mails.flatten().all(is_done));
            if !is_quiet || self.changed("cur") != before || waker.is_woken() || Instant::now() >= until {
                return Ok(());
            }
        }
    }

    fn has_marks(&mut self) -> Result<bool, MailError> {
        let mails = fs::read_dir(self.root.join("cur")).map_err(|error| self.trouble(&error))?;
        Ok(mails.flatten().any(|mail| split_name(&mail.path()).1.contains(MARK)))
    }

    fn notes(&mut self, note_kind: NoteKind) -> Result<Vec<String>, MailError> {
        match fs::read(self.root.join(note_kind.name())) {
            Ok(notes) => {
                Ok(String::from_utf8_lossy(&notes).lines().filter(|it| !it.is_empty()).map(Into::into).collect())
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(self.trouble(&error)),
        }
    }

    fn add_note(&mut self, note_kind: NoteKind, note: &str) -> Result<(), MailError> {
        let add = || {
            let mut file =
                File::options().create(true).append(true).mode(0o600).open(self.root.join(note_kind.name()))?;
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
