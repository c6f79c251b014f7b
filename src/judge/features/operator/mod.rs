//! What the operator may do to a game: end it by a ruling, or bring it back after a restore from a backup.

pub mod restore;
pub mod rulings;
