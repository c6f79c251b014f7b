//! A plan: a queue of orders and marches.

use serde::{Deserialize, Serialize};

use super::square_move::parse_square_move;
use crate::engine::GameState;
use crate::notation::Leg;
use crate::reason::Reason;
use crate::rules::{Scene, Seat};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan(pub Vec<Leg>);

impl Plan {
    /// The order that it calls for now, which may not be legal.
    pub fn next(&self, state: &GameState, seat: Seat) -> Option<Result<String, Reason>> {
        Some(match *self.0.first()? {
            Leg::Order(ref order) => Ok(order.clone()),
            Leg::March { from, to } => {
                let next = state.require_judged().and_then(|game| game.march(seat, from, to));
                next.map(|next| format!("{from}-{next}"))
            }
        })
    }

    /// Keeps up with an order of its owner's, whether or not it gave that order itself.
    pub fn follow(&mut self, before: &Scene, seat: Seat, order: &str) {
        let is_done = match (self.0.first_mut(), parse_square_move(order)) {
            (Some(Leg::Order(next)), _) => before.is_same(seat, next, order),
            (Some(Leg::March { from, to }), Some((left, reached, is_attack)))
                if left == *from && (!is_attack || reached == *to) =>
            {
                *from = reached;
                from == to
            }
            _ => false,
        };
        if is_done {
            self.0.remove(0);
        }
    }
}
