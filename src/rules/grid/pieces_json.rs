//! The list of pieces in `adjudicate --json`.

use serde::{Serialize, Serializer};

use crate::notation::Square;

/// Each piece's square and letter, in square order. It is written as an object.
pub struct Pieces(pub Vec<(Square, char)>);

impl Serialize for Pieces {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}
