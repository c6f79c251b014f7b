//! The pieces, and the table of their values (rule 6).

use serde::Serialize;

use crate::rules::grid::Direction;
use crate::rules::seat::Colour;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    General,
    Ammunition,
    Gun,
    Shell,
    Cavalry,
    Infantry,
}

impl Kind {
    pub const ALL: [Self; 6] = [Self::General, Self::Ammunition, Self::Gun, Self::Shell, Self::Cavalry, Self::Infantry];
    /// The gun's.
    pub const LONGEST_RANGE: u8 = 4;

    /// The most squares that it may march.
    pub fn march(self) -> u8 {
        match self {
            Self::General | Self::Ammunition | Self::Gun => 1,
            Self::Shell => 2,
            Self::Infantry => 3,
            Self::Cavalry => 4,
        }
    }

    /// Rule 9: a fighting value of five, less the march.
    pub fn range(self) -> u8 {
        if self.is_passive() { 0 } else { 5 - self.march() }
    }

    pub fn lines_of_march(self) -> &'static [Direction] {
        match self {
            Self::General | Self::Ammunition => &Direction::ALL,
            Self::Gun | Self::Shell => &Direction::DIAGONAL,
            Self::Cavalry | Self::Infantry => &Direction::STRAIGHT,
        }
    }

    pub fn lines_of_fire(self) -> &'static [Direction] {
        match self {
            Self::General | Self::Ammunition => &[],
            Self::Gun | Self::Shell => &Direction::STRAIGHT,
            Self::Cavalry | Self::Infantry => &Direction::DIAGONAL,
        }
    }

    /// In hundredths of an infantry piece. The Ammunition's stands for the pieces that it keeps in action.
    pub fn worth(self) -> u32 {
        [0, 700, 160, 200, 130, 100][self as usize]
    }

    pub fn is_passive(self) -> bool {
        matches!(self, Self::General | Self::Ammunition)
    }

    pub fn letter(self) -> char {
        match self {
            Self::General => 'K',
            Self::Ammunition => 'A',
            Self::Gun => 'G',
            Self::Shell => 'S',
            Self::Cavalry => 'C',
            Self::Infantry => 'I',
        }
    }

    pub fn plural(self) -> &'static str {
        match self {
            Self::General => "generals",
            Self::Ammunition => "ammunition",
            Self::Gun => "guns",
            Self::Shell => "shells",
            Self::Cavalry => "cavalry",
            Self::Infantry => "infantry",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Piece {
    pub side: Colour,
    pub kind: Kind,
}

impl Piece {
    pub fn letter(self) -> char {
        self.side.letter(self.kind.letter())
    }
}
