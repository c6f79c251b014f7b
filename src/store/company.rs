//! Open challenges, and finding every trace of an address.

use super::{Parcel, Result, Shelf, Store, Transaction};
use crate::judge::OpenChallenge;
use crate::notation::Address;

const REWRITE: &str = "rewrite";

impl Store {
    /// Everybody of whom it remembers anything.
    pub fn people(&self) -> Result<Vec<Address>> {
        self.db.scan("person/").filter_map(|found| found.map(|(mailbox, _)| mailbox.parse().ok()).transpose()).collect()
    }

    /// Whether its files hold something that has been erased, and no farewell is still to be sent.
    pub fn needs_rewriting(&self) -> Result<bool> {
        if self.db.get(REWRITE)?.is_none() || !self.unsent_memos()?.is_empty() {
            return Ok(false);
        }
        for parcel in self.outbox() {
            if parcel?.is_farewell() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fills an empty store. sled never clears the space that it frees, so only a copy is without what was erased.
    pub fn copy_to(&self, copy: &Self) -> Result<()> {
        self.db.copy_to(&copy.db)?;
        self.spool.copy_to(&copy.spool)?;
        let mut transaction = Transaction::default();
        transaction.put_json("serials".to_owned(), &self.next_serial()?)?;
        transaction.discard(REWRITE);
        copy.commit(transaction)
    }

    pub fn seeks(&self) -> Result<Vec<OpenChallenge>> {
        self.json("seeks")
    }

    /// What the judge's decision cannot reach: keys, and mail. Mail that is owed to others still goes.
    pub fn forget(&self, address: &Address, transaction: &mut Transaction) -> Result<()> {
        transaction.needs_rewriting();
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
                transaction.withdraw(&parcel);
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
        self.kind().is_some_and(|kind| kind == "farewell")
    }
}

impl Transaction {
    pub(super) fn needs_rewriting(&mut self) {
        self.put(REWRITE.to_owned(), "");
    }
}
