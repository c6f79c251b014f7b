//! The answer to `preview`: whether an order is legal, and its odds.

use serde::Serialize;

use crate::judge::state::Losses;
use crate::notation::InputError;
use crate::reason::Reason;

pub struct Preview {
    pub written: String,
    /// The canonical spelling, and the odds of an order that throws dice.
    pub verdict: Result<(String, Option<Odds>), InputError>,
    pub warnings: Vec<Reason>,
}

#[derive(Default, Serialize)]
pub struct Odds {
    /// How many falls were drawn; `None` if the figures are exact.
    pub samples: Option<u32>,
    /// Chances, from 0 to 1.
    slain: f64,
    hit: f64,
    lost: f64,
    victory: f64,
    defeat: f64,
    /// Figures that fall on average: the enemy's, and one's own.
    mean_slain: f64,
    mean_lost: f64,
}

impl Odds {
    /// Counts one fall of the dice. `has_won` is `None` if the game goes on.
    pub fn add(&mut self, losses: Losses, has_won: Option<bool>, chance: f64) {
        let share = |is_so: bool| if is_so { chance } else { 0.0 };
        self.slain += share(losses.slain > 0);
        self.hit += share(losses.is_hit);
        self.lost += share(losses.lost > 0);
        self.victory += share(has_won == Some(true));
        self.defeat += share(has_won == Some(false));
        self.mean_slain += chance * f64::from(losses.slain);
        self.mean_lost += chance * f64::from(losses.lost);
    }
}
