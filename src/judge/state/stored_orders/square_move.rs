//! Reading a stored order as a move or an attack from one square to another.

use crate::notation::Square;
use crate::reason::reason;

/// From where, to where, and whether it is an attack.
pub fn parse_square_move(order: &str) -> Option<(Square, Square, bool)> {
    let (_, squares) = Square::pair(order, |_| reason!("notation.not_an_order")).ok()?;
    Some(squares)
}

/// Reading is lax, but a player who stored a quiet move did not ask for a fight.
pub fn has_become_an_attack(written: &str, spelt: &str) -> bool {
    let is_attack = |order| parse_square_move(order).map(|(.., is_attack)| is_attack);
    is_attack(written) == Some(false) && is_attack(spelt) == Some(true)
}
