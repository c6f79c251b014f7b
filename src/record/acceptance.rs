//! A player's answer to an invitation, which brings his share of the dice.

use serde::{Deserialize, Serialize};

use crate::dice::Digest;

pub struct Acceptance {
    pub source: SaltSource,
    pub salt: Digest,
    pub name: Option<String>,
}

/// What a salt is the hash of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SaltSource {
    Phrase,
    MessageId,
    Mail,
}
