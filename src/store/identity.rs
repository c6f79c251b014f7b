//! Which judge this is.

use super::{Result, Store, StoreError, Transaction};
use crate::dice::Digest;
use crate::record::PublicKey;

/// The key under which a backup, too, has it.
pub const JUDGE_ID: &str = "judge";

impl Store {
    pub fn has_run(&self) -> Result<bool> {
        Ok(self.db.get("first-run")?.is_some())
    }

    /// The name by which its mailbox knows it.
    pub fn claim(&self) -> Result<Option<String>> {
        self.json("claim")
    }

    pub fn set_claim(&self, claim: &str) -> Result<()> {
        self.commit_json("claim", &claim)
    }

    /// `fresh` serves if it has none yet.
    pub fn judge_id(&self, fresh: &str) -> Result<String> {
        self.settle(JUDGE_ID, fresh)
    }

    /// `fresh` serves if it has none yet.
    pub fn secret(&self, fresh: Digest) -> Result<Digest> {
        self.settle("secret", &fresh.to_string())?.parse().map_err(|_| StoreError::Damaged("secret".to_owned()))
    }

    pub fn earlier_judges(&self) -> Result<Vec<String>> {
        self.json("earlier-judges")
    }

    pub fn set_earlier_judges(&self, judges: &[String]) -> Result<()> {
        self.commit_json("earlier-judges", &judges)
    }

    /// Those that the judge had when it last started.
    pub fn keys(&self) -> Result<Vec<PublicKey>> {
        self.json("keys")
    }

    pub fn set_keys(&self, keys: &[PublicKey]) -> Result<()> {
        self.commit_json("keys", &keys)
    }

    fn commit_json(&self, key: &str, value: &impl serde::Serialize) -> Result<()> {
        let mut transaction = Transaction::default();
        transaction.put_json(key.to_owned(), value)?;
        self.commit(transaction)
    }
}
