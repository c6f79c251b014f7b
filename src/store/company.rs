//! Open challenges, and finding every trace of an address.

use super::{Parcel, Result, Shelf, Store, Transaction};
use crate::judge::{Mentions, Posting};
use crate::notation::Address;

impl Store {
    pub fn seeks(&self) -> Result<Vec<Posting>> {
        self.json("seeks")
    }

    /// By the text and not by an index, so that it finds the address in whatever field it stands.
    pub fn mentions(&self, address: &Address) -> Result<Mentions> {
        let names = |start| -> Result<Vec<String>> {
            let mentions =
                |(name, json): (_, sled::IVec)| address.is_in(&String::from_utf8_lossy(&json)).then_some(name);
            self.db.scan(start).filter_map(|found| found.map(mentions).transpose()).collect()
        };
        Ok(Mentions {
            games: names("game/")?.iter().filter_map(|id| id.parse().ok()).collect(),
            people: names("person/")?.iter().filter_map(|mailbox| mailbox.parse().ok()).collect(),
        })
    }

    /// What the judge's decision cannot reach: keys, and mail. Mail that is owed to others still goes.
    pub fn forget(&self, address: &Address, transaction: &mut Transaction) -> Result<()> {
        transaction.discard(&format!("person/{}", address.mailbox()));
        for start in ["player/", "spelling/", "balking/"] {
            for found in self.db.scan(start) {
                let (name, _) = found?;
                if address.is_in(&name) {
                    transaction.discard(&format!("{start}{name}"));
                }
            }
        }
        for parcel in self.outbox() {
            let parcel = parcel?;
            if parcel.to.same_mailbox(address) {
                transaction.discard(&parcel.key("outbox"));
            }
        }
        for docket in self.dockets()? {
            let is_his = docket.address.as_ref().is_some_and(|other| other.same_mailbox(address));
            // A mail that another person wrote may hold his orders, which must not be lost.
            let is_anothers = docket.shelf == Shelf::Aside && docket.address.is_some();
            if is_his || (!is_anothers && address.is_in(&String::from_utf8_lossy(&self.shelved(&docket)?))) {
                transaction.unshelve(&docket);
            }
        }
        Ok(())
    }
}

impl Parcel {
    /// The answer to `forget me`, which is not kept even if it cannot be delivered.
    pub(super) fn is_farewell(&self) -> bool {
        self.headers().lines().any(|line| line == "X-Galloper-Kind: farewell")
    }
}

impl Transaction {
    pub(super) fn seeks(&mut self, seeks: Option<&Vec<Posting>>) -> Result<()> {
        seeks.map_or(Ok(()), |seeks| self.put_json("seeks".to_owned(), seeks))
    }
}
