//! The position as a picture.

use super::field::{DEPLOYMENT_DEPTH, Kind, SIZE, base};
use super::{ChessboardWar, Stage};
use crate::rules::grid::GridPicture;
use crate::rules::picture::{Counter, Picture, Shape};
use crate::rules::seat::Colour;

pub fn draw(game: &ChessboardWar, viewer: Colour) -> Picture {
    let ranks = if matches!(game.stage, Stage::Deploying { .. }) { DEPLOYMENT_DEPTH } else { SIZE };
    let board = GridPicture { files: SIZE, ranks, viewer };
    let mut men = Vec::new();
    for side in Colour::BOTH {
        for (square, soldier) in game.field.soldiers(side) {
            let shape = match soldier.kind {
                Kind::Horse => Shape::Disc,
                Kind::Foot => Shape::Shield,
                Kind::Archer => Shape::Wedge,
            };
            let man = board.man(side, shape, soldier.kind.letter());
            men.push((square, Counter { is_commander: soldier.general, ..man }));
        }
        if game.stage != (Stage::KingSlain { by: !side }) {
            men.push((base(side), Counter { is_commander: true, ..board.man(side, Shape::Crown, 'K') }));
        }
    }
    board.draw(&men, &game.tracks)
}
