//! A SHA-256 value, written as lower-case hex.

use std::fmt::{self, Write};
use std::str::FromStr;

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The hash of formatted text, without building the text.
    pub fn of_text(text: fmt::Arguments) -> Self {
        struct Hasher(Sha256);
        impl Write for Hasher {
            fn write_str(&mut self, part: &str) -> fmt::Result {
                self.0.update(part);
                Ok(())
            }
        }
        let mut hasher = Hasher(Sha256::new());
        // Hashing cannot fail.
        let _ = hasher.write_fmt(text);
        Self(hasher.0.finalize().into())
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
        Self::of(self.hex())
    }

    fn hex(&self) -> [u8; 64] {
        // The `hex` crate takes longer over this than SHA-256 does over the result.
        let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'a' - 10 };
        let mut hex = [0; 64];
        for (pair, byte) in hex.as_chunks_mut().0.iter_mut().zip(self.0) {
            *pair = [digit(byte >> 4), digit(byte & 15)];
        }
        hex
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(str::from_utf8(&self.hex()).map_err(|_| fmt::Error)?)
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
        // With no branch, for whether a digit is a letter cannot be predicted.
        let nibble = |digit: u8| (digit & 15) + 9 * (digit >> 6);
        match <&[u8; 64]>::try_from(text.as_bytes()) {
            Ok(hex) if hex.iter().fold(true, |is_hex, digit| is_hex & digit.is_ascii_hexdigit()) => {
                Ok(Self(std::array::from_fn(|at| nibble(hex[2 * at]) << 4 | nibble(hex[2 * at + 1]))))
            }
            _ => Err("expected 64 hexadecimal digits"),
        }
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
