//! The table of figures that a game is played by: each piece's value and march (rule 6), and the array.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::piece::Kind;
use super::square_set::BOARD;
use crate::rules::grid::Directions;

/// Small enough to be copied with every position that the bot looks at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// In the order of [`Kind::ALL`].
    pieces: [PieceFigures; Kind::ALL.len()],
    /// How an army begins: rear rank first, each from its owner's left.
    pub array: [[Option<Kind>; BOARD.size as usize]; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PieceFigures {
    pub fighting_value: u8,
    /// The most squares that it may march.
    pub march: u8,
    pub lines_of_march: Directions,
    pub lines_of_fire: Directions,
    /// For reports and the bot, in hundredths of an infantry piece. The Ammunition's stands for the pieces that
    /// it keeps in action.
    pub worth: u16,
}

impl PieceFigures {
    /// Rule 9.
    pub fn range(self) -> u8 {
        self.fighting_value.saturating_sub(self.march)
    }
}

impl Figures {
    pub const STANDARD: Self = {
        use Kind::{Ammunition, Cavalry, General, Gun, Infantry, Shell};

        const fn row(value: u8, march: u8, marches: Directions, fires: Directions, worth: u16) -> PieceFigures {
            PieceFigures { fighting_value: value, march, lines_of_march: marches, lines_of_fire: fires, worth }
        }

        let general = row(0, 1, Directions::ALL, Directions::NONE, 0);
        let ammunition = row(0, 1, Directions::ALL, Directions::NONE, 700);
        let gun = row(5, 1, Directions::DIAGONAL, Directions::STRAIGHT, 160);
        let shell = row(5, 2, Directions::DIAGONAL, Directions::STRAIGHT, 200);
        let cavalry = row(5, 4, Directions::STRAIGHT, Directions::DIAGONAL, 130);
        let infantry = row(5, 3, Directions::STRAIGHT, Directions::DIAGONAL, 100);
        let rear = [
            Some(Gun),
            Some(Shell),
            Some(Cavalry),
            Some(General),
            Some(Ammunition),
            Some(Cavalry),
            Some(Shell),
            Some(Gun),
        ];
        Self { pieces: [general, ammunition, gun, shell, cavalry, infantry], array: [rear, [Some(Infantry); 8]] }
    };

    pub fn is_standard(&self) -> bool {
        *self == Self::STANDARD
    }
}

impl Default for Figures {
    fn default() -> Self {
        Self::STANDARD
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
