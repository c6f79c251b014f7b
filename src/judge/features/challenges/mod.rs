//! Opening a game: `terms` are read from a challenge, a `proposal` is made from those or for a rematch, `create_game` signs it,
//! `limits` may refuse it, and `invitations` tells its players.

pub mod create_game;
pub mod invitations;
pub mod limits;
pub mod proposal;
pub mod terms;
