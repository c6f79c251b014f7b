//! The losses that an order caused on each side, in terms that suit every game.

use serde::{Deserialize, Serialize};

use crate::notation::OrderResult;
use crate::rules::Scene;

/// A roll call, summed from one side's point of view.
#[derive(Clone, Copy)]
pub struct Forces {
    own: u32,
    enemy: u32,
    enemy_worth: u32,
}

impl Forces {
    pub fn of(scene: &Scene, side: &str) -> Self {
        let mut forces = Self { own: 0, enemy: 0, enemy_worth: 0 };
        for unit in scene.roll_call() {
            if unit.actor.side == side {
                forces.own += unit.figures;
            } else {
                forces.enemy += unit.figures;
                forces.enemy_worth += unit.worth;
            }
        }
        forces
    }

    pub fn losses_until(self, after: Self) -> Losses {
        let slain = self.enemy.saturating_sub(after.enemy);
        Losses {
            slain,
            lost: self.own.saturating_sub(after.own),
            is_hit: slain > 0 || after.enemy_worth < self.enemy_worth,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Losses {
    /// The enemy's figures that fell, and one's own.
    pub slain: u32,
    pub lost: u32,
    /// Whether the enemy took any harm.
    pub is_hit: bool,
}

impl Losses {
    pub fn is(self, fate: OrderResult) -> bool {
        match fate {
            OrderResult::Slain => self.slain > 0,
            OrderResult::NotSlain => self.slain == 0,
            OrderResult::Hit => self.is_hit,
            OrderResult::Missed => !self.is_hit,
            OrderResult::Lost => self.lost > 0,
        }
    }
}
