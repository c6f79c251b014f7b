//! The squares on which something happened in the last turn, for diagrams and pictures to show.

use serde::{Deserialize, Serialize};

use crate::notation::Square;
use crate::rules::view::Cell;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Highlights(Vec<(Square, Highlight)>);

/// What the piece on a square did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Highlight {
    Left,
    Arrived,
    Fell,
    /// Shot or struck at another square, and did not move there.
    Aimed(Square),
}

impl Highlights {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, square: Square, highlight: Highlight) {
        self.0.push((square, highlight));
    }

    /// In the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = (Square, Highlight)> {
        self.0.iter().copied()
    }

    /// The diagram's cell for a square, given the letter of whoever stands there.
    pub fn cell(&self, square: Square, letter: Option<char>) -> Cell {
        let has = |highlight| self.0.contains(&(square, highlight));
        match letter {
            Some(glyph) => Cell { glyph, badge: None, moved: has(Highlight::Arrived) },
            None if has(Highlight::Fell) => Cell::plain('x'),
            None if has(Highlight::Left) => Cell::plain('*'),
            None => Cell::plain('.'),
        }
    }
}
