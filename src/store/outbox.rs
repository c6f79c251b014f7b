//! Mail that is owed. It is stored whole, so every attempt sends the same bytes and Message-ID.

use serde::{Deserialize, Serialize};

use super::{Result, Store, StoreError, Transaction};
use crate::notation::Address;

#[derive(Serialize, Deserialize)]
pub struct Parcel {
    /// Its place in the queue.
    pub serial: u64,
    pub to: Address,
    /// Seconds since 1970.
    pub written: u64,
    /// No game in play needs it, so it may use only a share of the day's quota.
    #[serde(default)]
    pub can_wait: bool,
    #[serde(skip)]
    pub raw: Vec<u8>,
}

impl Parcel {
    pub fn headers(&self) -> String {
        let end = self.raw.windows(4).position(|bytes| bytes == b"\r\n\r\n");
        String::from_utf8_lossy(&self.raw[..end.unwrap_or(self.raw.len())]).into_owned()
    }

    pub(super) fn key(&self, shelf: &str) -> String {
        format!("{shelf}/{:020}", self.serial)
    }

    fn to_bytes(&self) -> Vec<u8> {
        [&serde_json::to_vec(self).unwrap_or_default()[..], b"\n", &self.raw].concat()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (label, raw) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n')?);
        Some(Self { raw: raw[1..].to_vec(), ..serde_json::from_slice(label).ok()? })
    }
}

impl Store {
    /// Higher than any before it, even across a crash.
    pub fn next_serial(&self) -> Result<u64> {
        Ok(self.json::<u64>("serials")? + self.db.next_id()?)
    }

    /// sled's counter is not in a backup. Without this, new mail would jump the queue or take an older mail's place.
    pub fn continue_serials(&self, transaction: &mut Transaction) -> Result<()> {
        let mut next = 0;
        for found in self.db.scan("outbox/").chain(self.db.scan("undeliverable/")) {
            next = next.max(found?.0.parse().map_or(0, |serial: u64| serial + 1));
        }
        transaction.put_json("serials".to_owned(), &next)
    }

    /// Oldest first, and each only once its cause is safe on disk.
    pub fn outbox(&self) -> impl Iterator<Item = Result<Parcel>> + use<> {
        let store = self.clone();
        self.db.scan("outbox/").map(move |found| {
            let (_, bytes) = found?;
            store.await_disk()?;
            Parcel::from_bytes(&bytes).ok_or_else(|| StoreError::Damaged("the outbox".to_owned()))
        })
    }

    pub fn is_owed(&self, parcel: &Parcel) -> Result<bool> {
        Ok(self.db.get(parcel.key("outbox"))?.is_some())
    }

    /// Not synced: after a power cut the mail may go twice, with one Message-ID.
    pub fn sent(&self, parcel: &Parcel) -> Result<()> {
        let mut transaction = Transaction::default();
        transaction.discard(&parcel.key("outbox"));
        self.jot(transaction)
    }
}

impl Transaction {
    pub fn post(&mut self, parcel: &Parcel) {
        self.put(parcel.key("outbox"), parcel.to_bytes());
    }
}
