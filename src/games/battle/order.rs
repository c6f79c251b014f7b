//! The types of orders: as they are written, and once they are found legal.

use super::battlefield::Move;
use super::square_set::LONGEST_LINE;
use super::turn_order::Commander;
use crate::notation::Square;

const MAX_NAMED: usize = LONGEST_LINE as usize;

/// A piece's square, and one or more squares that it is to march to or attack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    pub from: Square,
    /// Only the first `count` are in use.
    named: [Square; MAX_NAMED],
    count: usize,
    /// Whether the player wrote `x`.
    pub attack: bool,
}

impl Order {
    pub fn new(from: Square, to: Square, attack: bool) -> Self {
        Self { from, named: [to; MAX_NAMED], count: 1, attack }
    }

    /// Names one more square, unless it names a whole line already.
    pub fn push(&mut self, square: Square) {
        if self.count < MAX_NAMED {
            self.named[self.count] = square;
            self.count += 1;
        }
    }

    /// Every square but the one that the piece starts from, as they were written.
    pub fn named(&self) -> &[Square] {
        &self.named[..self.count]
    }

    /// The first square named.
    pub fn to(&self) -> Square {
        self.named[0]
    }

    /// The squares named after the first.
    pub fn further(&self) -> &[Square] {
        &self.named()[1..]
    }
}

/// An attack names its victims, nearest first.
impl From<Move> for Order {
    fn from(Move { from, direction, to, hits, .. }: Move) -> Self {
        let mut victims = hits.along(from, direction);
        let Some(nearest) = victims.next() else { return Self::new(from, to, false) };
        let mut order = Self::new(from, nearest, true);
        for victim in victims {
            order.push(victim);
        }
        order
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Legal {
    pub commander: Commander,
    pub made: Move,
}
