//! Games against the bot, the judge's own player.
//!
//! It thinks between transactions. Meanwhile the report of the player's own move is deferred, so that one mail
//! tells of the move, the reply and any hint.

pub mod acceptance;
pub mod deferred_reports;
pub mod thread_task;
