//! The table of figures that a game is played by: each piece's value and march (rule 6), and the array.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::piece::Kind;
use super::square_set::BOARD;
use crate::rules::grid::Directions;

/// The most ranks that an army may begin on.
pub const DEEPEST_ARRAY: u8 = 3;

pub type Rank = [Option<Kind>; BOARD.files as usize];

/// Small enough to be copied with every position that the bot looks at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// In the order of [`Kind::ALL`].
    pieces: [PieceFigures; Kind::ALL.len()],
    /// How an army begins: rear rank first, each from its owner's left.
    pub array: [Rank; DEEPEST_ARRAY as usize],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PieceFigures {
    pub fighting_value: u8,
    /// The most squares that it may march.
    pub march: u8,
    pub lines_of_march: Directions,
    pub lines_of_fire: Directions,
    /// For reports and the bot, in hundredths of a usual infantry piece. The Ammunition's stands for the pieces that
    /// it keeps in action.
    pub worth: u16,
}

impl PieceFigures {
    /// Rule 9.
    pub fn range(self) -> u8 {
        self.fighting_value.saturating_sub(self.march)
    }

    /// A rough measure of what it can do, by which its worth follows the house rules.
    pub fn power(self) -> u32 {
        let squares = |length: u8, lines: Directions| u32::from(length) * lines.iter().count() as u32;
        8 + squares(self.march, self.lines_of_march) + 3 * squares(self.range(), self.lines_of_fire)
    }
}

impl Figures {
    /// What the file of usual figures is laid over.
    pub fn worths_alone() -> Self {
        let piece = |kind| PieceFigures {
            fighting_value: 0,
            march: 0,
            lines_of_march: Directions::NONE,
            lines_of_fire: Directions::NONE,
            worth: match kind {
                Kind::General => 0,
                Kind::Ammunition => 700,
                Kind::Gun => 160,
                Kind::Shell => 200,
                Kind::Cavalry => 130,
                Kind::Infantry => 100,
            },
        };
        Self { pieces: Kind::ALL.map(piece), array: Default::default() }
    }

    /// For the templates.
    pub fn facts_of(&self, kind: Kind) -> Value {
        let name = |lines| match lines {
            Directions::STRAIGHT => Some("straight"),
            Directions::DIAGONAL => Some("diagonal"),
            Directions::ALL => Some("any"),
            _ => None,
        };
        let piece = self[kind];
        json!({
            "kind": kind,
            "letter": kind.letter(),
            "march": piece.march,
            "marches": name(piece.lines_of_march),
            "range": piece.range(),
            "attacks": name(piece.lines_of_fire),
        })
    }

    pub fn longest_range(&self) -> u8 {
        self.pieces.iter().map(|piece| piece.range()).max().unwrap_or(0)
    }
}

impl Index<Kind> for Figures {
    type Output = PieceFigures;

    fn index(&self, kind: Kind) -> &PieceFigures {
        &self.pieces[kind.index()]
    }
}

impl IndexMut<Kind> for Figures {
    fn index_mut(&mut self, kind: Kind) -> &mut PieceFigures {
        &mut self.pieces[kind.index()]
    }
}
