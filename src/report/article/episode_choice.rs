//! Which episodes of the fighting an article has room for, and which was the turning point.

use std::cmp::Reverse;
use std::ptr;

use crate::report::analysis::{Chapter, Episode, EpisodeKind, GameHistory, TimedBlow};
use crate::rules::Manner;

const MOST_HEROES_IN_A_CHAPTER: usize = 2;

pub struct EpisodeChoice<'a> {
    chosen: Vec<&'a Episode<'a>>,
    turning_point: Option<&'a Episode<'a>>,
    /// Whether there was more than one episode to choose from.
    pub had_several: bool,
}

impl<'a> EpisodeChoice<'a> {
    /// No more than `most` episodes and surveys, besides those that cannot be left out.
    pub fn new(history: &GameHistory, chapters: &'a [Chapter<'a>], most: usize) -> Self {
        let mut chosen: Vec<_> = chapters.iter().flat_map(|chapter| &chapter.episodes).collect();
        let had_several = chosen.len() > 1;
        let turning_point = turning_point(history, &chosen);
        let is_needed = |episode: &Episode<'a>| {
            turning_point.is_some_and(|it| ptr::eq(it, episode)) || is_essential(history, episode)
        };

        chosen.retain(|episode| !is_minor(history, episode) || is_needed(episode));
        chosen.sort_by_key(|episode| (!is_needed(episode), Reverse(episode.weight())));
        for chapter in chapters {
            let mut heroes = 0;
            chosen.retain(|episode| {
                if episode.hero.is_none() || !chapter.episodes.iter().any(|it| ptr::eq(it, *episode)) {
                    return true;
                }
                heroes += 1;
                heroes <= MOST_HEROES_IN_A_CHAPTER || is_needed(episode)
            });
        }
        let surveys = chapters.iter().filter(|chapter| chapter.survey.is_some()).count();
        let needed = chosen.iter().filter(|episode| is_needed(episode)).count();
        chosen.truncate(most.saturating_sub(surveys).max(needed));
        Self { chosen, turning_point, had_several }
    }

    pub fn contains(&self, episode: &Episode<'a>) -> bool {
        self.chosen.iter().any(|it| ptr::eq(*it, episode))
    }

    pub fn is_turning_point(&self, episode: &Episode<'a>) -> bool {
        self.turning_point.is_some_and(|it| ptr::eq(it, episode))
    }
}

/// The largest swing; but the winner's largest, unless the loser had one twice as large.
fn turning_point<'a>(history: &GameHistory, all: &[&'a Episode<'a>]) -> Option<&'a Episode<'a>> {
    let size = |episode: &Episode| {
        let swing = episode.swing(history.sides[0]);
        if history.is_won && swing > 0 { 2 * swing } else { swing.abs() }
    };
    all.iter().copied().filter(|it| size(it) > 0).max_by_key(|it| (size(it), it.blows.len()))
}

/// Tries for the game, the career of whoever ended it, and the death of anybody with a title.
fn is_essential(history: &GameHistory, episode: &Episode) -> bool {
    let finisher = history.finale().and_then(|timed| timed.blow.by.as_ref());
    let kills_a_leader =
        |it: &TimedBlow| it.blow.is_final && it.blow.target.title.is_some() && it.side() == Some(episode.side);
    episode.kind == EpisodeKind::Challenges
        || (episode.kind == EpisodeKind::Exploit && episode.hero == finisher)
        || episode.blows.iter().any(kills_a_leader)
}

fn is_minor(history: &GameHistory, episode: &Episode) -> bool {
    match episode.kind {
        EpisodeKind::Single => true,
        // It takes more to be a hero where shots are many, and mostly miss.
        EpisodeKind::Exploit => {
            let is_shot = |it: &TimedBlow| it.blow.manner == Manner::Missile;
            let has_misses = history.blows.iter().any(|it| is_shot(it) && it.blow.hits == 0);
            has_misses && episode.blows.iter().filter(|it| is_shot(it) && it.side() == Some(episode.side)).count() == 2
        }
        _ => false,
    }
}
