//! Finding the shortest path between two squares.

use std::collections::{BTreeSet, VecDeque};

use crate::notation::Square;

/// The first step of a shortest path, and of those the straightest. `steps` lists the moves from a square.
pub fn first_step(from: Square, to: Square, steps: impl Fn(Square) -> Vec<Square>) -> Option<Square> {
    let mut seen = BTreeSet::from([from]);
    // Each square to visit, with the first step of the path that led to it.
    let mut frontier = VecDeque::from([(from, None)]);
    while let Some((at, first)) = frontier.pop_front() {
        if at == to {
            return first;
        }
        let mut onward = steps(at);
        onward.sort_by_key(|next| distance_squared(*next, to));
        for next in onward {
            if seen.insert(next) {
                frontier.push_back((next, first.or(Some(next))));
            }
        }
    }
    None
}

fn distance_squared(one: Square, other: Square) -> u32 {
    u32::from(one.file.abs_diff(other.file)).pow(2) + u32::from(one.rank.abs_diff(other.rank)).pow(2)
}
