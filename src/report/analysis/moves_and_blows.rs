//! A game's moves and blows in order, from which all the analysis starts.

use super::counting::ranked;
use crate::engine::{JudgedGame, StepStory};
use crate::orders_file::PlayedGame;
use crate::rules::{Actor, Blow, Deed, Move, RollCallEntry, Scene, Trial};

/// A game's deeds, in order.
pub struct GameHistory<'a> {
    /// The winner first, if there is one.
    pub sides: [&'a str; 2],
    pub is_won: bool,
    /// The position before the first deed.
    pub opening: Scene,
    /// Everybody in that position.
    pub roll_call: Vec<RollCallEntry>,
    pub last_position: Scene,
    pub moves: Vec<&'a Move>,
    pub blows: Vec<TimedBlow<'a>>,
    /// From the first deed on: one for each order of the fighting proper.
    pub stories: Vec<&'a StepStory>,
    /// All of the game's, for some may come before the first deed.
    pub trials: Vec<&'a Trial>,
    /// If not, nothing can be said of luck.
    pub knows_every_face: bool,
    pub knows_every_hit: bool,
    step_count: usize,
}

/// A blow, and when it was struck.
#[derive(Clone, Copy)]
pub struct TimedBlow<'a> {
    /// Its place in [`GameHistory::blows`].
    pub index: usize,
    /// Its place in the game's steps.
    pub step: usize,
    /// Rises with each step, and with each turn of a step that holds several.
    pub moment: usize,
    /// The steps of mere movement since the last blow.
    pub quiet: usize,
    pub blow: &'a Blow,
}

impl TimedBlow<'_> {
    pub fn is_by(&self, actor: &Actor) -> bool {
        self.blow.by.as_ref() == Some(actor)
    }

    /// Whose blow it was.
    pub fn side(&self) -> Option<&'static str> {
        self.blow.by.as_ref().map(|by| by.side)
    }
}

impl<'a> GameHistory<'a> {
    /// `judged` is the game's own state.
    pub fn of(game: &'a PlayedGame, judged: &JudgedGame) -> Self {
        let winner = game.state.outcome().and_then(|outcome| outcome.winner);
        let mut sides = game.state.sides();
        sides.sort_by_key(|side| Some(*side) != winner.as_deref());
        let mut moves = Vec::new();
        let mut blows: Vec<TimedBlow> = Vec::new();
        let mut stories = Vec::new();
        let mut trials = Vec::new();
        let mut moment = 0;
        let mut quiet = 0;
        for (step, story) in game.steps.iter().map(|step| &step.story).enumerate() {
            let Some(story) = story else { continue };
            trials.extend(&story.trials);
            if !stories.is_empty() || !story.deeds.is_empty() {
                stories.push(&**story);
            }
            moment += 1;
            let blows_before = blows.len();
            for deed in &story.deeds {
                match deed {
                    Deed::Move(made) => {
                        // A move after a blow begins another turn.
                        if blows.last().is_some_and(|last| last.moment == moment) {
                            moment += 1;
                        }
                        moves.push(made);
                    }
                    Deed::Blow(blow) => {
                        blows.push(TimedBlow { index: blows.len(), step, moment, quiet, blow });
                        quiet = 0;
                    }
                }
            }
            if !story.deeds.is_empty() && blows.len() == blows_before {
                quiet += 1;
            }
        }
        let opening = stories.first().map_or_else(|| judged.scene(), |story| story.before.clone());
        Self {
            sides: [sides[0], sides[sides.len() - 1]],
            is_won: winner.is_some(),
            roll_call: opening.roll_call(),
            opening,
            last_position: judged.scene(),
            moves,
            blows,
            stories,
            trials,
            knows_every_face: game.steps.iter().all(|step| step.stand_ins.is_none()),
            knows_every_hit: game.steps.iter().all(|step| !step.are_hits_made_up()),
            step_count: game.steps.len(),
        }
    }

    /// Whether there is too little to make an article of.
    pub fn is_slight(&self) -> bool {
        let harmful = self.harmful_blows().count();
        self.harmful_blows().all(|it| it.blow.worth == 0) || (harmful <= 2 && self.stories.len() <= 6)
    }

    pub fn other(&self, side: &str) -> &'a str {
        if side == self.sides[0] { self.sides[1] } else { self.sides[0] }
    }

    /// The blows that did harm.
    pub fn harmful_blows(&self) -> impl Iterator<Item = &TimedBlow<'a>> {
        self.blows.iter().filter(|timed| timed.blow.tells())
    }

    /// The blow that ended a game: the last of all, if it finished one of the loser's.
    pub fn finale(&self) -> Option<&TimedBlow<'a>> {
        let last = self.harmful_blows().last()?;
        let is_decisive =
            last.step + 1 == self.step_count && last.blow.is_final && last.blow.target.side == self.sides[1];
        (self.is_won && is_decisive).then_some(last)
    }

    /// The blows that an actor struck, and the one that finished him.
    pub fn career(&self, actor: &Actor) -> (Vec<TimedBlow<'a>>, Option<TimedBlow<'a>>) {
        let fate = self.blows.iter().find(|timed| timed.blow.is_final && timed.blow.target == *actor);
        (self.blows.iter().filter(|timed| timed.is_by(actor)).copied().collect(), fate.copied())
    }

    /// Who did the most harm, the most first.
    pub fn actors_by_harm(&self) -> Vec<(&'a Actor, u32)> {
        ranked(self.harmful_blows().filter_map(|timed| Some((timed.blow.by.as_ref()?, timed.blow.worth))))
    }
}
