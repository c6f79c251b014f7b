//! Finding an opponent, watching a game, talking to a partner, and agreeing to be published.

pub mod commands;
pub mod publication;
pub mod seeks;
pub mod spectators;
pub mod team_whisper;
