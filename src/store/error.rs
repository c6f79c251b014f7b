//! What can go wrong with the database.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("another galloper is using the database in {0}; stop it first")]
    Locked(PathBuf),
    #[error("the database is in format {found}, and this galloper reads format {current}; it needs a newer galloper")]
    Format { found: String, current: &'static str },
    #[error("the database cannot be used ({0}); check the disk, and the permissions of the data folder")]
    Disk(sled::Error),
    #[error(
        "the disk is full, or nearly ({0}); nothing is lost, and waiting mail will be judged once you make room and start again"
    )]
    Full(io::Error),
    #[error("{0} is damaged in the database; put a backup in place with `galloper restore`")]
    Damaged(String),
    /// As a whole, so that nothing can be done with it.
    #[error("the database is damaged ({0}); put a backup in place with `galloper restore`")]
    Corrupt(String),
}

impl From<sled::Error> for StoreError {
    fn from(error: sled::Error) -> Self {
        match error {
            sled::Error::Io(cause) if matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
                Self::Full(cause.kind().into())
            }
            sled::Error::Io(cause) if matches!(cause.kind(), ErrorKind::UnexpectedEof | ErrorKind::InvalidData) => {
                Self::Corrupt(cause.to_string())
            }
            error @ sled::Error::Io(_) => Self::Disk(error),
            sled::Error::Corruption { .. } => Self::Corrupt("a checksum is wrong".to_owned()),
            error => Self::Corrupt(error.to_string()),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        sled::Error::Io(error).into()
    }
}

pub type Result<T> = std::result::Result<T, StoreError>;
