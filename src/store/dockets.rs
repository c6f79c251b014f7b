//! Mail that waits for the operator, and why.

use serde::{Deserialize, Serialize};

use super::{Parcel, Result, Store, StoreError, Transaction};
use crate::dice::Digest;
use crate::notation::Address;

#[derive(Serialize, Deserialize)]
pub struct Docket {
    /// Short enough to type.
    pub id: String,
    pub shelf: Shelf,
    /// Seconds since 1970.
    pub at: u64,
    /// The mail's writer, or its reader.
    pub address: Option<Address>,
    pub why: String,
    key: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shelf {
    Aside,
    Undeliverable,
}

impl Store {
    /// Oldest first.
    pub fn dockets(&self) -> Result<Vec<Docket>> {
        let damaged = |_| StoreError::Damaged("the list of mail set aside".to_owned());
        let dockets = self.db.scan("docket/").map(|found| serde_json::from_slice(&found?.1).map_err(damaged));
        let mut dockets: Vec<Docket> = dockets.collect::<Result<_>>()?;
        dockets.sort_by(|a, b| (a.at, &a.key).cmp(&(b.at, &b.key)));
        Ok(dockets)
    }

    pub fn shelved(&self, docket: &Docket) -> Result<Vec<u8>> {
        Ok(self.db.get(&docket.key)?.ok_or_else(|| StoreError::Damaged(docket.key.clone()))?.to_vec())
    }

    /// Takes a mail out of the queue, but keeps it.
    pub fn undeliverable(&self, parcel: &Parcel, why: &str, now: u64) -> Result<()> {
        if parcel.is_farewell() {
            return self.note_balking(&parcel.to, false).and_then(|()| self.sent(parcel));
        }
        let mut transaction = Transaction::default();
        transaction.discard(&parcel.key("outbox"));
        transaction.shelve(
            Shelf::Undeliverable,
            parcel.key("undeliverable"),
            &parcel.raw,
            Some(&parcel.to),
            why,
            now,
        )?;
        self.commit(transaction)
    }
}

impl Transaction {
    /// Gives the docket's ID.
    pub fn refer_to_operator(&mut self, raw: &[u8], from: Option<&Address>, why: &str, now: u64) -> Result<String> {
        self.shelve(Shelf::Aside, format!("aside/{}", Digest::of(raw)), raw, from, why, now)
    }

    pub fn unshelve(&mut self, docket: &Docket) {
        self.discard(&docket.key);
        self.discard(&format!("docket/{}", docket.id));
    }

    fn shelve(
        &mut self,
        shelf: Shelf,
        key: String,
        raw: &[u8],
        address: Option<&Address>,
        why: &str,
        at: u64,
    ) -> Result<String> {
        let id = format!("{:.10}", Digest::of(&key).to_string());
        self.put(key.clone(), raw);
        let docket = Docket { id: id.clone(), shelf, at, address: address.cloned(), why: why.to_owned(), key };
        self.put_json(format!("docket/{id}"), &docket).map(|()| id)
    }
}
