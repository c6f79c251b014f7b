//! The ID of a game or a tournament, such as `kqm472`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Three letters and three digits: short enough to type, and like no word or square.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GameId(String);

impl GameId {
    pub fn from_entropy(bytes: &[u8; 32]) -> Self {
        const CONSONANTS: &[u8] = b"bcdfghjkmnpqrstvwxz";
        let letters = bytes[..3].iter().map(|byte| CONSONANTS[usize::from(*byte) % CONSONANTS.len()]);
        let digits = bytes[3..6].iter().map(|byte| b'0' + byte % 10);
        Self(letters.chain(digits).map(char::from).collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for GameId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.as_bytes().split_at_checked(3) {
            Some((letters, digits @ [_, _, _]))
                if letters.iter().all(u8::is_ascii_alphabetic) && digits.iter().all(u8::is_ascii_digit) =>
            {
                Ok(Self(text.to_ascii_lowercase()))
            }
            _ => Err("a game's ID is three letters and three digits, such as kqm472"),
        }
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
