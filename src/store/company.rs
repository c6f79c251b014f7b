//! Open challenges, and finding every trace of an address.

use super::{Parcel, Result, Shelf, Store, Transaction};
use crate::judge::Posting;
use crate::notation::Address;

impl Store {
    pub fn seeks(&self) -> Result<Vec<Posting>> {
        self.json("seeks")
    }

    /// What the judge's decision cannot reach: keys, and mail. Mail that is owed to others still goes.
    pub fn forget(&self, address: &Address, transaction: &mut Transaction) -> Result<()> {
        transaction.discard(&format!("person/{}", address.mailbox()));
        let seats = self.spellings(address)?.into_iter().map(|spelling| format!("player/{spelling} "));
        for start in seats.chain([format!("spelling/{} ", address.mailbox()), "balking/".to_owned()]) {
            for found in self.db.scan(&start) {
                let (name, _) = found?;
                if start != "balking/" || address.is_in(&name) {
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
