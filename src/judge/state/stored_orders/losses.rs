//! The losses that an order caused on each side, in terms that suit every game.

use serde::{Deserialize, Serialize};

use crate::notation::Fate;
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

    // RENAME losses_until
    pub fn upshot(self, after: Self) -> Upshot {
        let slain = self.enemy.saturating_sub(after.enemy);
        Upshot {
            slain,
            lost: self.own.saturating_sub(after.own),
            is_hit: slain > 0 || after.enemy_worth < self.enemy_worth,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
// RENAME Losses
pub struct Upshot {
    /// The enemy's figures that fell, and one's own.
    pub slain: u32,
    pub lost: u32,
    /// Whether the enemy took any harm.
    pub is_hit: bool,
}

impl Upshot {
    pub fn is(self, fate: Fate) -> bool {
        match fate {
            Fate::Slain => self.slain > 0,
            Fate::NotSlain => self.slain == 0,
            Fate::Hit => self.is_hit,
            Fate::Missed => !self.is_hit,
            Fate::Lost => self.lost > 0,
        }
    }
}
