//! The position as a picture.

use super::Battle;
use super::piece::Kind;
use super::squares::SIZE;
use crate::rules::grid::GridPicture;
use crate::rules::picture::{Counter, Picture, Shape};
use crate::rules::seat::Colour;

pub fn draw(game: &Battle, viewer: Colour) -> Picture {
    let board = GridPicture { files: SIZE, ranks: SIZE, viewer };
    let men = game.field.pieces(game.field.occupied()).map(|(square, piece)| {
        let shape = match piece.kind {
            Kind::General => Shape::Crown,
            Kind::Ammunition => Shape::Block,
            Kind::Gun => Shape::Hexagon,
            Kind::Shell => Shape::Wedge,
            Kind::Cavalry => Shape::Disc,
            Kind::Infantry => Shape::Shield,
        };
        let man = board.man(piece.side, shape, piece.kind.letter());
        (square, Counter { is_commander: piece.kind == Kind::General, ..man })
    });
    board.draw(&men.collect::<Vec<_>>(), &game.tracks)
}
