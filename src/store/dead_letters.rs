//! Mail that waits for the operator, and why.

use serde::{Deserialize, Serialize};

use super::backend::database::Store;
use super::backend::transaction::Transaction;
use super::error::{Result, StoreError};
use super::outbox::{self, QueuedMail};
use super::server_status;
use crate::dice::Digest;
use crate::judge::Token;
use crate::mail::{Arrival, Incoming};
use crate::notation::Address;
use crate::time::Timestamp;

/// A long thread names many mails, and its newest come first.
const MOST_TOKENS: usize = 4;

/// Stored as it stands, so a field that is added needs a default.
#[derive(Serialize, Deserialize)]
pub struct DeadLetter {
    /// Short enough to type.
    pub id: String,
    #[serde(rename = "shelf")]
    pub kind: DeadLetterKind,
    pub at: Timestamp,
    /// The mail's writer, or its reader.
    pub address: Option<Address>,
    pub why: String,
    /// Where the mailbox has a mail that could not be fetched.
    #[serde(default)]
    pub place: Option<String>,
    /// The reply codes of a mail that has come in.
    #[serde(default)]
    tokens: Vec<String>,
    key: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeadLetterKind {
    Aside,
    Undeliverable,
}

impl DeadLetter {
    pub fn tokens(&self) -> impl Iterator<Item = Token> {
        self.tokens.iter().flat_map(|token| Token::find_in(token))
    }

    fn new(kind: DeadLetterKind, key: String, address: Option<&Address>, why: &str, at: Timestamp) -> Self {
        let id = id_of(&key);
        let address = address.cloned();
        Self { id, kind, at, address, why: why.to_owned(), place: None, tokens: Vec::new(), key }
    }
}

fn id_of(key: &str) -> String {
    format!("{:.10}", Digest::of(key).to_string())
}

fn key_of_unfetched(place: &str) -> String {
    format!("aside/{}", Digest::of(place))
}

/// Oldest first.
pub fn list(store: &Store) -> Result<Vec<DeadLetter>> {
    let damaged = |_| StoreError::Damaged("the list of mail set aside".to_owned());
    let letters = store.db.scan("docket/").map(|found| serde_json::from_slice(&found?.1).map_err(damaged));
    let mut letters: Vec<DeadLetter> = letters.collect::<Result<_>>()?;
    letters.sort_by(|a, b| (a.at, &a.key).cmp(&(b.at, &b.key)));
    Ok(letters)
}

/// For the mail in this place, if it could not be fetched before.
pub fn unfetched(store: &Store, place: &str) -> Result<Option<DeadLetter>> {
    store.json(&format!("docket/{}", id_of(&key_of_unfetched(place))))
}

/// The mail, less any files that were to go out with it.
pub fn raw_mail(store: &Store, dead_letter: &DeadLetter) -> Result<Vec<u8>> {
    match dead_letter.kind {
        DeadLetterKind::Aside => store.kept_mail(&dead_letter.key),
        DeadLetterKind::Undeliverable => {
            Ok(outbox::load_whole(store, &undelivered(store, dead_letter)?)?.unwrap_or_default().0)
        }
    }
}

/// Format 1 has only the mail.
pub fn undelivered(store: &Store, dead_letter: &DeadLetter) -> Result<QueuedMail> {
    let kept = store.db.get(&dead_letter.key)?.zip(dead_letter.address.clone());
    let (bytes, to) = kept.ok_or_else(|| StoreError::Damaged(dead_letter.key.clone()))?;
    Ok(QueuedMail::from_bytes(&bytes).unwrap_or_else(|| QueuedMail::new(0, to, dead_letter.at, bytes)))
}

/// Takes a mail out of the queue, but keeps it.
pub fn add_undeliverable(store: &Store, queued: &QueuedMail, why: &str, now: Timestamp) -> Result<()> {
    if queued.is_farewell() {
        server_status::note_deferring(store, &queued.to, false)?;
        return outbox::mark_sent(store, queued);
    }
    let mut transaction = Transaction::default();
    outbox::remove(&mut transaction, queued);
    outbox::put_under(&mut transaction, queued.key("undeliverable"), queued);
    save(
        &mut transaction,
        &DeadLetter::new(DeadLetterKind::Undeliverable, queued.key("undeliverable"), Some(&queued.to), why, now),
    )?;
    store.commit(transaction)
}

/// Gives the dead letter's ID.
pub fn add_set_aside(
    transaction: &mut Transaction,
    arrival: &Arrival,
    from: Option<&Address>,
    why: &str,
    now: Timestamp,
) -> Result<String> {
    let place = arrival.unfetched.as_ref().map(|_| arrival.place.clone());
    let key = match &place {
        Some(place) => key_of_unfetched(place),
        None => format!("aside/{}", Digest::of(&arrival.raw)),
    };
    let threading = Incoming::threading_in(&arrival.raw);
    let tokens = threading.iter().flat_map(|text| Token::find_in(text)).take(MOST_TOKENS);
    let tokens = tokens.map(|token| token.to_string()).collect();
    transaction.keep_mail(key.clone(), &arrival.raw);
    let dead_letter = DeadLetter { place, tokens, ..DeadLetter::new(DeadLetterKind::Aside, key, from, why, now) };
    save(transaction, &dead_letter)?;
    Ok(dead_letter.id)
}

pub fn remove(transaction: &mut Transaction, dead_letter: &DeadLetter) {
    transaction.discard(&dead_letter.key);
    transaction.discard(&format!("docket/{}", dead_letter.id));
}

pub fn save(transaction: &mut Transaction, dead_letter: &DeadLetter) -> Result<()> {
    transaction.put_json(format!("docket/{}", dead_letter.id), dead_letter)
}
