//! What the judge is given: a mail, its own standing orders, and a way to look things up.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::hearing::Hearing;
use super::{Correspondent, Effects, Game, Pass, PlayerRatings, Token, Tournament};
use crate::dice::Digest;
use crate::notation::{Address, GameId, MailTexts};
use crate::reason::Reason;
use crate::record::{Keyring, SigningKey};

/// A mail from a person, with the quotation gone.
pub struct Mail {
    pub from: Address,
    pub name: Option<String>,
    /// Without its angle brackets.
    pub message_id: Option<String>,
    /// Of the whole mail.
    pub hash: Digest,
    pub tokens: Vec<Token>,
    pub passes: Vec<Pass>,
    /// Whether the judge's own mail server has found its `From` to be false.
    pub is_forged: bool,
    /// Whether that server has found it to be true.
    pub is_vouched_for: bool,
    /// Whether it has a mailing list's headers.
    pub is_from_a_list: bool,
    /// Whether anybody else is in its `To` or `Cc`, and so has seen its codes.
    pub is_copied: bool,
    /// Whether it was in the mailbox before the judge first ran, and so may not be for the judge at all.
    pub is_backlog: bool,
    /// Whether it was judged before, by a store that has since been put back from a backup.
    pub is_replay: bool,
    /// When it reached the mailbox, in seconds since 1970, if the mailbox says.
    pub arrived: Option<u64>,
    /// Minutes east of Greenwich, by its date.
    pub offset: Option<i32>,
    /// Or why the mail cannot be read at all.
    pub texts: Result<MailTexts, Reason>,
    /// Why an attached text was not searched for orders.
    pub unread_file: Option<Reason>,
}

impl Mail {
    /// The time by which its codes are judged. A replay must find them as they were.
    pub(super) fn time(&self, now: u64) -> u64 {
        self.arrived.filter(|_| self.is_replay).map_or(now, |arrived| arrived.min(now))
    }
}

/// What the judge needs from outside.
pub trait Storage {
    type Error;

    fn game(&self, id: &GameId) -> Result<Option<Game>, Self::Error>;

    fn record(&self, id: &GameId) -> Result<Option<String>, Self::Error>;

    /// The open challenges, oldest first.
    fn seeks(&self) -> Result<Vec<super::OpenChallenge>, Self::Error>;

    fn mentions(&self, address: &Address) -> Result<super::Mentions, Self::Error>;

    /// Each of this player's games, however it spells his address, and whether it is finished.
    fn games_of(&self, address: &Address) -> Result<Vec<(GameId, bool)>, Self::Error>;

    /// Blank for somebody new.
    fn correspondent(&self, address: &Address) -> Result<Correspondent, Self::Error>;

    /// His ratings; blank if he has none.
    fn card(&self, address: &Address) -> Result<PlayerRatings, Self::Error>;

    /// Everybody's, by mailbox.
    fn cards(&self) -> Result<BTreeMap<String, PlayerRatings>, Self::Error>;

    fn tournament(&self, id: &GameId) -> Result<Option<Tournament>, Self::Error>;

    fn tournaments(&self) -> Result<Vec<Tournament>, Self::Error>;

    /// The judge's own, from which passes are made. A backup has it, and a change of key leaves it as it is.
    fn secret(&self) -> Result<Digest, Self::Error>;

    /// 32 bytes that nobody can foresee.
    fn entropy(&self) -> Result<Digest, Self::Error>;
}

/// What the operator has chosen.
#[derive(Clone)]
pub struct Policy {
    pub days_for_a_link: u32,
    pub mails_an_hour: u32,
    pub open_challenges: u32,
    /// Who may open a game; `None` for anybody.
    pub openers: Option<Vec<Opener>>,
    /// The addresses of the person who runs the judge. The first is given to the players.
    pub operator: Vec<Address>,
}

/// `ann@example.org`, or `@example.org`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub enum Opener {
    Person(Address),
    Domain(String),
}

pub struct Context<'a> {
    pub address: &'a Address,
    pub keys: &'a Keyring,
    pub policy: &'a Policy,
    /// Seconds since 1970.
    pub now: u64,
}

impl<'a> Context<'a> {
    /// The one that the game was begun with, unless it is lost.
    pub(super) fn key_of(&self, game: &Game) -> Option<&'a SigningKey> {
        self.keys.get(game.ledger.opening().key)
    }

    /// Whether any of these is a code that the judge has given out, and that has not lapsed.
    pub fn has_good_code<C: Storage>(
        &self,
        from: Option<&Address>,
        tokens: &[Token],
        passes: &[Pass],
        cabinet: &C,
    ) -> Result<bool, C::Error> {
        for token in tokens {
            if cabinet.game(&token.game)?.is_some_and(|game| game.owner_of_live(token, self.now).is_some()) {
                return Ok(true);
            }
        }
        let Some(from) = from.filter(|_| !passes.is_empty()) else { return Ok(false) };
        for holder in [from.clone()].into_iter().chain(cabinet.correspondent(from)?.speaks_for) {
            if cabinet.correspondent(&holder)?.has_pass_among(passes, self.now) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn decide<C: Storage>(&self, post: &Mail, cabinet: &C) -> Result<Effects, C::Error> {
        Hearing::new(self, post, cabinet)?.decide()
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self { days_for_a_link: 7, mails_an_hour: 120, open_challenges: 50, openers: None, operator: Vec::new() }
    }
}

impl Policy {
    pub fn is_operator(&self, address: &Address) -> bool {
        self.operator.iter().any(|own| own.same_mailbox(address))
    }

    pub(super) fn may_open(&self, address: &Address) -> bool {
        let allows = |opener: &Opener| match opener {
            Opener::Person(person) => person.same_mailbox(address),
            Opener::Domain(domain) => domain == address.domain(),
        };
        self.openers.as_ref().is_none_or(|openers| openers.iter().any(allows))
    }
}

impl TryFrom<String> for Opener {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let opener = match text.starts_with('@') {
            true => format!("anybody{text}").parse().map(|address: Address| Self::Domain(address.domain().to_owned())),
            false => text.parse().map(Self::Person),
        };
        opener.map_err(|_| r#"expected an address such as "ann@example.org", or a domain such as "@example.org""#)
    }
}
