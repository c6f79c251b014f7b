//! The judge's Ed25519 signature on the head of a record.

use std::fmt;
use std::str::FromStr;

use ed25519_dalek::{Signature, Signer, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::dice::{Digest, SCHEME};
use crate::notation::GameId;

/// Secret, and so not `Debug`.
pub struct SigningKey(ed25519_dalek::SigningKey);

/// 64 hex digits, which serve as the key's own fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PublicKey(Digest);

/// The judge's word that a game's first `entries` entries hash to `head`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Receipt {
    pub entries: u64,
    pub head: Digest,
    /// In halves, each of which fits a line of mail.
    pub signature: [Digest; 2],
}

/// The count is signed too, so that two receipts are enough to prove a forked history.
fn statement(game: &GameId, entries: u64, head: Digest) -> String {
    format!("{SCHEME} head {game} {entries} {head}")
}

impl SigningKey {
    pub fn new(secret: Digest) -> Self {
        Self(ed25519_dalek::SigningKey::from_bytes(&secret.0))
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(Digest(self.0.verifying_key().to_bytes()))
    }

    /// A secret that nobody without the key can foresee, and that any backup of the key gives again.
    pub fn secret_for(&self, purpose: &str) -> Digest {
        Digest::of(self.0.sign(format!("{SCHEME} secret {purpose}").as_bytes()).to_bytes())
    }

    pub fn sign(&self, game: &GameId, entries: u64, head: Digest) -> Receipt {
        let signature = self.0.sign(statement(game, entries, head).as_bytes());
        Receipt { entries, head, signature: [Digest(*signature.r_bytes()), Digest(*signature.s_bytes())] }
    }
}

/// The key for new games, and those that older games were begun with.
pub struct Keyring {
    pub current: SigningKey,
    pub retired: Vec<SigningKey>,
}

impl Keyring {
    pub fn get(&self, public: PublicKey) -> Option<&SigningKey> {
        [&self.current].into_iter().chain(&self.retired).find(|key| key.public() == public)
    }
}

/// A public key made ready to check many signatures.
pub struct Verifier(Option<VerifyingKey>);

impl Verifier {
    pub fn new(key: PublicKey) -> Self {
        Self(VerifyingKey::from_bytes(&key.0.0).ok())
    }

    pub fn accepts(&self, game: &GameId, receipt: &Receipt) -> bool {
        let signature = Signature::from_components(receipt.signature[0].0, receipt.signature[1].0);
        let statement = statement(game, receipt.entries, receipt.head);
        self.0.is_some_and(|key| key.verify_strict(statement.as_bytes(), &signature).is_ok())
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for PublicKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}
