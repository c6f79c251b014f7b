//! The blows of a game, gathered into chapters of episodes.
//!
//! Among nameless soldiers a chapter is surveyed as a whole, and its episodes are individuals' careers.
//! Among named units it is a phase, cut up by place, or where there are no places by target.

use super::{Action, Episode, Party, Shape, Struck, common, ranked};
use crate::rules::{Actor, Manner, Place};

/// For shooting that was not confined to one place.
const WIDE: Place = Place { whose: None, part: "wide" };

pub struct Chapter<'a> {
    /// Takes in the episodes.
    pub survey: Option<Episode<'a>>,
    pub episodes: Vec<Episode<'a>>,
    /// The index of its last blow.
    pub end: usize,
}

/// What makes blows of one phase one episode.
#[derive(Clone, Copy, PartialEq)]
enum Theatre<'a> {
    Place(Place),
    Pair([&'a str; 2]),
    Target(&'a str),
}

impl<'a> Action<'a> {
    /// `finale` is in none of them.
    pub fn chapters(&self, finale: Option<&Struck<'a>>) -> Vec<Chapter<'a>> {
        let blows: Vec<_> =
            self.blows.iter().filter(|it| finale.is_none_or(|last| last.index != it.index)).copied().collect();
        if blows.iter().any(|struck| struck.blow.target.is_named) {
            let chapter = |phase: &[Struck<'a>]| {
                Some(Chapter { survey: None, episodes: self.theatres(phase), end: phase.last()?.index })
            };
            return phases(&blows).into_iter().filter_map(chapter).collect();
        }
        let surveys = self.surveys(&blows).into_iter().filter(Episode::tells);
        let mut chapters: Vec<_> =
            surveys.map(|it| Chapter { end: it.span().1, survey: Some(it), episodes: Vec::new() }).collect();
        let finisher = finale.and_then(|struck| struck.blow.by.as_ref());
        let mut episodes = self.careers(&blows);
        // The winner's are counted when the last of them is told.
        let has_failed =
            |side: &&str| finale.is_none_or(|it| it.blow.manner != Manner::Challenge || it.side() != Some(side));
        episodes.extend(self.sides.into_iter().filter(has_failed).filter_map(|side| challenges(side, &blows)));
        episodes
            .sort_by_key(|it| (it.hero.is_some() && it.hero == finisher, it.shape == Shape::Challenges, it.span().1));
        for episode in episodes {
            let last = episode.blows.iter().rfind(|it| it.side() == Some(episode.side)).map(|it| it.index);
            let holds_it = |chapter: &&mut Chapter| {
                chapter.survey.iter().flat_map(|it| &it.blows).any(|it| Some(it.index) == last)
            };
            if let Some(chapter) = chapters.iter_mut().find(holds_it) {
                chapter.episodes.push(episode);
            }
        }
        chapters
    }

    /// Where all the ground is one side's or the other's, the loser's attack and then the winner's.
    fn surveys(&self, blows: &[Struck<'a>]) -> Vec<Episode<'a>> {
        let ground = |struck: &Struck| struck.blow.place?.whose;
        if blows.iter().all(|struck| ground(struck).is_some()) {
            let front = |defender: &str| {
                let blows: Vec<_> = blows.iter().filter(|it| ground(it) == Some(defender)).copied().collect();
                let is_line = |place: &Place| ["left", "centre", "right"].contains(&place.part);
                let place = chief_place(blows.iter().filter_map(|it| it.blow.place).filter(is_line));
                Episode { shape: Shape::Front, blows, side: self.other(defender), place, hero: None }
            };
            return self.sides.map(front).into();
        }
        let phase = |blows: &[Struck<'a>]| {
            let place = chief_place(blows.iter().filter_map(|it| it.blow.place));
            Episode { shape: Shape::Phase, blows: blows.to_vec(), side: self.parties(blows)[0].side, place, hero: None }
        };
        phases(blows).into_iter().map(phase).collect()
    }

    fn careers(&self, blows: &[Struck<'a>]) -> Vec<Episode<'a>> {
        let is_counted = |actor: &&Actor| self.muster.iter().any(|post| post.actor == **actor && post.figures > 0);
        let career = |hero: &'a Actor| {
            let is_kill = |it: &Struck| it.is_by(hero) && it.blow.is_final;
            let is_try = |it: &Struck| it.is_by(hero) && it.blow.manner == Manner::Challenge;
            let is_end = |it: &Struck| it.blow.is_final && it.blow.target == *hero;
            let blows: Vec<_> = blows.iter().filter(|it| is_kill(it) || is_try(it) || is_end(it)).copied().collect();
            let places: Vec<_> = blows.iter().filter(|it| is_kill(it)).map(|it| it.blow.place).collect();
            let shape = if places.len() > 1 { Shape::Exploit } else { Shape::Single };
            let has_killed = !places.is_empty();
            has_killed.then(|| Episode {
                shape,
                blows,
                side: hero.side,
                place: common(places).flatten(),
                hero: Some(hero),
            })
        };
        self.foremost().into_iter().map(|(actor, _)| actor).filter(is_counted).filter_map(career).collect()
    }

    /// In the order in which they ended, so that nobody is heard of after his death.
    fn theatres(&self, phase: &[Struck<'a>]) -> Vec<Episode<'a>> {
        let mut groups: Vec<(Theatre, Vec<Struck>)> = Vec::new();
        for struck in phase {
            // A mishap follows from the fighting that its victim was last in.
            let victim = &struck.blow.target;
            let is_cause = |it: &&Struck| it.index < struck.index && it.blow.by.is_some() && it.blow.target == *victim;
            let cause = phase.iter().rfind(is_cause).filter(|_| struck.blow.by.is_none());
            // Two who come to grief together where there are no places, as in a collision.
            let is_shared =
                |it: &&Struck| (it.index + 1, it.moment, it.blow.how) == (struck.index, struck.moment, struck.blow.how);
            let partner = phase
                .iter()
                .find(is_shared)
                .filter(|_| struck.blow.by.is_none() && cause.is_none_or(|it| it.blow.place.is_none()));
            let home = partner
                .and_then(|partner| groups.iter().find(|(_, blows)| blows.iter().any(|it| it.index == partner.index)));
            let theatre = home.map_or_else(|| theatre(cause.unwrap_or(struck), phase), |(theatre, _)| *theatre);
            match groups.iter_mut().find(|(known, _)| *known == theatre) {
                Some((_, blows)) => blows.push(*struck),
                None => groups.push((theatre, vec![*struck])),
            }
        }
        let mut episodes: Vec<Episode> = Vec::new();
        for episode in groups.into_iter().map(|(theatre, blows)| self.shape(&theatre, blows)).filter(Episode::tells) {
            let is_fire = |it: &Episode| matches!(it.shape, Shape::Volleys | Shape::Firefight);
            match episodes.iter_mut().find(|other| is_fire(other) && is_fire(&episode)) {
                Some(other) => {
                    let mut blows = [std::mem::take(&mut other.blows), episode.blows].concat();
                    blows.sort_by_key(|struck| struck.index);
                    *other = self.shape(&Theatre::Place(WIDE), blows);
                }
                None => episodes.push(episode),
            }
        }
        episodes.sort_by_key(|episode| episode.blows.iter().rfind(|it| it.blow.tells()).map(|it| it.index));
        episodes
    }

    fn shape(&self, theatre: &Theatre, blows: Vec<Struck<'a>>) -> Episode<'a> {
        let mut episode = Episode { shape: Shape::Mishap, blows, side: self.sides[0], place: None, hero: None };
        let fighting = episode.fighting();
        let [better, worse] = self.parties(&fighting);
        let is_fire = fighting.iter().all(|it| it.blow.manner == Manner::Missile || !it.blow.tells());
        let is_mutual = better.worth_lost > 0;
        episode.side = better.side;
        episode.shape = match *theatre {
            _ if worse.worth_lost == 0 => Shape::Mishap,
            Theatre::Pair(_) if is_mutual => Shape::Duel,
            Theatre::Pair(_) | Theatre::Target(_) => Shape::Ordeal,
            Theatre::Place(place) => {
                episode.place = Some(place);
                [[Shape::Onslaught, Shape::Melee], [Shape::Volleys, Shape::Firefight]][usize::from(is_fire)]
                    [usize::from(is_mutual)]
            }
        };
        episode
    }

    /// The one that lost less comes first.
    fn parties(&self, blows: &[Struck<'a>]) -> [Party<'a>; 2] {
        let mut parties = self.sides.map(|side| Party::of(side, blows));
        parties.sort_by_key(|party| party.worth_lost);
        parties
    }
}

/// The place that comes up more often than all the others together.
fn chief_place(places: impl Iterator<Item = Place>) -> Option<Place> {
    let counts = ranked(places.map(|place| (place, 1)));
    let total: u32 = counts.iter().map(|(_, count)| count).sum();
    counts.first().filter(|(_, count)| 2 * count > total).map(|(place, _)| *place)
}

/// Each try, and the answer to it.
fn challenges<'a>(side: &'a str, blows: &[Struck<'a>]) -> Option<Episode<'a>> {
    let is_try = |pair: &&[Struck]| pair[0].blow.manner == Manner::Challenge && pair[0].side() == Some(side);
    let blows: Vec<_> = blows.windows(2).filter(is_try).flatten().copied().collect();
    (!blows.is_empty()).then_some(Episode { shape: Shape::Challenges, blows, side, place: None, hero: None })
}

/// A few runs with about the same harm in each, cut between moments.
fn phases<'s, 'a>(blows: &'s [Struck<'a>]) -> Vec<&'s [Struck<'a>]> {
    const LEAST: usize = 5;
    let telling = |blows: &[Struck]| blows.iter().filter(|struck| struck.blow.tells()).count();
    let is_fire = |blows: &[Struck]| blows.iter().all(|it| matches!(it.blow.manner, Manner::Missile | Manner::Mishap));
    let share = telling(blows).div_ceil(3).max(LEAST);
    let (mut phases, mut start, mut end) = (Vec::new(), 0, 0);
    for moment in blows.chunk_by(|a, b| a.moment == b.moment) {
        // The first rush at a line that has only been shot at begins a phase of its own.
        let is_line = moment[0].blow.target.is_named && moment[0].blow.place.is_some();
        let is_rush = is_line && is_fire(&blows[..end]) && !is_fire(moment);
        let so_far = telling(&blows[start..end]);
        // With no places to tell them apart by, episodes must not run on past anybody's end.
        let is_after_end =
            blows[start..end].iter().any(|it| it.blow.is_final) && blows.iter().all(|it| it.blow.place.is_none());
        if (so_far >= share && telling(&blows[end..]) > 2) || (is_rush && so_far > 0) || is_after_end {
            phases.push(&blows[start..end]);
            start = end;
        }
        end += moment.len();
    }
    phases.push(&blows[start..]);
    phases
}

fn theatre<'a>(struck: &Struck<'a>, phase: &[Struck<'a>]) -> Theatre<'a> {
    let target = &struck.blow.target;
    let is_only_foe = |foe: &Actor, of: &Actor| {
        phase
            .iter()
            .all(|it| it.blow.target != *of || !it.blow.tells() || it.blow.by.as_ref().is_none_or(|by| by == foe))
    };
    match (struck.blow.place, &struck.blow.by) {
        (Some(place), _) => Theatre::Place(place),
        (None, Some(by)) if is_only_foe(by, target) && is_only_foe(target, by) => {
            Theatre::Pair(if by.id < target.id { [&by.id, &target.id] } else { [&target.id, &by.id] })
        }
        _ => Theatre::Target(&target.id),
    }
}
