//! Some blows that belong together.

use super::Struck;
use crate::rules::{Actor, Manner, Place};

/// Names the phrase that tells it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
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

pub struct Episode<'a> {
    pub shape: Shape,
    /// In order, and never empty.
    pub blows: Vec<Struck<'a>>,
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
        let tried = |it: &Struck| it.blow.manner == Manner::Challenge;
        let counted = self.blows.iter().take_while(|it| !tried(it)).map(|it| it.blow);
        counted.map(|blow| i64::from(blow.worth) * if blow.target.side == side { -1 } else { 1 }).sum()
    }

    /// All but its mishaps.
    pub fn fighting(&self) -> Vec<Struck<'a>> {
        self.blows.iter().filter(|struck| struck.blow.by.is_some()).copied().collect()
    }

    /// The step after which a side's gain is best seen: that of the heaviest blow, and of equals the last.
    pub fn climax(&self, gainer: &str) -> usize {
        let gains = self.blows.iter().filter(|struck| struck.blow.target.side != gainer);
        gains.max_by_key(|struck| struck.blow.worth).map_or(0, |struck| struck.step)
    }

    /// How much it deserves telling.
    pub fn weight(&self) -> u32 {
        self.blows.iter().map(|struck| struck.blow.worth).sum()
    }

    pub fn tells(&self) -> bool {
        self.blows.iter().any(|struck| struck.blow.tells())
    }
}
