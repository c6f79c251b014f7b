//! The shape of a board: which squares it has, and how they lie to one another.

use serde::{Deserialize, Serialize};

use super::direction::Direction;
use crate::notation::Square;
use crate::rules::seat::Colour;
use crate::rules::view::{Cell, Diagram};

/// A board, with nothing on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    /// There are letters for 26.
    pub files: u8,
    pub ranks: u8,
}

impl Board {
    pub fn contains(self, square: Square) -> bool {
        (1..=self.files).contains(&square.file) && (1..=self.ranks).contains(&square.rank)
    }

    /// In square order: by file, then rank.
    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        (0..self.area()).map(move |index| self.square_at(index))
    }

    pub fn area(self) -> usize {
        usize::from(self.files) * usize::from(self.ranks)
    }

    /// The square that is furthest from a1.
    pub fn far_corner(self) -> Square {
        Square::new(self.files, self.ranks)
    }

    /// The square's place among [`Board::squares`].
    pub fn index_of(self, square: Square) -> Option<usize> {
        if !self.contains(square) {
            return None;
        }
        Some(usize::from(square.file - 1) * usize::from(self.ranks) + usize::from(square.rank - 1))
    }

    /// The inverse of [`Board::index_of`].
    pub fn square_at(self, index: usize) -> Square {
        let ranks = usize::from(self.ranks);
        Square::new((index / ranks) as u8 + 1, (index % ranks) as u8 + 1)
    }

    /// Between a side's own view of a square on the board and White's.
    pub fn as_seen_by(self, side: Colour, square: Square) -> Square {
        match side {
            Colour::White => square,
            Colour::Black => Square::new(self.files + 1 - square.file, self.ranks + 1 - square.rank),
        }
    }

    /// The square so many steps away, if it is on the board.
    pub fn step(self, from: Square, direction: Direction, steps: u8) -> Option<Square> {
        let (files, ranks) = direction.offset();
        let file = u8::try_from(i16::from(from.file) + files * i16::from(steps)).ok()?;
        let rank = u8::try_from(i16::from(from.rank) + ranks * i16::from(steps)).ok()?;
        let to = Square::new(file, rank);
        self.contains(to).then_some(to)
    }

    /// The squares of the board within a distance of `centre`, itself included, in square order.
    pub fn around(self, centre: Square, distance: u8) -> impl Iterator<Item = Square> {
        let span = move |line: u8, last| line.saturating_sub(distance).max(1)..=line.saturating_add(distance).min(last);
        span(centre.file, self.files)
            .flat_map(move |file| span(centre.rank, self.ranks).map(move |rank| Square::new(file, rank)))
    }

    /// With the viewer's own baseline at the bottom.
    pub fn diagram(self, viewer: Colour, cell: impl Fn(Square) -> Cell) -> Diagram {
        let mut files: Vec<u8> = (1..=self.files).collect();
        let mut ranks: Vec<u8> = (1..=self.ranks).collect();
        if viewer == Colour::Black {
            files.reverse();
            ranks.reverse();
        }
        let row = |rank: u8| (rank.to_string(), files.iter().map(|file| cell(Square::new(*file, rank))).collect());
        Diagram {
            columns: files.iter().map(|file| Square::new(*file, 1).file_letter().to_string()).collect(),
            rows: ranks.iter().rev().copied().map(row).collect(),
        }
    }
}
