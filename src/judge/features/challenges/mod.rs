//! Opening a game: a `proposal` is made from a challenge or a rematch, `open` signs it, `limits` may refuse it,
//! and `invitations` tells its players.

pub mod invitations;
pub mod limits;
pub mod open;
pub mod proposal;
