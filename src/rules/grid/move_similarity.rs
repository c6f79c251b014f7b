//! How alike two moves are, so that the nearest legal ones can be offered for one that was refused.

use crate::notation::Square;

/// Each move is a start and an end. The start weighs more, since a player is likelier to have the right
/// piece than the right destination.
pub fn move_difference(one: (Square, Square), other: (Square, Square)) -> u32 {
    let apart = |a: Square, b: Square| u32::from(a.file.abs_diff(b.file)) + u32::from(a.rank.abs_diff(b.rank));
    3 * apart(one.0, other.0) + apart(one.1, other.1)
}
