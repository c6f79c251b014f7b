//! The commands for open challenges, spectators and whispers, and `forget me`.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{map_opt, opt, peek, value};
use nom::sequence::{preceded, terminated};

use super::challenge::{Challenge, challenge};
use crate::notation::address::Address;
use crate::notation::game_id::GameId;
use crate::notation::lex::{self, Parsed, any_word, end, word};
use crate::notation::order_or_prose::Reading;
use crate::notation::text::one_line;
use crate::reason::reason;

#[derive(Clone, Debug, PartialEq)]
pub enum SocialCommand {
    Seek(Seek),
    List,
    Join(GameId),
    /// With no ID, all of them.
    Unseek(Option<GameId>),
    Watch(GameId),
    Unwatch(Option<GameId>),
    Gallery(Option<GalleryAccess>),
    Whisper(String),
    Forget,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GalleryAccess {
    Open,
    Shut,
}

/// A challenge to nobody yet. The challenge's own parser reads it, so the two take the same options.
#[derive(Clone, Debug, PartialEq)]
pub struct Seek(pub Box<Challenge>);

impl Seek {
    /// `terms` are all that follows the word `seek`.
    pub fn read(terms: &str) -> Reading<Self> {
        lex::read(&format!("{} {terms}", Self::opening()), challenge).map(|challenge| Self(challenge.into()))
    }

    pub fn terms(&self) -> String {
        let challenge = self.0.to_string();
        challenge.strip_prefix(&Self::opening()).unwrap_or(&challenge).trim().to_owned()
    }

    fn opening() -> String {
        format!("challenge {}", Address::nobody(0))
    }

    fn parse(input: &str) -> Parsed<'_, Self> {
        let (terms, ()) = word("seek")(input)?;
        if end(terms).is_ok() {
            return lex::refuse(terms, reason!("seek.what"));
        }
        let (rest, _) = lex::name(terms)?;
        if rest.starts_with('@') {
            return lex::refuse(terms, reason!("seek.names_somebody"));
        }
        match Self::read(&one_line(terms)) {
            Reading::Order(seek) => Ok((&terms[terms.len()..], seek)),
            Reading::Malformed(error) => lex::refuse(terms, error.reason),
            Reading::Prose => lex::no_match(input),
        }
    }
}

impl SocialCommand {
    /// All but `whisper`, which ends in free text.
    pub(super) fn parse(input: &str) -> Parsed<'_, Self> {
        let id = || map_opt(preceded(opt(word("game")), lex::name), |name| name.parse::<GameId>().ok());
        let wanted = |command| alt((id(), preceded(end, move |at| lex::refuse(at, reason!("company.which", command)))));
        let access = || {
            alt((value(GalleryAccess::Open, word("open")), value(GalleryAccess::Shut, any_word(&["shut", "close"]))))
        };
        let command = alt((
            Seek::parse.map(Self::Seek),
            value(Self::List, word("list")),
            preceded(word("join"), wanted("join")).map(Self::Join),
            preceded(word("unseek"), opt(id())).map(Self::Unseek),
            preceded(word("watch"), wanted("watch")).map(Self::Watch),
            preceded(word("unwatch"), opt(id())).map(Self::Unwatch),
            preceded(word("gallery"), opt(access())).map(Self::Gallery),
            value(Self::Forget, (word("forget"), word("me"))),
        ));
        terminated(command, peek(end)).parse(input)
    }

    /// Whether it is about the game that the mail answers.
    pub fn needs_a_seat(&self) -> bool {
        matches!(self, Self::Gallery(_) | Self::Whisper(_))
    }
}

impl fmt::Display for SocialCommand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Seek(seek) => write!(f, "seek {}", seek.terms()),
            Self::List => f.write_str("list"),
            Self::Join(id) => write!(f, "join {id}"),
            Self::Unseek(None) => f.write_str("unseek"),
            Self::Unseek(Some(id)) => write!(f, "unseek {id}"),
            Self::Watch(id) => write!(f, "watch {id}"),
            Self::Unwatch(None) => f.write_str("unwatch"),
            Self::Unwatch(Some(id)) => write!(f, "unwatch {id}"),
            Self::Gallery(None) => f.write_str("gallery"),
            Self::Gallery(Some(GalleryAccess::Open)) => f.write_str("gallery open"),
            Self::Gallery(Some(GalleryAccess::Shut)) => f.write_str("gallery shut"),
            Self::Whisper(text) => write!(f, "whisper {text}"),
            Self::Forget => f.write_str("forget me"),
        }
    }
}
