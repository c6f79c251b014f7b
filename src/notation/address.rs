//! A mail address that is safe to put in a header or an SMTP command.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::bytes::complete::{take_till1, take_while};
use nom::combinator::{map_opt, opt};
use nom::sequence::{preceded, terminated};
use serde::{Deserialize, Serialize};

use super::lex::{self, Parsed};

/// In lower case: no provider tells `Ann@` from `ann@`, and phones add the capital. The name may have letters of
/// any alphabet (RFC 6531), and the domain is in its ASCII form.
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
            "me.com" | "mac.com" => format!("{name}@icloud.com"),
            domain => format!("{name}@{domain}"),
        }
    }
}

/// An address in a command, with whatever a mail program has put round it.
pub(super) fn address(input: &str) -> Parsed<'_, Address> {
    let brackets = |set: &'static str| take_while(move |c| set.contains(c));
    let bare = take_till1(|c: char| c.is_whitespace() || "<>[](),".contains(c));
    let address = map_opt(bare, |text: &str| text.trim_end_matches('.').parse().ok());
    let opening = (lex::gap, brackets("<[("), opt(lex::letters("mailto:")));
    // Outlook writes `bob@example.org<mailto:bob@example.org>`.
    let link = opt((lex::letters("<mailto:"), take_till1(|c| c == '>')));
    preceded(opening, terminated(address, (link, brackets(">])")))).parse(input)
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected a plain address such as judge@example.org";
        let dotted = |part: &str, extra: &str| {
            let allowed = |c: char| c.is_alphanumeric() || extra.contains(c);
            part.split('.').all(|atom| !atom.is_empty() && atom.chars().all(allowed))
        };
        let (local, domain) = text.split_once('@').filter(|_| text.len() <= 254).ok_or(EXPECTED)?;
        if local.len() > 64 || !dotted(local, "#$&'*+-/=?^_`{}~") || !dotted(domain, "-") {
            return Err(EXPECTED);
        }
        if text.is_ascii() {
            return Ok(Self(text.to_ascii_lowercase()));
        }
        // Full-width letters and their like come of a keyboard's mode, and would make a stranger's address.
        let is_usual =
            |c: char| c.is_ascii() || (c.is_alphabetic() && !matches!(c, '\u{ff00}'..='\u{ffef}' | '\u{130}'));
        let domain = idna::domain_to_ascii_strict(domain).ok().filter(|_| local.chars().all(is_usual));
        Ok(Self(format!("{}@{}", local.to_lowercase(), domain.ok_or(EXPECTED)?)))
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
