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

pub use automaton::{Problem, Solution};
pub use company::{Circular, Mentions, Posting, Sight};
pub use contest::{Card, Contests, Gazette, Honours, Ladder, Tournament, week_of};
pub use correspondent::Correspondent;
pub use deadline::{DAYS_OF_WARNING, Hindrances, PROMPTLY};
pub use decision::{Decision, Postscript, Touched};
pub use delay::Delay;
pub use desk::{Cabinet, Desk, Opener, Policy, Post};
pub use dialect::dialect_for;
pub use free::{Packet, blot, take_privacy_lines, text_of};
pub use game::{Dossier, Game};
pub use leap::Leap;
pub use memo::Memo;
pub use notice::{Bulletin, Invitation, Matter, News, Notice, Salting, Summary, Word};
pub use operator::Ruling;
pub use stored::{Book, Forces, Line, Note, Plan, Preview, Upshot, Verdict, has_become_an_attack};
pub use token::{Pass, Token};
pub use zone::Zone;
