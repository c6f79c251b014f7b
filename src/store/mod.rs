//! The judge's memory, in sled: games, the mail already handled, and the outbox.
//!
//! Everything is in one tree, so that one atomic batch can hold all that a mail does. sled keeps some
//! memory for every key, so what each mail adds is appended to a value that is already there.
//!
//! | Key | Value |
//! |---|---|
//! | `format`, `first-run`, `bookmark` | see the methods of those names |
//! | `judge`, `claim` | the IDs that tell it from another judge: in a backup; on its mailbox |
//! | `secret` | what its passes are made from |
//! | `earlier-judges`, `keys` | JSON: the claims of judges that it has taken the mailbox over from; its public keys |
//! | `memo/ID` | JSON: a memo, or nothing if only the mailbox is to keep it |
//! | `memo-out/ID`, `memo-in/ID` | nothing: the mailbox has yet to get it; JSON: it has yet to be carried out again |
//! | `memos-unread` | nothing; the mailbox may have memos that the store has forgotten |
//! | `rewrite` | nothing; the database's files still hold somebody who has been forgotten |
//! | `identities-unlearnt` | nothing; the mail that format 1 handled is known only by its delivery keys |
//! | `restored` | nothing; the store has gone back in time, and its games are not yet on hold |
//! | `game/ID` | JSON, compressed: the dossier, and a snapshot that is only a cache |
//! | `record/ID/N` | page N of the record, compressed |
//! | `state/ID` | `live`, `held` or `finished` |
//! | `player/ADDRESS ID` | `live` or `finished` |
//! | `spelling/MAILBOX ADDRESS` | nothing; a seat has spelt that mailbox so |
//! | `mention/MAILBOX KEY` | nothing; that game or person has the mailbox in it |
//! | `due/TIME ID` | nothing; the game may need looking at then |
//! | `busy/ID`, `busy/ID/N` | nothing: the built-in opponent must think; a mail that is kept until it has |
//! | `unfiled/ID` | nothing; the archive's copy of this game is out of date |
//! | `person/MAILBOX` | JSON: what the judge remembers of a correspondent |
//! | `ratings/MAILBOX`, `tournament/ID` | JSON |
//! | `entries/ID` | JSON: a tournament that is taking entries, and until when |
//! | `standings` | the week in which the archive's were filed, or nothing if they are out of date |
//! | `seeks` | JSON: the open challenges |
//! | `handled/HHHH` | 16 more bytes of each delivery key and identity that begins so, of mail that has been handled |
//! | `outbox/N` | a line of JSON, then the mail; or its headers, if it is in the spool |
//! | `spool/KEY HASH`, `spooled/HASH KEY` | nothing; that key needs that file of the spool |
//! | `serials` | where N starts, in a store that was made from a backup |
//! | `undeliverable/N` | a mail that was refused, as it was in the outbox |
//! | `aside/HASH` | a mail that could not be handled, or that a second has yet to answer |
//! | `docket/ID` | JSON: why a mail is set aside or undeliverable |
//! | `balking/ADDRESS` | nothing; his own server is putting off the judge's mail |
//! | `contact/SERVER`, `sent/TIME N` | when a server last answered; the mail of the last day |
//! | `timeline` | JSON: the time when the judge last ran, and any doubt about the clock |
//! | `warnings`, `alerts` | JSON: what servers have warned of; when the operator was last mailed about each trouble |

pub mod atomic_file;
mod company;
mod contests;
mod disk;
mod dockets;
mod games;
mod identity;
mod logbook;
mod memos;
mod mentions;
mod migration;
mod outbox;
mod packing;
mod spool;
#[cfg(test)]
mod tests;
mod thinking;
mod timeline;
mod tree;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use disk::require_room;
pub use dockets::{Docket, Shelf};
pub use games::State;
pub use identity::JUDGE_ID;
pub use logbook::{Contact, Trouble, Way};
pub use outbox::{Deadline, Parcel, Setback};
pub use timeline::{Doubt, Grounds, Shift, Timeline};

use self::spool::Spool;
use self::tree::{Change, Changes, Proof, Tree};
use crate::dice::Digest;

const FORMAT: &str = "2";
const FIRST_FORMAT: &str = "1";
const IDENTITIES_UNLEARNT: &str = "identities-unlearnt";

