//! What the judge has to tell somebody. The report puts it into words.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::automaton::Hint;
use super::{CompetitionNotice, Game, Pass, Preview};
use crate::dice::Digest;
use crate::engine::RuleSet;
use crate::notation::{Address, Diagnostic, GameId, Header};
use crate::record::{SaltSource, Step, ThrowTrace};
use crate::rules::Outcome;

#[expect(clippy::enum_variant_names, reason = "they read as an address does")]
pub enum Notice {
    /// To a player, at his seat's address and with his token. `game` indexes the decision's games.
    ToPlayer {
        game: usize,
        player: usize,
        matter: Topic,
    },
    /// To the From address, with no token.
    ToSender(Topic),
    ToPerson {
        to: Address,
        pass: Pass,
        matter: Topic,
    },
    /// With no token and no pass, so that he may pass it on.
    ToReader {
        to: Address,
        matter: Topic,
    },
}

impl Notice {
    pub fn matter(&self) -> &Topic {
        match self {
            Self::ToPlayer { matter, .. } | Self::ToSender(matter) | Self::ToPerson { matter, .. } => matter,
            Self::ToReader { matter, .. } => matter,
        }
    }
}

pub enum Topic {
    Invitation(Invitation),
    /// Another player is not getting his mail.
    Absent,
    /// In a free game, whose position does not show what he has missed: a letter to the reader has come back.
    Returned,
    /// The mail server would not take the files that he had for this reader.
    FilesLeftOut {
        reader: usize,
        files: Vec<String>,
    },
    /// The game takes no order until it is resumed.
    Held,
    Private,
    /// He has said `publish`.
    Publish,
    /// It was opened after the backup that the judge has been put back from.
    Lost(GameId),
    /// About the player given.
    Bulletin(GameNotice, usize),
    Personal(AccountNotice),
    Contest(Box<CompetitionNotice>),
    /// His salt or commitment is in, and more are still wanted.
    Accepted(TurnReport),
    Company(super::SocialNotice),
    /// For a spectator.
    Sight(Rc<super::PublicView>),
    Declined,
    /// The board, with whatever has just happened.
    Report(TurnReport),
    Talk(TurnReport),
    Refusal {
        slip: Box<Diagnostic>,
        done: Vec<String>,
        undone: Vec<String>,
    },
    Moves,
    /// His own stored orders.
    Stored,
    Preview(Vec<Preview>),
    Luck,
    Dispute {
        by: usize,
        walk: Rc<ThrowTrace>,
    },
    Record,
    Games(Vec<Summary>),
    /// One manual, or the list of them.
    Rules(Option<&'static RuleSet>),
    Help,
    /// The pages of some commands.
    HelpOn(Vec<&'static str>),
    /// For a mail with no order in it.
    NoOrder {
        suggestion: Option<String>,
    },
}

impl From<AccountNotice> for Topic {
    fn from(word: AccountNotice) -> Self {
        Self::Personal(word)
    }
}

impl Topic {
    pub(super) fn refusal(slip: Box<Diagnostic>) -> Self {
        Self::Refusal { slip, done: Vec::new(), undone: Vec::new() }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Invitation {
    Whole,
    /// For a stranger: without the terms that the challenger wrote, for they could say anything.
    Bare,
    /// Whole, to somebody who has had one already.
    Again,
}

/// News of a game that is no move in it.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GameNotice {
    Reminder,
    FlagFall,
    Leave,
    Back,
    PauseAsked,
    Paused,
    Resumed,
    TakebackAsked,
    SeatOffered,
    Replaced,
}

/// About a person, and no one game.
#[derive(Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum AccountNotice {
    ConfirmStop,
    Stopped,
    ConfirmStart,
    Started,
    Leave { until: Option<String>, left: u32 },
    Zone { zone: super::Zone, now: String },
    SeatOffered { id: GameId, rules: String, by: Address, opens: Option<String>, is_operators: bool },
    Replaced { id: GameId },
    ConfirmAddress { old: Address, new: Address, is_move: bool },
    AddressAsked { new: Address, is_move: bool },
    AddressSettled { old: Address, new: Address, is_move: bool },
}

/// Where the terms of a game came from, beyond its options.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    pub rematch_of: Option<GameId>,
    /// The same game with ordinary dice, which a player would not accept.
    #[serde(default)]
    pub in_place_of: Option<GameId>,
    /// The challenger's own headers, which the others must see before they accept.
    pub given: Vec<Header>,
}

#[derive(Clone, Default)]
pub struct TurnReport {
    pub steps: Rc<[Step]>,
    pub has_just_begun: bool,
    /// Whether the last salt has just come in.
    pub has_genesis: bool,
    /// Who wrote, and what he had passed on.
    pub speaker: usize,
    pub said: Vec<String>,
    /// For the writer alone: his commands as the judge read them, and his salt.
    pub understood: Vec<String>,
    pub salting: Option<Salting>,
    pub hint: Option<Hint>,
    /// In a free game, this reader's share of it.
    pub packet: Option<super::Packet>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Salting {
    pub source: SaltSource,
    /// What was hashed, unless that was the whole mail.
    pub text: Option<String>,
    pub salt: Digest,
}

/// One of a player's games, in a list of them.
#[derive(Serialize)]
pub struct Summary {
    id: GameId,
    rules: String,
    /// Each one's address, if the reader may know it.
    others: Vec<Option<Address>>,
    side: Option<String>,
    waiting: bool,
    begun: bool,
    declined: bool,
    outcome: Option<Outcome>,
}

impl Summary {
    pub(super) fn of(game: &Game, player: usize) -> Self {
        let ledger = &game.ledger;
        Self {
            id: game.id().clone(),
            rules: ledger.opening().rules.clone(),
            others: game
                .players()
                .filter(|other| *other != player)
                .map(|other| game.address_shown(other, player).cloned())
                .collect(),
            side: ledger.seat_of(player).map(|seat| ledger.state().side(seat).to_owned()),
            waiting: ledger.waits_for(player),
            begun: ledger.has_begun(),
            declined: ledger.is_finished() && !ledger.has_begun(),
            outcome: ledger.state().outcome().filter(|_| ledger.has_begun()),
        }
    }
}
