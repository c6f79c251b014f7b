//! The data folder: the database, the signing keys, and backups of both.

pub mod backup;
pub mod compaction;
pub mod folder;
pub mod keys;
pub mod ownership;