#[derive(Clone)]
pub struct Store {
    db: Tree,
    spool: Arc<Spool>,
}

/// All that one mail does. Nothing of it is seen until [`Store::commit`].
#[derive(Default)]
pub struct Transaction {
    changes: Changes,
    /// For the spool, each once.
    files: Vec<(Digest, Arc<[u8]>)>,
    writes_entries: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("another galloper is using the database in {0}; stop it first")]
    Locked(PathBuf),
    #[error("the database is in format {0}, and this galloper reads format {FORMAT}; it needs a newer galloper")]
    Format(String),
    #[error("the database cannot be used ({0}); check the disk, and the permissions of the data folder")]
    Disk(sled::Error),
    #[error(
        "the disk is full, or nearly ({0}); nothing is lost, and waiting mail will be judged once you make room and start again"
    )]
    Full(io::Error),
    #[error("{0} is damaged in the database; put a backup in place with `galloper restore`")]
    Damaged(String),
    /// As a whole, so that nothing can be done with it.
    #[error("the database is damaged ({0}); put a backup in place with `galloper restore`")]
    Corrupt(String),
}

impl From<sled::Error> for StoreError {
    fn from(error: sled::Error) -> Self {
        match error {
            sled::Error::Io(cause) if matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
                Self::Full(cause.kind().into())
            }
            sled::Error::Io(cause) if matches!(cause.kind(), ErrorKind::UnexpectedEof | ErrorKind::InvalidData) => {
                Self::Corrupt(cause.to_string())
            }
            error @ sled::Error::Io(_) => Self::Disk(error),
            sled::Error::Corruption { .. } => Self::Corrupt("a checksum is wrong".to_owned()),
            error => Self::Corrupt(error.to_string()),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        sled::Error::Io(error).into()
    }
}

type Result<T> = std::result::Result<T, StoreError>;

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        let store = Self { db: Tree::open(path)?, spool: Spool::beside(path).into() };
        store.check_format()?;
        if store.text("format")?.is_some_and(|format| format == FIRST_FORMAT) {
            store.migrate(path)?;
        }
        store.tidy_spool()?;
        Ok(store)
    }

    fn check_format(&self) -> Result<()> {
        match self.settle("format", FORMAT)? {
            format if [FORMAT, FIRST_FORMAT].contains(&&*format) => Ok(()),
            format => Err(StoreError::Format(format)),
        }
    }

    /// When the judge first ran, in seconds since 1970.
    pub fn first_run(&self, now: u64) -> Result<u64> {
        self.settle("first-run", &now.to_string())?.parse().map_err(|_| StoreError::Damaged("first-run".to_owned()))
    }

    /// How far the mailbox has been read.
    pub fn bookmark(&self) -> Result<Option<String>> {
        self.text("bookmark")
    }

    /// For when no mail has moved it.
    pub fn note_bookmark(&self, bookmark: &str) -> Result<()> {
        let mut transaction = Transaction::default();
        transaction.bookmark(bookmark);
        if self.bookmark()?.is_some_and(|known| known == bookmark) { Ok(()) } else { self.jot(transaction) }
    }

    pub fn has_handled(&self, mail: Digest) -> Result<bool> {
        let (key, rest) = handled(&mail);
        Ok(self.db.get(key)?.is_some_and(|hashes| hashes.chunks(rest.len()).any(|hash| hash == rest)))
    }

    /// The next commit makes it safe.
    pub fn note_handled(&self, mail: Digest) -> Result<()> {
        let mut transaction = Transaction::default();
        transaction.handled(mail);
        self.jot(transaction)
    }

    /// Whether the mail that format 1 handled is still known only by its delivery keys.
    pub fn has_unlearnt_identities(&self) -> Result<bool> {
        Ok(self.db.get(IDENTITIES_UNLEARNT)?.is_some())
    }

    /// Each mail that is set aside, with its name.
    pub fn aside(&self) -> impl Iterator<Item = Result<(String, Vec<u8>)>> + use<> {
        let store = self.clone();
        self.db.scan("aside/").map(move |found| {
            let key = format!("aside/{}", found?.0);
            store.kept_mail(&key).map(|raw| (key, raw))
        })
    }

    /// Returns only when the transaction would survive a power cut: a die that was mailed and then
    /// forgotten could be thrown again for another order.
    pub fn commit(&self, mut transaction: Transaction) -> Result<()> {
        self.index(&mut transaction)?;
        self.apply(transaction, Proof::PowerCut)
    }

    /// sled shows a change before it is on disk. What was read before this returned is safe to publish.
    pub fn await_disk(&self) -> Result<()> {
        self.db.at_rest().map(drop)
    }

    pub fn is_restored(&self) -> Result<bool> {
        Ok(self.db.get("restored")?.is_some())
    }

    /// Every key and value, and every file of the spool, for a backup. No file is deleted meanwhile.
    pub fn contents(&self) -> impl Iterator<Item = Result<(Vec<u8>, Vec<u8>)>> {
        let files = self.spool.contents();
        self.db.scan("").map(|found| found.map(|(key, value)| (key.into_bytes(), value))).chain(files)
    }

    /// One of a backup's [`Store::contents`]. The next commit makes it safe.
    pub fn load(&self, key: &[u8], value: &[u8]) -> Result<()> {
        if key.starts_with(spool::IN_A_BACKUP.as_bytes()) {
            return Ok(self.spool.write(Digest::of(value), value)?);
        }
        self.db.insert(key, value)?;
        if key == b"format" { self.check_format() } else { Ok(()) }
    }

    /// For what is not worth a sync.
    fn jot(&self, transaction: Transaction) -> Result<()> {
        self.apply(transaction, Proof::Kill)
    }

    fn json<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T> {
        let Some(json) = self.db.get(key)? else { return Ok(T::default()) };
        serde_json::from_slice(&json).map_err(|_| StoreError::Damaged(key.to_owned()))
    }

    /// The value of a key that is written once.
    fn settle(&self, key: &str, value: &str) -> Result<String> {
        if let Some(settled) = self.text(key)? {
            return Ok(settled);
        }
        let mut transaction = Transaction::default();
        transaction.put(key.to_owned(), value);
        self.commit(transaction)?;
        Ok(value.to_owned())
    }

    fn text(&self, key: &str) -> Result<Option<String>> {
        Ok(self.db.get(key)?.map(|value| String::from_utf8_lossy(&value).into_owned()))
    }
}

