//! Opening a game: a `proposal` is made from a challenge or a rematch, `create_game` signs it, `limits` may refuse it,
//! and `invitations` tells its players.

pub mod create_game;
pub mod invitations;
pub mod limits;
pub mod proposal;
