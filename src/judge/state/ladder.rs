//! Each player's ratings, and the ladders that they make.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::rating::Rating;
use crate::engine::registry;
use crate::time::Timestamp;

/// One mailbox's entry at each game that it has played, by the rule set's name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PlayerRatings(pub BTreeMap<String, LadderEntry>);

impl PlayerRatings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Of two ratings at one game the better founded stays, so a fresh address cannot wipe out a bad one.
    pub fn absorb(&mut self, other: Self) {
        let games = |entry: &LadderEntry| entry.won + entry.drawn + entry.lost;
        for (rules, entry) in other.0 {
            if self.0.get(&rules).is_none_or(|own| games(own) < games(&entry)) {
                self.0.insert(rules, entry);
            }
        }
    }
}

/// One player's rating and results at one game.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LadderEntry {
    pub rating: Rating,
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
    /// From his latest game that was not private.
    pub name: Option<String>,
    /// A player with none is not named.
    pub public_games: u32,
    /// To be named in the archive. Those whom 0.1.0 named there stay named.
    pub needs_consent: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Ladder {
    pub rules: String,
    /// The highest first.
    pub rungs: Vec<Rung>,
}

#[derive(Serialize, Deserialize)]
pub struct Rung {
    pub place: usize,
    pub name: Option<String>,
    pub rating: i32,
    pub deviation: i32,
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
    /// Never written out with the rest.
    #[serde(skip)]
    pub mailbox: String,
}

impl Ladder {
    /// Those that have anybody on them. `everybody` is by mailbox.
    pub fn all(everybody: &BTreeMap<String, PlayerRatings>, now: Timestamp) -> Vec<Self> {
        registry::judged()
            .map(|rules| Self::of(rules.name, everybody, now))
            .filter(|ladder| !ladder.rungs.is_empty())
            .collect()
    }

    fn of(rules: &str, everybody: &BTreeMap<String, PlayerRatings>, now: Timestamp) -> Self {
        let rung = |(mailbox, ratings): (&String, &PlayerRatings)| {
            let LadderEntry { rating, won, drawn, lost, name, public_games, .. } = ratings.0.get(rules)?;
            let rating = rating.at(now);
            Some(Rung {
                place: 0,
                name: name.clone().filter(|_| *public_games > 0),
                rating: rating.rating.round() as i32,
                deviation: rating.deviation.round() as i32,
                won: *won,
                drawn: *drawn,
                lost: *lost,
                mailbox: mailbox.clone(),
            })
        };
        let mut rungs: Vec<_> = everybody.iter().filter_map(rung).collect();
        rungs.sort_by(|a, b| (b.rating, a.deviation, &a.name).cmp(&(a.rating, b.deviation, &b.name)));
        for index in 0..rungs.len() {
            rungs[index].place = 1 + rungs.partition_point(|above| above.rating > rungs[index].rating);
        }
        Self { rules: rules.to_owned(), rungs }
    }
}
