//! Seats and commands: a mail's worth of commands in, entries and notices out.
//!
//! Pure. Stored games, the signing key and fresh entropy are all handed in.

mod challenge;
mod desk;
mod game;
mod notice;
mod orders_file;
mod preamble;
mod sitting;
mod token;

pub use desk::{Cabinet, Decision, Desk, Post};
pub use game::{Dossier, Game};
pub use notice::{Matter, News, Notice, Salting, Summary};
pub use orders_file::{Chronicle, adjudicate};
pub use token::Token;
