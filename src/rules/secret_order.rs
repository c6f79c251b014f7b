//! What the public is told of an order that stays secret until the game ends.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SecretKind {
    /// This player's orders are in.
    Orders,
    /// Something else was done.
    Note,
}