impl Transaction {
    /// Whether it adds to any record.
    pub fn writes_entries(&self) -> bool {
        self.writes_entries
    }

    pub fn handled(&mut self, mail: Digest) {
        let (key, rest) = handled(&mail);
        self.append(key, rest.to_vec());
    }

    pub fn identities_learnt(&mut self) {
        self.discard(IDENTITIES_UNLEARNT);
    }

    pub fn bookmark(&mut self, bookmark: &str) {
        self.put("bookmark".to_owned(), bookmark);
    }

    pub fn restored(&mut self) {
        self.put("restored".to_owned(), "");
        self.put(memos::UNREAD.to_owned(), "");
    }

    pub fn games_are_held(&mut self) {
        self.discard("restored");
    }

    pub fn set_aside(&mut self, mail: Digest, raw: &[u8]) {
        self.keep_mail(format!("aside/{mail}"), raw);
    }

    /// By the name that the store gave.
    pub fn discard(&mut self, name: &str) {
        self.changes.insert(name.to_owned(), Change::Discard);
    }

    fn put_json(&mut self, key: String, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_vec(value).map_err(|_| StoreError::Damaged(key.clone()))?;
        self.changes.insert(key, Change::Put(json));
        Ok(())
    }

    fn put(&mut self, key: String, value: impl AsRef<[u8]>) {
        self.changes.insert(key, Change::Put(value.as_ref().to_vec()));
    }

    fn append(&mut self, key: String, more: Vec<u8>) {
        match self.changes.get_mut(&key) {
            Some(Change::Put(value) | Change::Append(value)) => value.extend(more),
            Some(discarded) => *discarded = Change::Put(more),
            None => {
                self.changes.insert(key, Change::Append(more));
            }
        }
    }
}

/// The key under which a mail is listed, and what it is listed by.
fn handled(mail: &Digest) -> (String, &[u8]) {
    (format!("handled/{}", hex::encode(&mail.0[..2])), &mail.0[2..18])
}
