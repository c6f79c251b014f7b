//! The library's one error type.

use crate::notation::{Diagnostic, InputError};
use crate::reason::Reason;
use crate::{record, report};

/// Why something could not be done. It displays as the judge would put it to a player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no such rule set, or it does not take those options.
    #[error("{0}")]
    Setup(String),
    /// The game has no seat of that name.
    #[error("this game has no seat {name:?}; its seats are {}", seats.join(", "))]
    UnknownSeat {
        /// As it was given.
        name: String,
        /// Those that the game has.
        seats: Vec<String>,
    },
    /// An umpired game or a dice table has no board, and no list of legal orders.
    #[error("{0}")]
    NoBoard(String),
    /// The order cannot be read, or is against the rules. The game is as it was.
    #[error("{message}")]
    Refused {
        /// Why.
        message: String,
        /// The legal orders most like it.
        nearest: Vec<String>,
    },
    /// An orders file cannot be played to its end.
    #[error("line {line}: {message}")]
    File {
        /// Of the first thing that is wrong, from 1.
        line: usize,
        /// In characters, from 1.
        column: usize,
        /// What is wrong there.
        message: String,
        /// If it is an order, the legal ones most like it.
        nearest: Vec<String>,
    },
    /// A record fails its audit.
    #[error("line {line}: {message}")]
    Record {
        /// Of the first entry that is wrong, from 1.
        line: usize,
        /// Whose doing it is.
        blame: Blame,
        /// What is wrong there.
        message: String,
    },
    /// A hash, a link or a key is not 64 hexadecimal digits.
    #[error("{0:?} is not 64 hexadecimal digits")]
    NotAHash(String),
    /// A throw's links are not the ones that its chains were bound to give.
    #[error("the links of throw {0} do not hash to the links before them")]
    FalseLink(u32),
    /// A throw has no dice, or one that the judge never throws.
    #[error("throw {0} must have at least one die, each with 2 to 256 sides")]
    NotAThrow(u32),
    /// A throw's faces are not the ones that its links give.
    #[error("the links of throw {number} give the faces {expected:?}")]
    FalseFaces {
        /// The throw's.
        number: u32,
        /// The true faces.
        expected: Vec<u16>,
    },
}

/// Whose doing it is that a record fails its audit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blame {
    /// It is no record, another judge's, or one for a newer galloper.
    Nobody,
    /// The judge's key has signed the bad line.
    Judge,
    /// No good signature covers the bad line, so this copy was damaged or edited.
    Copy,
}

impl Error {
    pub(super) fn setup(reason: Reason) -> Self {
        Self::Setup(report::reason(&reason))
    }

    pub(super) fn no_board(reason: Reason) -> Self {
        Self::NoBoard(report::reason(&reason))
    }

    pub(super) fn refused(error: InputError) -> Self {
        Self::Refused { message: report::reason(&error.reason), nearest: error.nearest }
    }

    pub(super) fn in_file(error: &Diagnostic) -> Self {
        Self::File {
            line: error.line,
            column: error.column,
            message: report::message(error),
            nearest: error.nearest.clone(),
        }
    }

    pub(super) fn in_record(error: &Diagnostic, blame: record::Blame) -> Self {
        let blame = match blame {
            record::Blame::Nobody => Blame::Nobody,
            record::Blame::Judge | record::Blame::Disputed => Blame::Judge,
            record::Blame::Copy | record::Blame::Supplier => Blame::Copy,
        };
        Self::Record { line: error.line, blame, message: report::message(error) }
    }
}
