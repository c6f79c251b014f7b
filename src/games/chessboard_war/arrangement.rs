//! Setting out an army on whatever ground it has, by where each arm would like to stand.

use super::army_size::Strength;
use super::piece_stats::{Arm, Figures, Kind};
use super::regions::{base, deployment_ground};
use crate::notation::Square;
use crate::rules::seat::Colour;

/// Where a square lies, as the army's own commander sees it. Each is a number of squares.
#[derive(Clone, Copy)]
pub struct Post {
    pub from_left: i32,
    pub from_right: i32,
    pub from_front: i32,
    pub from_kings_file: i32,
    pub from_king: i32,
}

/// The squares of one side's ground that are still free, and the men who have been put on the others.
pub struct Arrangement {
    free: Vec<(Square, Post)>,
    pub soldiers: Vec<(Kind, Square)>,
}

impl Arrangement {
    pub fn new(figures: &Figures, side: Colour) -> Self {
        let board = figures.board;
        let king = base(board, side);
        let mut ground: Vec<_> = deployment_ground(figures, side).collect();
        // So that ties fall alike for both colours.
        ground.sort_unstable_by_key(|square| board.as_seen_by(side, *square));
        let post = |square: Square| {
            let seen = board.as_seen_by(side, square);
            Post {
                from_left: (seen.file - 1).into(),
                from_right: (board.files - seen.file).into(),
                from_front: (figures.deployment_depth - seen.rank).into(),
                from_kings_file: square.file.abs_diff(king.file).into(),
                from_king: square.distance(king).into(),
            }
        };
        Self { free: ground.into_iter().map(|square| (square, post(square))).collect(), soldiers: Vec::new() }
    }

    /// Puts so many men on the free squares that they dislike least.
    pub fn put(&mut self, kind: Kind, men: u16, mut dislike: impl FnMut(Post) -> i32) {
        self.free.sort_by_cached_key(|(_, post)| dislike(*post));
        let taken = self.free.drain(..self.free.len().min(men.into()));
        self.soldiers.extend(taken.map(|(square, _)| (kind, square)));
    }
}

/// The army's kinds with their numbers, in the order in which they choose their ground.
pub fn in_order_of_choice(figures: &Figures, army: Strength) -> Vec<(Kind, Arm, u16)> {
    let mut kinds: Vec<_> = figures.kinds().map(|kind| (kind, figures[kind].arm(), army[kind])).collect();
    // Foot who can stand against a charge belong in front of those who cannot.
    kinds.sort_by_key(|(kind, arm, _)| (*arm, !figures[*kind].withstands_charge));
    kinds
}
