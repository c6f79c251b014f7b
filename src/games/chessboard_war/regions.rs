//! The parts of the board: each King's base, the guard round it, and the wings.

use serde::Serialize;

use super::piece_stats::Figures;
use crate::notation::Square;
use crate::rules::grid::Board;
use crate::rules::seat::Colour;

/// How far from his base a King's guard reaches: three squares on Bath's board, and fewer on a small one.
fn guard_radius(board: Board) -> u8 {
    (board.files.min(board.ranks) / 6).min(3)
}

/// Where a side's King stands: on his baseline, and right of the middle where there is no middle file.
pub fn base(board: Board, side: Colour) -> Square {
    board.as_seen_by(side, Square::new(board.files / 2 + 1, 1))
}

/// The squares on which a side may deploy a soldier, in square order.
pub fn deployment_ground(figures: &Figures, side: Colour) -> impl Iterator<Item = Square> {
    let board = figures.board;
    let is_in_zone = move |square: &Square| board.as_seen_by(side, *square).rank <= figures.deployment_depth;
    board.squares().filter(is_in_zone).filter(move |at| *at != base(board, side) && !figures.is_impassable(*at))
}

/// Whether a soldier of `side` on this square is next to the enemy King, or on his base.
pub fn touches_enemy_king(board: Board, side: Colour, square: Square) -> bool {
    square.distance(base(board, !side)) <= 1
}

/// A part of the board, as the side that acts there would name it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Region {
    Left,
    Centre,
    Right,
    OwnGuard,
    EnemyGuard,
}

impl Region {
    pub fn of(board: Board, side: Colour, square: Square) -> Self {
        if square.distance(base(board, !side)) <= guard_radius(board) {
            Self::EnemyGuard
        } else if square.distance(base(board, side)) <= guard_radius(board) {
            Self::OwnGuard
        } else {
            Self::wing(board, side, square)
        }
    }

    /// Left, centre or right, even within a guard.
    pub fn wing(board: Board, side: Colour, square: Square) -> Self {
        match (board.as_seen_by(side, square).file - 1) * 3 / board.files {
            0 => Self::Left,
            1 => Self::Centre,
            _ => Self::Right,
        }
    }
}
