//! A mail address that is safe to put in a header or an SMTP command.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Plain ASCII, in lower case: no provider tells `Ann@` from `ann@`, and phones add the capital.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(String);

/// A name that is reserved, so that it can never have a mail server.
const NOWHERE: &str = "nobody.invalid";

impl Address {
    /// Holds a seat that has no address: one not yet taken, or one whose player is forgotten.
    pub fn nobody(seat: usize) -> Self {
        Self(format!("seat-{seat}@{NOWHERE}"))
    }

    pub fn is_nobody(&self) -> bool {
        self.domain() == NOWHERE
    }

    /// Whether a text has this mailbox in it, by any spelling.
    pub fn is_in(&self, text: &str) -> bool {
        Self::all_in(text).any(|address| self.same_mailbox(&address))
    }

    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        let words = text.split(|c: char| c.is_whitespace() || "\"<>[](),;:\\".contains(c));
        words.filter(|word| word.contains('@')).flat_map(|word| word.trim_end_matches('.').parse())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn local_part(&self) -> &str {
        self.0.split_once('@').map_or("", |(local, _)| local)
    }

    pub fn domain(&self) -> &str {
        self.0.split_once('@').map_or("", |(_, domain)| domain)
    }

    /// Whether both reach one mailbox, as `ann@` and `ann+games@` do.
    pub fn same_mailbox(&self, other: &Self) -> bool {
        self.mailbox() == other.mailbox()
    }

    /// One spelling for all the addresses that are known to reach this one's reader.
    pub fn mailbox(&self) -> String {
        let name = self.local_part().split('+').next().unwrap_or_default();
        match self.domain() {
            "gmail.com" | "googlemail.com" => format!("{}@gmail.com", name.replace('.', "")),
            domain => format!("{name}@{domain}"),
        }
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let dotted = |part: &str, extra: &str| {
            let allowed = |c: char| c.is_ascii_alphanumeric() || extra.contains(c);
            part.split('.').all(|atom| !atom.is_empty() && atom.chars().all(allowed))
        };
        match text.split_once('@') {
            Some((local, domain))
                if local.len() <= 64
                    && text.len() <= 254
                    && dotted(local, "#$&'*+-/=?^_`{}~")
                    && dotted(domain, "-") =>
            {
                Ok(Self(text.to_ascii_lowercase()))
            }
            _ => Err("expected a plain address such as judge@example.org"),
        }
    }
}

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
