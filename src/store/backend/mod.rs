//! How keys, values and files reach the disk. Nothing here knows what they mean, but for the index of addresses.

pub mod address_index;
pub mod compression;
pub mod database;
pub mod fsync_and_space;
pub mod sled_tree;
pub mod spool;
pub mod transaction;
