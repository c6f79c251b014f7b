//! One game in a folder, for players who write to a referee and not to a mailbox.
//!
//! The judge decides as it does by mail. Each player is given an address that is nobody's, and what he wrote is read as
//! a mail with his present reply code.

mod challenge;
mod folder;
mod messages;
mod relay;
mod saved_game;
#[cfg(test)]
mod tests;

pub use self::challenge::Lineup;
pub use self::folder::Folder;
pub use self::relay::{Attached, Relayed, open, relay};
pub use self::saved_game::SavedGame;
use crate::notation::Diagnostic;
use crate::reason::Reason;

#[derive(Debug)]
pub enum Error {
    Io(std::io::Error),
    /// The referee's own slip, or a folder that cannot be used.
    Unusable(Reason),
    /// The judge would not open the game.
    Refused(Box<Diagnostic>),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}
