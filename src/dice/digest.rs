//! A SHA-256 value, written as lower-case hex.

use std::fmt;
use std::str::FromStr;

use hex::FromHex;
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The hash of formatted text.
    pub fn of_text(text: fmt::Arguments) -> Self {
        Self::of(text.to_string())
    }

    /// HMAC-SHA-256, with this as the key.
    pub fn keyed_hash(&self, text: fmt::Arguments) -> Self {
        // HMAC takes its key padded to a block.
        let mut key = [0; 64];
        key[..32].copy_from_slice(&self.0);
        Self(Hmac::<Sha256>::new(&key.into()).chain_update(text.to_string()).finalize().into_bytes().into())
    }

    /// The link before this one: the hash of its hex, as `sha256sum` would see it.
    pub fn previous_link(self) -> Self {
        Self::of(self.to_string())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = [0; 64];
        hex::encode_to_slice(self.0, &mut digits).map_err(|_| fmt::Error)?;
        f.write_str(str::from_utf8(&digits).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Digest {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        FromHex::from_hex(text).map(Self).map_err(|_| "expected 64 hexadecimal digits")
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
