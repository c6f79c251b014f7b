//! The public list of all that was done in a game with secrets: open actions whole, and secret ones as hashes.
//!
//! The true game is worked out from this and the secrets, so none can be changed, left out or moved.

use serde::{Deserialize, Serialize};

use super::throw_request::SavedAction;
use crate::dice::Digest;
use crate::rules::{Seat, SecretKind};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::record) struct SecretLog {
    /// Of the first round, for the secret chain is never renewed.
    pub genesis: Digest,
    pub actions: Vec<LoggedAction>,
    /// Whether the game is over, and every secret has been written out.
    pub is_opened: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::record) enum LoggedAction {
    Open { action: SavedAction, faces: Vec<u16> },
    Secret(SecretHash),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::record) struct SecretHash {
    pub seat: Seat,
    pub kind: SecretKind,
    pub hash: Digest,
}

impl SecretLog {
    pub fn unopened(&self) -> Vec<(Seat, Digest)> {
        if self.is_opened {
            return Vec::new();
        }
        let hashes = self.actions.iter().filter_map(|action| match action {
            LoggedAction::Secret(secret) => Some((secret.seat, secret.hash)),
            LoggedAction::Open { .. } => None,
        });
        hashes.collect()
    }
}
