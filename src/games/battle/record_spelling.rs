//! Orders as records spell them: the writer and the strict parser. Old records depend on both, so neither changes.

use std::fmt;

use super::order::{Legal, Order};
use super::square_set::LONGEST_LINE;
use crate::rules::grid::Direction;
use crate::rules::grid::record_spelling::{split_square, split_square_after};

impl fmt::Display for Legal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Order::from(self.made).fmt(f)
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.attack { 'x' } else { '-' };
        write!(f, "{}", self.from)?;
        for square in self.named() {
            write!(f, "{sign}{square}")?;
        }
        Ok(())
    }
}

/// Reads what [`Legal`] displays: `c2-c4`, or `c2xc4xc6` with the victims in one line and the nearest first.
pub fn parse(text: &str) -> Option<Order> {
    let (from, [sign @ (b'-' | b'x'), rest @ ..]) = split_square(text.as_bytes())? else { return None };
    let (mut last, mut rest) = split_square(rest)?;
    let mut order = Order::new(from, last, *sign == b'x');
    while order.attack && !rest.is_empty() {
        let (victim, after) = split_square_after(b'x', rest)?;
        let (line, last_distance) = Direction::between(from, last)?;
        let (direction, distance) = Direction::between(from, victim)?;
        if direction != line || distance <= last_distance || distance > LONGEST_LINE {
            return None;
        }
        order.push(victim);
        last = victim;
        rest = after;
    }
    rest.is_empty().then_some(order)
}
