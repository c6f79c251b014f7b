//! The position as a picture.

use super::piece::Kind;
use super::position::Battle;
use super::square_set::BOARD;
use crate::rules::grid::GridPicture;
use crate::rules::picture::{Counter, Picture, Shape};
use crate::rules::seat::Colour;

pub fn draw(game: &Battle, viewer: Colour) -> Picture {
    let picture = GridPicture { board: BOARD, ranks_shown: BOARD.ranks, viewer };
    let counters = game.field.pieces(game.field.occupied()).map(|(square, piece)| {
        let shape = match piece.kind {
            Kind::General => Shape::Crown,
            Kind::Ammunition => Shape::Block,
            Kind::Gun => Shape::Hexagon,
            Kind::Shell => Shape::Wedge,
            Kind::Cavalry => Shape::Disc,
            Kind::Infantry => Shape::Shield,
        };
        let counter = picture.counter(piece.side, shape, piece.kind.letter());
        (square, Counter { is_commander: piece.kind == Kind::General, ..counter })
    });
    picture.draw(&counters.collect::<Vec<_>>(), &game.highlights)
}
