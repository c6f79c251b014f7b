//! What the operator may do to a game: end it by a ruling, or bring it back after a restore from a backup.

pub mod end_game;
pub mod restore;
