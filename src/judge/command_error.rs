//! Why a command was not carried out: it was refused, or storage failed.

use super::inputs::Storage;
use crate::reason::Reason;

pub enum CommandError<E> {
    /// The writer is told why, and the rest of the effects stand.
    Refused(Reason),
    Storage(E),
}

pub type CommandResult<S, T = ()> = Result<T, CommandError<<S as Storage>::Error>>;

impl<E> From<E> for CommandError<E> {
    fn from(error: E) -> Self {
        Self::Storage(error)
    }
}

/// Gives the refusal, if there is one, and passes a failure of storage on.
pub fn refusal_of<E>(result: Result<(), CommandError<E>>) -> Result<Option<Reason>, E> {
    match result {
        Ok(()) => Ok(None),
        Err(CommandError::Refused(reason)) => Ok(Some(reason)),
        Err(CommandError::Storage(error)) => Err(error),
    }
}
