//! Why the daemon, or an operator's command, has failed.

use crate::mail::MailError;
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Mail(#[from] MailError),
    #[error(transparent)]
    Store(#[from] StoreError),
    /// Begins with the file, line and column.
    #[error("{0}")]
    Config(String),
    /// Something for the operator to mend; the text says what.
    #[error("{0}")]
    Operator(String),
    /// The operator has asked for something that the judge will not do.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Output(std::io::Error),
}
