//! One player's Glicko-2 rating at one game.
//!
//! Glicko-2 rates a whole period's games together. The period here is a week, and its results are kept,
//! so that the rating can be given after each game as it would stand if the week ended there.

use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2_rating_period};

use crate::time::{DAY, Timestamp};

/// What one game gave one player.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    Loss,
    Draw,
    Win,
}

impl Score {
    pub fn points(self) -> f64 {
        self.outcome().to_chess_points()
    }

    fn outcome(self) -> Outcomes {
        match self {
            Self::Loss => Outcomes::LOSS,
            Self::Draw => Outcomes::DRAW,
            Self::Win => Outcomes::WIN,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(remote = "Glicko2Rating")]
struct Glicko2Fields {
    rating: f64,
    deviation: f64,
    volatility: f64,
}

/// A rating, its deviation and its volatility.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Strength(#[serde(with = "Glicko2Fields")] pub Glicko2Rating);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rating {
    /// Of his latest game.
    week: u64,
    /// As that week began.
    before: Strength,
    /// That week's games, with each opponent as it began.
    results: Vec<(Strength, Score)>,
}

impl Rating {
    /// With the games of this week so far.
    pub fn at(&self, now: Timestamp) -> Glicko2Rating {
        if week_of(now) > self.week { self.as_week_began(now).0 } else { self.at_close() }
    }

    /// What an opponent's game of this week is rated against.
    pub fn as_week_began(&self, now: Timestamp) -> Strength {
        match week_of(now).checked_sub(self.week + 1) {
            Some(idle) if !self.results.is_empty() => {
                Strength((0..idle).fold(self.at_close(), |rating, _| decay_deviation(&rating)))
            }
            _ => self.before,
        }
    }

    pub fn add(&mut self, opponent: Strength, score: Score, now: Timestamp) {
        if week_of(now) > self.week {
            *self = Self { week: week_of(now), before: self.as_week_began(now), results: Vec::new() };
        }
        self.results.push((opponent, score));
    }

    fn at_close(&self) -> Glicko2Rating {
        if self.results.is_empty() {
            return self.before.0;
        }
        let results: Vec<_> = self.results.iter().map(|(opponent, score)| (opponent.0, score.outcome())).collect();
        glicko2_rating_period(&self.before.0, &results, &Glicko2Config::new())
    }
}

/// Weeks begin on Monday, in UTC.
pub fn week_of(time: Timestamp) -> u64 {
    (time.since(Timestamp::EPOCH) + 3 * DAY) / (7 * DAY)
}
