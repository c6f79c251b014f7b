//! The judge's own player, as a record knows it.

use serde::{Deserialize, Serialize};

use super::{Acceptance, Camp, DiceMode, Opening, SaltSource};
use crate::dice::Digest;
use crate::notation::Level;
use crate::reason::{Reason, reason};

/// Its name, and the phrase of its salt.
const NAME: &str = "Galloper";

/// The place in a game that the judge itself has taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BotSeat {
    pub player: usize,
    pub level: Level,
}

impl BotSeat {
    /// Always the same: a salt that the judge could choose would let it choose the dice.
    pub fn acceptance() -> Acceptance {
        Acceptance { source: SaltSource::Phrase, salt: Digest::of(NAME), name: Some(NAME.to_owned()) }
    }

    /// It has a camp to itself, and no chain: the judge would hold that as well as its own.
    pub(super) fn check(self, opening: &Opening) -> Result<(), Reason> {
        let opponents = (0..opening.invited.len()).filter(|player| opening.invited[*player].camp == Camp::Opponent);
        match opening.dice {
            _ if !opponents.eq([self.player]) => Err(reason!("automaton.misplaced")),
            DiceMode::Sealed => Err(reason!("automaton.sealed")),
            DiceMode::Judge => Ok(()),
        }
    }
}

impl Opening {
    pub fn is_automaton(&self, player: usize) -> bool {
        self.automaton.is_some_and(|automaton| automaton.player == player)
    }
}
