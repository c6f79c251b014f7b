//! Ratings, ladders and tournaments. `docs/ladder.md` has their rules.
//!
//! A result counts in the transaction that ends its game, whatever ended it.

pub mod archive_standings;
pub mod commands;
pub mod queued_notices;
pub mod results;
pub mod tournaments;
