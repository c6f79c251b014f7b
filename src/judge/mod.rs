//! Seats and commands: a mail's worth of commands in, entries and notices out.
//!
//! Pure. Stored games, the signing key and fresh entropy are all handed in.

mod absence;
mod automaton;
mod challenge;
mod clock;
mod company;
mod contest;
mod correspondent;
mod deadline;
mod decision;
mod delay;
mod desk;
mod dialect;
mod favours;
mod free;
mod furlough;
mod game;
mod hearing;
mod invitations;
mod leap;
mod memo;
mod notice;
mod operator;
mod passes;
mod personal;
mod porter;
mod publication;
mod seats;
mod sitting;
mod stored;
mod token;
mod zone;

pub use automaton::{BotMove, BotTask};
pub use company::{Mentions, OpenChallenge, PublicView, SocialNotice};
pub use contest::{CompetitionChanges, CompetitionNotice, Ladder, PlayerRatings, Rankings, Tournament, week_of};
pub use correspondent::Correspondent;
pub use deadline::{DAYS_OF_WARNING, Outages, PROMPTLY};
pub use decision::{ChangedGame, Effects, Postscript};
pub use delay::Delay;
pub use desk::{Context, Mail, Opener, Policy, Storage};
pub use dialect::dialect_for;
pub use free::{Packet, blot, take_privacy_lines, text_of};
pub use game::{Game, PrivateState};
pub use leap::ClockJump;
pub use memo::Memo;
pub use notice::{AccountNotice, GameNotice, Invitation, Notice, Salting, Summary, Topic, TurnReport};
pub use operator::OperatorRuling;
pub use stored::{Forces, Line, Note, Plan, Preview, StoredOrders, Upshot, Verdict, has_become_an_attack};
pub use token::{Pass, Token};
pub use zone::Zone;
