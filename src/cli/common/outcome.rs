//! How a command ends: its exit code, or why it has failed.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::daemon;

/// From the best to the worst. With several files, the worst decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success,
    NotProved,
    Refused,
    Unusable,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Success => 0,
            Exit::Refused => 1,
            Exit::Unusable => 2,
            Exit::NotProved => 3,
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Daemon(#[from] daemon::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
}

pub type Outcome = Result<Exit, Failure>;

/// Unlike `eprintln!`, does not panic if nobody is listening.
pub fn complain(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
