//! What must outlive the database. A copy of each memo is kept with the mailbox, and after a restore
//! those that the backup lacks are carried out again. The mail that caused one may be gone by then.

use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::notation::{Address, GameId};
use crate::record::PlayerId;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Memo {
    /// If the game is lost, these must be told.
    Invited {
        game: GameId,
        to: Vec<Address>,
    },
    /// By the operator or the clock, of which there is no mail to replay.
    Ended {
        game: GameId,
        record: String,
    },
    Private {
        game: GameId,
        player: PlayerId,
    },
    GalleryShut {
        game: GameId,
        player: PlayerId,
    },
    /// His `publish` no longer stands for later games.
    Unpublished {
        mark: Digest,
    },
    Forgotten {
        mark: Digest,
    },
}

impl Memo {
    pub fn forgotten(address: &Address) -> Self {
        Self::Forgotten { mark: Self::mark(address) }
    }

    pub fn unpublished(address: &Address) -> Self {
        Self::Unpublished { mark: Self::mark(address) }
    }

    /// Whether the database must let go of it once the mailbox has it.
    pub fn is_personal(&self) -> bool {
        matches!(self, Self::Invited { .. } | Self::Unpublished { .. } | Self::Forgotten { .. })
    }

    pub fn forgets(&self, address: &Address) -> bool {
        matches!(self, Self::Forgotten { mark } if *mark == Self::mark(address))
    }

    /// Stands for an address that the memo must not hold.
    pub(in crate::judge) fn mark(address: &Address) -> Digest {
        Digest::of_text(format_args!("memo {}", address.mailbox()))
    }
}
