//! What a plan needs to know: the way to a square, and who is in danger.

use super::field::{Field, base, in_contact};
use crate::notation::Square;
use crate::reason::{Reason, reason};
use crate::rules::grid::first_step;
use crate::rules::seat::Colour;

/// He goes round every enemy, and challenges no King on the way.
pub fn next_square(field: &Field, side: Colour, from: Square, to: Square) -> Result<Square, Reason> {
    let soldier = field.soldier(from).filter(|soldier| soldier.side == side);
    let soldier = soldier.ok_or_else(|| reason!("stored.nobody_to_march", at = from))?;
    let is_quiet = |square: Square| field.holder(square).is_none() && !in_contact(side, square);
    let steps = |at| field.reach(soldier, at).filter(|next| *next == to || is_quiet(*next)).collect();
    first_step(from, to, steps).ok_or_else(|| reason!("stored.no_way", from, at = to))
}

/// By a blow, an arrow or a challenge.
pub fn threatened(field: &Field, side: Colour) -> Vec<String> {
    let reached = field.soldiers(!side).flat_map(|(from, enemy)| field.reach(enemy, from));
    let struck = reached.flat_map(|square| [square].into_iter().chain(in_contact(!side, square).then_some(base(side))));
    let shot = field.archers(!side).flat_map(|archer| field.targets(!side, archer)).map(|(square, _)| square);
    struck.chain(shot).filter(|square| field.holder(*square) == Some(side)).map(|square| square.to_string()).collect()
}
