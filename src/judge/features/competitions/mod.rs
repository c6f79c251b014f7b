//! Ratings, ladders and tournaments. `docs/ladder.md` has their rules.
//!
//! A result counts in the transaction that ends its game, whatever ended it.

pub mod archive_standings;
pub mod commands;
pub mod results;
pub mod tournaments;
pub mod write_notices;
