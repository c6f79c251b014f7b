//! What a game came to, worked out from its deeds. It knows no rule set, and has no words.

mod chapter;
mod episode;
mod fortune;
mod lesson;
mod muster;
mod party;

pub use chapter::Chapter;
pub use episode::{Episode, Shape};
pub use fortune::{Standing, course};
pub use party::Party;

use crate::orders_file::PlayedGame;
use crate::rules::{Actor, Blow, Deed, Move, RollCallEntry, Scene, StepStory, Trial};

/// A game's deeds, in order.
pub struct Action<'a> {
    /// The winner first, if there is one.
    pub sides: [&'a str; 2],
    pub is_won: bool,
    /// The position before the first deed.
    pub opening: Scene,
    pub muster: Vec<RollCallEntry>,
    pub moves: Vec<&'a Move>,
    pub blows: Vec<Struck<'a>>,
    /// From the first deed on: one for each order of the fighting proper.
    pub tales: Vec<&'a StepStory>,
    /// All of the game's, for some may come before the first deed.
    trials: Vec<&'a Trial>,
}

#[derive(Clone, Copy)]
pub struct Struck<'a> {
    /// Its place in [`Action::blows`].
    pub index: usize,
    /// Its place in the game's steps.
    pub step: usize,
    /// Rises with each step, and with each turn of a step that holds several.
    pub moment: usize,
    /// The steps of mere movement since the last blow.
    pub quiet: usize,
    pub blow: &'a Blow,
}

impl Struck<'_> {
    fn is_by(&self, actor: &Actor) -> bool {
        self.blow.by.as_ref() == Some(actor)
    }

    /// Whose blow it was.
    pub fn side(&self) -> Option<&'static str> {
        self.blow.by.as_ref().map(|by| by.side)
    }
}

impl<'a> Action<'a> {
    pub fn of(game: &'a PlayedGame) -> Self {
        let winner = game.state.outcome().and_then(|outcome| outcome.winner);
        let mut sides = game.state.sides();
        sides.sort_by_key(|side| Some(*side) != winner.as_deref());
        let (mut moves, mut blows, mut tales) = (Vec::new(), Vec::<Struck>::new(), Vec::new());
        let (mut moment, mut quiet) = (0, 0);
        for (step, tale) in game.steps.iter().enumerate().filter_map(|(at, step)| Some((at, step.tale.as_ref()?))) {
            tales.extend((!tales.is_empty() || !tale.deeds.is_empty()).then_some(tale));
            moment += 1;
            for deed in &tale.deeds {
                match deed {
                    Deed::Move(made) => {
                        moment += usize::from(blows.last().is_some_and(|last| last.moment == moment));
                        moves.push(made);
                    }
                    Deed::Blow(blow) => {
                        blows.push(Struck {
                            index: blows.len(),
                            step,
                            moment,
                            quiet: std::mem::take(&mut quiet),
                            blow,
                        });
                    }
                }
            }
            quiet += usize::from(!tale.deeds.is_empty() && blows.last().is_none_or(|last| last.step != step));
        }
        let opening = tales.first().map_or_else(|| game.state.scene(), |tale| tale.before.clone());
        Self {
            sides: [sides[0], sides[sides.len() - 1]],
            is_won: winner.is_some(),
            muster: opening.roll_call(),
            opening,
            moves,
            blows,
            tales,
            trials: game.steps.iter().filter_map(|step| step.tale.as_ref()).flat_map(|tale| &tale.trials).collect(),
        }
    }

    /// Whether there is too little to make an article of.
    pub fn is_slight(&self) -> bool {
        let telling = self.telling().count();
        self.telling().all(|it| it.blow.worth == 0) || (telling <= 2 && self.tales.len() <= 6)
    }

    pub fn other(&self, side: &str) -> &'a str {
        self.sides[usize::from(side == self.sides[0])]
    }

    /// The blows that did harm.
    pub fn telling(&self) -> impl Iterator<Item = &Struck<'a>> {
        self.blows.iter().filter(|struck| struck.blow.tells())
    }

    /// The blow that ended a game: the last of all, if it finished one of the loser's.
    pub fn finale(&self, steps: usize) -> Option<&Struck<'a>> {
        let last = self.telling().last()?;
        let is_decisive = last.step + 1 == steps && last.blow.is_final && last.blow.target.side == self.sides[1];
        (self.is_won && is_decisive).then_some(last)
    }

    /// The blows that an actor struck, and the one that finished him.
    pub fn career(&self, actor: &Actor) -> (Vec<Struck<'a>>, Option<Struck<'a>>) {
        let fate = self.blows.iter().find(|struck| struck.blow.is_final && struck.blow.target == *actor);
        (self.blows.iter().filter(|struck| struck.is_by(actor)).copied().collect(), fate.copied())
    }

    /// Who did the most harm, the most first.
    pub fn foremost(&self) -> Vec<(&'a Actor, u32)> {
        ranked(self.telling().filter_map(|struck| Some((struck.blow.by.as_ref()?, struck.blow.worth))))
    }
}

/// Sums by key, the greatest first; equal sums stay in the order of their first appearance.
fn ranked<K: PartialEq>(counts: impl IntoIterator<Item = (K, u32)>) -> Vec<(K, u32)> {
    let mut sums: Vec<(K, u32)> = Vec::new();
    for (key, count) in counts {
        match sums.iter_mut().find(|(known, _)| *known == key) {
            Some((_, sum)) => *sum += count,
            None => sums.push((key, count)),
        }
    }
    sums.sort_by_key(|(_, sum)| std::cmp::Reverse(*sum));
    sums
}

/// The one value that all have, if they have.
fn common<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|first| items.all(|other| other == *first))
}
