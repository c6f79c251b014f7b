//! Seats and commands: a mail's worth of commands in, entries and notices out.
//!
//! Pure. Stored games, the signing key and fresh entropy are all handed in.

mod challenge;
mod deadline;
mod decision;
mod desk;
mod dialect;
mod game;
mod notice;
mod odds;
mod orders_file;
mod preamble;
mod scenario;
mod sitting;
mod token;

pub use deadline::DAYS_OF_WARNING;
pub use decision::{Decision, Touched};
pub use desk::{Cabinet, Desk, Post};
pub use dialect::dialect_for;
pub use game::{Dossier, Game};
pub use notice::{Matter, News, Notice, Salting, Summary};
pub use odds::{Prospect, Tally};
pub use orders_file::{Chronicle, Outside, adjudicate};
pub use token::Token;
