//! Mail that is owed. It is stored as it was written, so every attempt sends the same Message-ID.

use serde::{Deserialize, Serialize};

use super::backend::database::Store;
use super::backend::spool::LARGEST_VALUE;
use super::backend::transaction::Transaction;
use super::error::{Result, StoreError};
use crate::dice::Digest;
use crate::judge::Token;
use crate::mail::{self, Enclosure};
use crate::notation::Address;
use crate::record::PlayerId;
use crate::time::Timestamp;

/// Stored as it stands, so a field that is added needs a default.
#[derive(Clone, Serialize, Deserialize)]
pub struct QueuedMail {
    /// Its place in the queue.
    pub serial: u64,
    pub to: Address,
    pub written: Timestamp,
    /// No game in play needs it, so it may use only a share of the day's quota.
    #[serde(default)]
    pub can_wait: bool,
    /// Those that it gives, which will be wrong if it goes late.
    #[serde(default)]
    pub deadlines: Vec<Deadline>,
    /// The player whose files it passes on.
    #[serde(default)]
    pub files_from: Option<PlayerId>,
    #[serde(default, rename = "setback")]
    pub refused: Option<SendFailure>,
    #[serde(default)]
    files: Vec<SpooledFile>,
    /// Where the whole mail is in the spool, if `raw` is only its headers.
    #[serde(default)]
    body: Option<Digest>,
    /// Without its files.
    #[serde(skip)]
    pub raw: Vec<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Deadline {
    pub player: PlayerId,
    /// As the letter words it.
    pub shown: String,
    /// The serial of the letter that was written to that player at the same time.
    pub letter: Option<u64>,
}

/// A server has refused the mail, and not for anything that its reader has done.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SendFailure {
    /// When it first did.
    pub since: Timestamp,
    pub answer: String,
    pub is_permanent: bool,
    /// Its reader has been sent a note that says so.
    pub is_reader_told: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct SpooledFile {
    media_type: String,
    name: String,
    hash: Digest,
}

impl QueuedMail {
    pub fn new(serial: u64, to: Address, written: Timestamp, raw: Vec<u8>) -> Self {
        Self {
            serial,
            to,
            written,
            can_wait: false,
            deadlines: Vec::new(),
            files_from: None,
            refused: None,
            files: Vec::new(),
            body: None,
            raw,
        }
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn headers(&self) -> String {
        String::from_utf8_lossy(mail::head(&self.raw)).into_owned()
    }

    /// The answer to `forget me`, which is not kept even if it cannot be delivered.
    pub(super) fn is_farewell(&self) -> bool {
        self.kind().is_some_and(|kind| kind == "farewell")
    }

    /// The reply code that it gives its reader, if it is about a game of his.
    pub fn token(&self) -> Option<Token> {
        Token::find_in(&self.headers()).next()
    }

    /// Its `X-Galloper-Kind`. A second's mail has none.
    pub fn kind(&self) -> Option<String> {
        self.headers().lines().find_map(|line| line.strip_prefix("X-Galloper-Kind: ")).map(str::to_owned)
    }

    pub(super) fn key(&self, prefix: &str) -> String {
        format!("{prefix}/{:020}", self.serial)
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (label, raw) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n')?);
        Some(Self { raw: raw[1..].to_vec(), ..serde_json::from_slice(label).ok()? })
    }
}

/// Higher than any before it, even across a crash.
pub fn next_serial(store: &Store) -> Result<u64> {
    Ok(store.json::<u64>("serials")? + store.db.next_id()?)
}

/// sled's counter is not in a backup. Without this, new mail would jump the queue or take an older mail's place.
pub fn continue_serials(store: &Store, transaction: &mut Transaction) -> Result<()> {
    let mut next = 0;
    for found in store.db.scan("outbox/").chain(store.db.scan("undeliverable/")) {
        next = next.max(found?.0.parse().map_or(0, |serial: u64| serial + 1));
    }
    transaction.put_json("serials".to_owned(), &next)
}

/// Oldest first, and each only once its cause is safe on disk.
pub fn list(store: &Store) -> impl Iterator<Item = Result<QueuedMail>> + use<> {
    let store = store.clone();
    store.db.scan("outbox/").map(move |found| {
        let (_, bytes) = found?;
        store.await_disk()?;
        QueuedMail::from_bytes(&bytes).ok_or_else(|| StoreError::Damaged("the outbox".to_owned()))
    })
}

/// Whether any with so high a serial is owed.
pub fn has_mail_from(store: &Store, serial: u64) -> Result<bool> {
    Ok(store.db.last_key("outbox/")?.is_some_and(|last| last >= format!("outbox/{serial:020}")))
}

pub fn is_owed(store: &Store, serial: u64) -> Result<bool> {
    Ok(store.db.get(format!("outbox/{serial:020}"))?.is_some())
}

/// Its whole mail, and the files that go with that. `None` if the spool has lost any of it.
pub fn load_whole(store: &Store, queued: &QueuedMail) -> Result<Option<(Vec<u8>, Vec<Enclosure>)>> {
    let mut enclosures = Vec::new();
    for SpooledFile { media_type, name, hash } in queued.files.iter().cloned() {
        let Some(bytes) = store.spooled(hash)? else { return Ok(None) };
        enclosures.push(Enclosure { media_type, name, bytes: bytes.into() });
    }
    let raw = match queued.body {
        Some(hash) => store.spooled(hash)?,
        None => Some(queued.raw.clone()),
    };
    Ok(raw.map(|raw| (raw, enclosures)))
}

/// It must still be owed.
pub fn note_refusal(store: &Store, queued: &mut QueuedMail, refused: Option<SendFailure>) -> Result<()> {
    if queued.refused == refused {
        return Ok(());
    }
    queued.refused = refused;
    let mut transaction = Transaction::default();
    add(&mut transaction, queued.clone(), Vec::new());
    store.commit_unsynced(transaction)
}

/// Not synced: after a power cut the mail may go twice, with one Message-ID.
pub fn mark_sent(store: &Store, queued: &QueuedMail) -> Result<()> {
    let mut transaction = Transaction::default();
    remove(&mut transaction, queued);
    store.commit_unsynced(transaction)
}

/// `enclosures` are files for it, besides any that it has.
pub fn add(transaction: &mut Transaction, mut queued: QueuedMail, enclosures: Vec<Enclosure>) {
    for Enclosure { media_type, name, bytes } in enclosures {
        queued.files.push(SpooledFile { media_type, name, hash: transaction.add_file(bytes) });
    }
    if queued.raw.len() > LARGEST_VALUE && queued.body.is_none() {
        queued.body = Some(transaction.add_file(queued.raw.as_slice().into()));
        queued.raw = mail::head(&queued.raw).to_vec();
    }
    put_under(transaction, queued.key("outbox"), &queued);
}

pub fn remove(transaction: &mut Transaction, queued: &QueuedMail) {
    transaction.discard(&queued.key("outbox"));
}

pub(super) fn put_under(transaction: &mut Transaction, key: String, queued: &QueuedMail) {
    for hash in queued.files.iter().map(|file| file.hash).chain(queued.body) {
        transaction.needs_file(&key, hash);
    }
    transaction.put(key, [&serde_json::to_vec(queued).unwrap_or_default()[..], b"\n", &queued.raw].concat());
}
