//! Some blows that belong together.

use super::moves_and_blows::TimedBlow;
use crate::rules::{Actor, Manner, Place};

/// Each variant's name is that of the phrase that tells it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EpisodeKind {
    /// All that happened on one side's ground.
    Front,
    /// All that happened in one stretch of the game.
    Phase,
    /// One soldier's victim, or victims, and his end.
    Single,
    Exploit,
    /// One side's failed tries for the game.
    Challenges,
    /// Missiles only, with loss to one side or to both.
    Volleys,
    Firefight,
    /// Not missiles only, with loss to one side or to both.
    Onslaught,
    Melee,
    /// Two who fought nobody else.
    Duel,
    /// One target.
    Ordeal,
    Mishap,
}

impl EpisodeKind {
    pub fn phrase_key(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub struct Episode<'a> {
    pub kind: EpisodeKind,
    /// In order, and never empty.
    pub blows: Vec<TimedBlow<'a>>,
    /// The side whose story it is: the hero's, the attacker's, or the one that had the better of it.
    pub side: &'a str,
    pub place: Option<Place>,
    pub hero: Option<&'a Actor>,
}

impl<'a> Episode<'a> {
    /// The first and last of its blows, as indices.
    pub fn span(&self) -> (usize, usize) {
        (self.blows[0].index, self.blows[self.blows.len() - 1].index)
    }

    /// What a side gained by it, less what it lost. One who dies in a try for the game has had his worth.
    pub fn swing(&self, side: &str) -> i64 {
        let tried = |it: &TimedBlow| it.blow.manner == Manner::Challenge;
        let counted = self.blows.iter().take_while(|it| !tried(it)).map(|it| it.blow);
        counted.map(|blow| if blow.target.side == side { -i64::from(blow.worth) } else { i64::from(blow.worth) }).sum()
    }

    /// All but its mishaps.
    pub fn fighting(&self) -> Vec<TimedBlow<'a>> {
        self.blows.iter().filter(|timed| timed.blow.by.is_some()).copied().collect()
    }

    /// The step after which a side's gain is best seen: that of the heaviest blow, and of equals the last.
    pub fn climax(&self, gainer: &str) -> usize {
        let gains = self.blows.iter().filter(|timed| timed.blow.target.side != gainer);
        gains.max_by_key(|timed| timed.blow.worth).map_or(0, |timed| timed.step)
    }

    /// How much it deserves telling.
    pub fn weight(&self) -> u32 {
        self.blows.iter().map(|timed| timed.blow.worth).sum()
    }

    pub fn harmful_blows(&self) -> impl Iterator<Item = &TimedBlow<'a>> {
        self.blows.iter().filter(|timed| timed.blow.tells())
    }

    pub fn did_harm(&self) -> bool {
        self.harmful_blows().next().is_some()
    }
}
