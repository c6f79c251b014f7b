//! What a plan needs to know: the way to a square, and who is in danger.

use super::field::{Field, Move};
use super::squares::Squares;
use crate::notation::Square;
use crate::reason::{Reason, reason};
use crate::rules::grid::{Direction, first_step};
use crate::rules::seat::Colour;

pub fn next_square(field: &Field, side: Colour, from: Square, to: Square) -> Result<Square, Reason> {
    let piece = field.piece(from).filter(|piece| piece.side == side);
    let piece = piece.ok_or_else(|| reason!("stored.nobody_to_march", at = from))?;
    let steps = |at| {
        let there = field.after(&Move { piece, from, direction: Direction::ALL[0], to: at, hits: Squares::NONE });
        there.marches(Squares::of(at)).map(|march| march.to).collect()
    };
    first_step(from, to, steps).ok_or_else(|| reason!("stored.no_way", from, at = to))
}

pub fn threatened(field: &Field, side: Colour) -> Vec<String> {
    let attacks = field.full_attacks(field.fighters(!side));
    attacks.flat_map(|attack| attack.hits.iter()).map(|square| square.to_string()).collect()
}
