//! What the main loop is run for: a judge, or a player's second.

pub mod judge;
pub mod role;
pub mod second;
