//! Reply codes: a seat's token and an address's pass. `From` is easily forged; a code shows that the sender has
//! the judge's own mail, and a token also shows which position he was answering.

use std::fmt;

use nom::Parser;
use nom::bytes::complete::{take, take_while_m_n};
use nom::character::complete::{char, u64 as number};
use nom::combinator::map_opt;
use nom::sequence::delimited;
use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::notation::GameId;
use crate::notation::lex::Parsed;

/// 48 bits, which can be guessed only by mailing the judge.
pub const CODE_BYTES: usize = 6;

/// `kqm472-12-0a1b2c3d4e5f`. Secret to one player, and so not `Debug`.
#[derive(Clone, PartialEq)]
pub struct Token {
    pub game: GameId,
    /// The number of entries in the record when the position that it answers arose.
    pub prompt: u64,
    pub(super) code: [u8; CODE_BYTES],
}

impl Token {
    /// Every token in a subject or a Message-ID.
    pub fn find_in(text: &str) -> impl Iterator<Item = Self> {
        text.char_indices().filter_map(|(at, _)| Self::parse(&text[at..]).ok()).map(|(_, token)| token)
    }

    fn parse(input: &str) -> Parsed<'_, Self> {
        let game = map_opt(take(6usize), |id: &str| id.parse().ok());
        let digits = take_while_m_n(2 * CODE_BYTES, 2 * CODE_BYTES, |c: char| c.is_ascii_hexdigit());
        let code = map_opt(digits, |digits| hex::FromHex::from_hex(digits).ok());
        (game, delimited(char('-'), number, char('-')), code)
            .map(|(game, prompt, code)| Self { game, prompt, code })
            .parse(input)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}-{}", self.game, self.prompt, hex::encode(self.code))
    }
}

/// `pass-0a1b2c3d4e5f`: a token for an address, where there is no game to give one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Pass(String);

impl Pass {
    const LABEL: &str = "pass-";

    pub(in crate::judge) fn new(secret: Digest) -> Self {
        Self(hex::encode(&secret.0[..CODE_BYTES]))
    }

    pub fn find_in(text: &str) -> impl Iterator<Item = Self> {
        text.split(Self::LABEL).skip(1).filter_map(|rest| Some(Self(rest.get(..2 * CODE_BYTES)?.to_ascii_lowercase())))
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", Self::LABEL, self.0)
    }
}

/// `yes-0a1b2c3d`: marks the one letter that offers a guess. It is made from the token and the guess, so it holds for
/// one position only, and an audit can tell which guess a `yes` was for.
#[derive(Clone, PartialEq)]
pub struct GuessCode(String);

impl GuessCode {
    const LABEL: &str = "yes-";
    const DIGITS: usize = 8;

    pub fn new(token: &Token, guess: &str) -> Self {
        Self(Digest::of_text(format_args!("{token} {guess}")).to_string()[..Self::DIGITS].to_owned())
    }

    pub fn find_in(text: &str) -> impl Iterator<Item = Self> {
        let digits = text.split(Self::LABEL).skip(1).filter_map(|rest| rest.get(..Self::DIGITS));
        digits
            .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .map(|it| Self(it.to_ascii_lowercase()))
    }

    /// The code of the letter that a mail answers. Those of older letters may follow it in `threading`.
    pub fn answered(threading: &[String]) -> Option<Self> {
        threading.iter().take(2).flat_map(|text| Self::find_in(text)).next()
    }
}

impl fmt::Display for GuessCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", Self::LABEL, self.0)
    }
}
