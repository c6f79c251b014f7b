//! The latest orders and the game as it stood before each, so that they can be taken back.

use std::collections::VecDeque;

use crate::engine::GameState;
use crate::record::player::PlayerId;

/// How far back an order can be taken.
pub const MOST_UNDONE: usize = 8;

/// It costs a copy of the game for each order, so nothing is kept unless it is turned on.
#[derive(Default)]
pub(super) struct History {
    is_on: bool,
    /// Oldest first.
    orders: VecDeque<PastOrder>,
}

struct PastOrder {
    /// Whose turn it used. An offer of a draw uses nobody's.
    mover: Option<PlayerId>,
    before: GameState,
}

impl History {
    pub fn turn_on(&mut self) {
        self.is_on = true;
    }

    pub fn add(&mut self, mover: Option<PlayerId>, before: &GameState) {
        if !self.is_on {
            return;
        }
        if self.orders.len() == MOST_UNDONE {
            self.orders.pop_front();
        }
        self.orders.push_back(PastOrder { mover, before: before.clone() });
    }

    /// For when something has been learnt that cannot be unlearnt: a throw, or a secret.
    pub fn clear(&mut self) {
        self.orders.clear();
    }

    /// How many orders go, if this player's last is taken back.
    pub fn depth_of(&self, player: PlayerId) -> Option<usize> {
        let later = self.orders.iter().rev().position(|order| order.mover == Some(player))?;
        Some(later + 1)
    }

    /// Newest first.
    pub fn latest_movers(&self, orders: usize) -> Vec<PlayerId> {
        self.orders.iter().rev().take(orders).filter_map(|order| order.mover).collect()
    }

    /// Forgets so many orders, and gives the game as it stood before them.
    pub fn undo(&mut self, orders: usize) -> Option<GameState> {
        let mut undone = self.orders.split_off(self.orders.len().checked_sub(orders)?);
        undone.pop_front().map(|order| order.before)
    }
}
