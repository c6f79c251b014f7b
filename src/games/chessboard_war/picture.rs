//! The position as a picture.

use super::piece_stats::Arm;
use super::position::ChessboardWar;
use super::regions::base;
use crate::rules::grid::GridPicture;
use crate::rules::picture::{Counter, Picture, Shape};
use crate::rules::seat::Colour;

pub fn draw(game: &ChessboardWar, viewer: Colour) -> Picture {
    let board = game.field.board();
    let picture = GridPicture { board, ranks_shown: game.ranks_shown(), viewer };
    let mut counters = Vec::new();
    for side in Colour::BOTH {
        for (square, soldier) in game.field.soldiers(side) {
            let troop = game.field.troop(soldier);
            let shape = match troop.arm() {
                // Bath's own kinds keep their shapes to themselves.
                Arm::Horse if !soldier.kind.is_usual() => Shape::Hexagon,
                _ if !soldier.kind.is_usual() => Shape::Block,
                Arm::Horse => Shape::Disc,
                Arm::Foot => Shape::Shield,
                Arm::Archer => Shape::Wedge,
            };
            let counter = picture.counter(side, shape, troop.letter);
            counters.push((square, Counter { is_commander: soldier.is_general, ..counter }));
        }
        if game.has_king(side) {
            let counter = picture.counter(side, Shape::Crown, 'K');
            counters.push((base(board, side), Counter { is_commander: true, ..counter }));
        }
    }
    picture.draw_with_terrain(&game.field.figures().terrain, &counters, &game.highlights)
}
