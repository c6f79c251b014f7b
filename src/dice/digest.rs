//! A SHA-256 value, written as lower-case hex.

use std::fmt::{self, Write};
use std::str::FromStr;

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

    /// The link before this one: the hash of its hex, as `sha256sum` would see it.
    pub fn previous_link(self) -> Self {
        Self::of(self.hex())
    }

    fn hex(&self) -> [u8; 64] {
        let mut hex = [0; 64];
        // The buffer is of the one length that fits.
        let _ = hex::encode_to_slice(self.0, &mut hex);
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
        let mut bytes = [0; 32];
        hex::decode_to_slice(text, &mut bytes).map_err(|_| "expected 64 hexadecimal digits")?;
        Ok(Self(bytes))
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
