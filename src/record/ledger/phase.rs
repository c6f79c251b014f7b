//! What a game is waiting for.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Inviting,
    Declined,
    Playing,
    /// The players' links.
    Requesting,
    /// The judge's next commitment, which it makes at once.
    Spent,
    /// The players' next salts.
    Renewing,
    Over,
}
