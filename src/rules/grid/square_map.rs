//! A map from the squares of a board to values.

use serde::{Deserialize, Serialize};

use super::board::Board;
use crate::notation::Square;

/// At most one value for each square. A square off the board never has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SquareMap<T> {
    board: Board,
    values: Vec<Option<T>>,
}

impl<T: Copy> SquareMap<T> {
    pub fn new(board: Board) -> Self {
        Self { board, values: vec![None; board.area()] }
    }

    pub fn get(&self, square: Square) -> Option<T> {
        self.values[self.board.index_of(square)?]
    }

    pub fn insert(&mut self, square: Square, value: T) {
        if let Some(index) = self.board.index_of(square) {
            self.values[index] = Some(value);
        }
    }

    pub fn remove(&mut self, square: Square) -> Option<T> {
        self.values[self.board.index_of(square)?].take()
    }

    /// In square order: by file, then rank.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Square, T)> {
        let values = self.values.iter().enumerate();
        values.filter_map(|(index, value)| value.map(|value| (self.board.square_at(index), value)))
    }
}
