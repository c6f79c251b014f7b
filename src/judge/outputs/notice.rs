//! What the judge has to tell somebody, and to whom. `letters` puts it into words.

use std::rc::Rc;

use serde::Serialize;

use super::competition_notice::CompetitionNotice;
use super::game_summary::GameSummary;
use super::preview::Preview;
use super::social_notice::{PublicView, SocialNotice};
use super::turn_report::TurnReport;
use crate::judge::club_scenarios::ClubScenario;
use crate::judge::state::{GuessCode, Pass, Zone};
use crate::notation::{Address, Diagnostic, GameId};
use crate::reading::{Account, Wish};
use crate::reason::Reason;
use crate::record::{PlayerId, Step, ThrowTrace};
use crate::rules::{RuleSet, StarterFile};

#[expect(clippy::enum_variant_names, reason = "they read as an address does")]
pub enum Notice {
    /// To a player, at his seat's address and with his token. `game` indexes [`super::Effects::games`].
    ToPlayer { game: usize, player: PlayerId, topic: Topic },
    /// To the From address, with no token.
    ToSender(Topic),
    /// To an address, with its pass.
    ToPerson { to: Address, pass: Pass, topic: Topic },
    /// With no token and no pass, so that he may pass it on.
    ToReader { to: Address, topic: Topic },
}

impl Notice {
    pub fn topic(&self) -> &Topic {
        match self {
            Self::ToPlayer { topic, .. } | Self::ToSender(topic) | Self::ToPerson { topic, .. } => topic,
            Self::ToReader { topic, .. } => topic,
        }
    }
}

/// Notices to the players of one game, each with its reader.
pub type PlayerNotices = Vec<(PlayerId, Topic)>;

/// What a letter is about.
pub enum Topic {
    Invitation(Invitation),
    /// Another player is not getting his mail.
    Unreachable,
    /// In a free game, whose position does not show what he has missed: a letter to the reader has come back.
    Returned,
    /// The mail server would not take the files that he had for this reader.
    FilesLeftOut {
        reader: PlayerId,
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
    Game(GameNotice, PlayerId),
    Account(AccountNotice),
    Competition(Box<CompetitionNotice>),
    /// His salt or commitment is in, and more are still wanted.
    Accepted(TurnReport),
    Social(SocialNotice),
    /// For a spectator.
    Spectator(Rc<PublicView>),
    Declined,
    /// The board, with whatever has just happened.
    Report(TurnReport),
    Talk(TurnReport),
    Refusal {
        diagnostic: Box<Diagnostic>,
        done: Vec<String>,
        undone: Vec<String>,
    },
    /// A refusal of one line that was not understood, from a reader who has the position before him.
    Unread(Box<Diagnostic>),
    /// Nothing was done, for some lines are in doubt. With a code, `yes` will carry out the guess.
    Doubt {
        account: Account,
        code: Option<GuessCode>,
    },
    Moves,
    /// Every step of the game so far.
    History(Vec<Step>),
    /// His own stored orders.
    StoredOrders,
    Preview(Vec<Preview>),
    Luck,
    Dispute {
        by: PlayerId,
        trace: Rc<ThrowTrace>,
    },
    Record,
    Games(Vec<GameSummary>),
    /// One manual, or the list of them.
    Rules(Option<&'static RuleSet>),
    /// A file to start from.
    Scenario(Box<RequestedScenario>),
    /// The list of them.
    Scenarios,
    Help,
    /// The pages of some commands.
    HelpOn(Vec<&'static str>),
    /// For a mail with no order in it.
    NoOrder {
        suggestion: Option<String>,
        /// The game that it names, if it is no reply in one.
        wish: Option<Wish>,
    },
}

pub enum RequestedScenario {
    BuiltIn(StarterFile),
    Club(ClubScenario),
}

impl Topic {
    pub(in crate::judge) fn refusal(reason: Reason) -> Self {
        Self::Refusal { diagnostic: Diagnostic::general(reason), done: Vec::new(), undone: Vec::new() }
    }
}

impl From<AccountNotice> for Topic {
    fn from(notice: AccountNotice) -> Self {
        Self::Account(notice)
    }
}

impl From<SocialNotice> for Topic {
    fn from(notice: SocialNotice) -> Self {
        Self::Social(notice)
    }
}

impl From<CompetitionNotice> for Topic {
    fn from(notice: CompetitionNotice) -> Self {
        Self::Competition(Box::new(notice))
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
    CorrectionAsked,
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
    Zone { zone: Zone, now: String },
    SeatOffered { id: GameId, rules: String, by: Address, opens: Option<String>, is_operators: bool },
    Replaced { id: GameId },
    ConfirmAddress { old: Address, new: Address, is_move: bool },
    AddressAsked { new: Address, is_move: bool },
    AddressSettled { old: Address, new: Address, is_move: bool },
}
