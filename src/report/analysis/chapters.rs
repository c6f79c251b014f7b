//! The blows of a game, gathered into chapters of episodes.
//!
//! Among nameless soldiers a chapter is surveyed as a whole, and its episodes are individuals' careers.
//! Among named units it is a phase, cut up by place, or where there are no places by target.

use super::counting::{common, ranked};
use super::episode::{Episode, EpisodeKind};
use super::moves_and_blows::{GameHistory, TimedBlow};
use super::side_totals::SideTotals;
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

impl Chapter<'_> {
    pub fn surveys(&self, timed: &TimedBlow) -> bool {
        self.survey.as_ref().is_some_and(|survey| survey.blows.iter().any(|it| it.index == timed.index))
    }
}

/// What makes blows of one phase one episode.
#[derive(Clone, Copy, PartialEq)]
enum GroupKey<'a> {
    Place(Place),
    Pair([&'a str; 2]),
    Target(&'a str),
}

/// The game's finale is in none of them.
pub fn chapters<'a>(history: &GameHistory<'a>) -> Vec<Chapter<'a>> {
    let finale = history.finale().map(|it| it.index);
    let blows: Vec<_> = history.blows.iter().filter(|it| Some(it.index) != finale).copied().collect();
    if blows.iter().any(|timed| timed.blow.target.is_named) {
        chapters_of_named_units(history, &blows)
    } else {
        chapters_of_nameless_soldiers(history, &blows)
    }
}

fn chapters_of_named_units<'a>(history: &GameHistory<'a>, blows: &[TimedBlow<'a>]) -> Vec<Chapter<'a>> {
    let mut chapters = Vec::new();
    for phase in phases(blows) {
        if let Some(last) = phase.last() {
            chapters.push(Chapter { survey: None, episodes: episodes_of_phase(history, phase), end: last.index });
        }
    }
    chapters
}

fn chapters_of_nameless_soldiers<'a>(history: &GameHistory<'a>, blows: &[TimedBlow<'a>]) -> Vec<Chapter<'a>> {
    let surveys = surveys(history, blows).into_iter().filter(Episode::did_harm);
    let mut chapters: Vec<_> =
        surveys.map(|it| Chapter { end: it.span().1, survey: Some(it), episodes: Vec::new() }).collect();

    let finale = history.finale();
    let mut episodes = careers(history, blows);
    for side in history.sides {
        // The winner's are counted when the last of them is told.
        let has_won_so = finale.is_some_and(|it| it.blow.manner == Manner::Challenge && it.side() == Some(side));
        if !has_won_so {
            episodes.extend(challenges(side, blows));
        }
    }
    let finisher = finale.and_then(|timed| timed.blow.by.as_ref());
    episodes
        .sort_by_key(|it| (it.hero.is_some() && it.hero == finisher, it.kind == EpisodeKind::Challenges, it.span().1));

    for episode in episodes {
        let Some(last) = episode.blows.iter().rfind(|it| it.side() == Some(episode.side)) else { continue };
        if let Some(chapter) = chapters.iter_mut().find(|chapter| chapter.surveys(last)) {
            chapter.episodes.push(episode);
        }
    }
    chapters
}

/// Where all the ground is one side's or the other's, the loser's attack and then the winner's.
fn surveys<'a>(history: &GameHistory<'a>, blows: &[TimedBlow<'a>]) -> Vec<Episode<'a>> {
    let ground = |timed: &TimedBlow| timed.blow.place?.whose;
    if blows.iter().all(|timed| ground(timed).is_some()) {
        let front = |defender: &str| {
            let blows: Vec<_> = blows.iter().filter(|it| ground(it) == Some(defender)).copied().collect();
            let is_line = |place: &Place| ["left", "centre", "right"].contains(&place.part);
            let place = chief_place(blows.iter().filter_map(|it| it.blow.place).filter(is_line));
            Episode { kind: EpisodeKind::Front, blows, side: history.other(defender), place, hero: None }
        };
        return history.sides.map(front).into();
    }
    let phase = |blows: &[TimedBlow<'a>]| {
        let place = chief_place(blows.iter().filter_map(|it| it.blow.place));
        let [better, _] = better_and_worse(history, blows);
        Episode { kind: EpisodeKind::Phase, blows: blows.to_vec(), side: better.side, place, hero: None }
    };
    phases(blows).into_iter().map(phase).collect()
}

/// For each soldier who killed: his kills, his tries for the game, and his end.
fn careers<'a>(history: &GameHistory<'a>, blows: &[TimedBlow<'a>]) -> Vec<Episode<'a>> {
    let mut careers = Vec::new();
    for (hero, _) in history.actors_by_harm() {
        let is_counted = history.roll_call.iter().any(|entry| entry.actor == *hero && entry.figures > 0);
        let is_kill = |it: &TimedBlow| it.is_by(hero) && it.blow.is_final;
        let is_try = |it: &TimedBlow| it.is_by(hero) && it.blow.manner == Manner::Challenge;
        let is_end = |it: &TimedBlow| it.blow.is_final && it.blow.target == *hero;
        let blows: Vec<_> = blows.iter().filter(|it| is_kill(it) || is_try(it) || is_end(it)).copied().collect();
        let places: Vec<_> = blows.iter().filter(|it| is_kill(it)).map(|it| it.blow.place).collect();
        if is_counted && !places.is_empty() {
            let kind = if places.len() > 1 { EpisodeKind::Exploit } else { EpisodeKind::Single };
            careers.push(Episode { kind, blows, side: hero.side, place: common(places).flatten(), hero: Some(hero) });
        }
    }
    careers
}

/// In the order in which they ended, so that nobody is heard of after his death. All the shooting is one.
fn episodes_of_phase<'a>(history: &GameHistory<'a>, phase: &[TimedBlow<'a>]) -> Vec<Episode<'a>> {
    let is_fire = |it: &Episode| matches!(it.kind, EpisodeKind::Volleys | EpisodeKind::Firefight);
    let mut episodes: Vec<Episode> = Vec::new();
    for (key, blows) in group_blows(phase) {
        let episode = classify(history, key, blows);
        if !episode.did_harm() {
            continue;
        }
        match episodes.iter_mut().find(|other| is_fire(other) && is_fire(&episode)) {
            Some(other) => {
                let mut blows = [std::mem::take(&mut other.blows), episode.blows].concat();
                blows.sort_by_key(|timed| timed.index);
                *other = classify(history, GroupKey::Place(WIDE), blows);
            }
            None => episodes.push(episode),
        }
    }
    episodes.sort_by_key(|episode| episode.blows.iter().rfind(|it| it.blow.tells()).map(|it| it.index));
    episodes
}

fn group_blows<'a>(phase: &[TimedBlow<'a>]) -> Vec<(GroupKey<'a>, Vec<TimedBlow<'a>>)> {
    let mut groups: Vec<(GroupKey, Vec<TimedBlow>)> = Vec::new();
    for timed in phase {
        let key = match timed.blow.by {
            Some(_) => group_key(timed, phase),
            None => group_key_of_mishap(timed, phase, &groups),
        };
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, blows)) => blows.push(*timed),
            None => groups.push((key, vec![*timed])),
        }
    }
    groups
}

/// A mishap follows from the fighting that its victim was last in.
fn group_key_of_mishap<'a>(
    mishap: &TimedBlow<'a>,
    phase: &[TimedBlow<'a>],
    groups: &[(GroupKey<'a>, Vec<TimedBlow>)],
) -> GroupKey<'a> {
    let is_cause =
        |it: &&TimedBlow| it.index < mishap.index && it.blow.by.is_some() && it.blow.target == mishap.blow.target;
    let cause = phase.iter().rfind(is_cause);
    // Two who come to grief together where there are no places, as in a collision.
    let is_partner =
        |it: &TimedBlow| it.index + 1 == mishap.index && it.moment == mishap.moment && it.blow.how == mishap.blow.how;
    if cause.is_none_or(|it| it.blow.place.is_none())
        && let Some((key, _)) = groups.iter().find(|(_, blows)| blows.iter().any(is_partner))
    {
        return *key;
    }
    group_key(cause.unwrap_or(mishap), phase)
}

fn classify<'a>(history: &GameHistory<'a>, key: GroupKey, blows: Vec<TimedBlow<'a>>) -> Episode<'a> {
    let fighting: Vec<_> = blows.iter().filter(|it| it.blow.by.is_some()).copied().collect();
    let [better, worse] = better_and_worse(history, &fighting);
    if worse.worth_lost == 0 {
        return Episode { kind: EpisodeKind::Mishap, blows, side: better.side, place: None, hero: None };
    }
    let is_fire = fighting.iter().all(|it| it.blow.manner == Manner::Missile || !it.blow.tells());
    let is_mutual = better.worth_lost > 0;
    let (kind, place) = match key {
        GroupKey::Pair(_) if is_mutual => (EpisodeKind::Duel, None),
        GroupKey::Pair(_) | GroupKey::Target(_) => (EpisodeKind::Ordeal, None),
        GroupKey::Place(place) if is_fire && is_mutual => (EpisodeKind::Firefight, Some(place)),
        GroupKey::Place(place) if is_fire => (EpisodeKind::Volleys, Some(place)),
        GroupKey::Place(place) if is_mutual => (EpisodeKind::Melee, Some(place)),
        GroupKey::Place(place) => (EpisodeKind::Onslaught, Some(place)),
    };
    Episode { kind, blows, side: better.side, place, hero: None }
}

/// The one that lost less comes first.
fn better_and_worse<'a>(history: &GameHistory<'a>, blows: &[TimedBlow<'a>]) -> [SideTotals<'a>; 2] {
    let mut totals = history.sides.map(|side| SideTotals::of(side, blows));
    totals.sort_by_key(|side| side.worth_lost);
    totals
}

/// The place that comes up more often than all the others together.
fn chief_place(places: impl Iterator<Item = Place>) -> Option<Place> {
    let counts = ranked(places.map(|place| (place, 1)));
    let total: u32 = counts.iter().map(|(_, count)| count).sum();
    counts.first().filter(|(_, count)| 2 * count > total).map(|(place, _)| *place)
}

/// Each try, and the answer to it.
fn challenges<'a>(side: &'a str, blows: &[TimedBlow<'a>]) -> Option<Episode<'a>> {
    let is_try = |pair: &&[TimedBlow]| pair[0].blow.manner == Manner::Challenge && pair[0].side() == Some(side);
    let blows: Vec<_> = blows.windows(2).filter(is_try).flatten().copied().collect();
    (!blows.is_empty()).then_some(Episode { kind: EpisodeKind::Challenges, blows, side, place: None, hero: None })
}

/// A few runs with about the same harm in each, cut between moments.
fn phases<'s, 'a>(blows: &'s [TimedBlow<'a>]) -> Vec<&'s [TimedBlow<'a>]> {
    const LEAST: usize = 5;
    let count_harmful = |blows: &[TimedBlow]| blows.iter().filter(|timed| timed.blow.tells()).count();
    let is_fire =
        |blows: &[TimedBlow]| blows.iter().all(|it| matches!(it.blow.manner, Manner::Missile | Manner::Mishap));
    let share = count_harmful(blows).div_ceil(3).max(LEAST);
    let mut phases = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for moment in blows.chunk_by(|a, b| a.moment == b.moment) {
        // The first rush at a line that has only been shot at begins a phase of its own.
        let is_line = moment[0].blow.target.is_named && moment[0].blow.place.is_some();
        let is_rush = is_line && is_fire(&blows[..end]) && !is_fire(moment);
        let so_far = count_harmful(&blows[start..end]);
        // With no places to tell them apart by, episodes must not run on past anybody's end.
        let is_after_end =
            blows[start..end].iter().any(|it| it.blow.is_final) && blows.iter().all(|it| it.blow.place.is_none());
        if (so_far >= share && count_harmful(&blows[end..]) > 2) || (is_rush && so_far > 0) || is_after_end {
            phases.push(&blows[start..end]);
            start = end;
        }
        end += moment.len();
    }
    phases.push(&blows[start..]);
    phases
}

fn group_key<'a>(timed: &TimedBlow<'a>, phase: &[TimedBlow<'a>]) -> GroupKey<'a> {
    let target = &timed.blow.target;
    let is_only_foe = |foe: &Actor, of: &Actor| {
        phase
            .iter()
            .all(|it| it.blow.target != *of || !it.blow.tells() || it.blow.by.as_ref().is_none_or(|by| by == foe))
    };
    match (timed.blow.place, &timed.blow.by) {
        (Some(place), _) => GroupKey::Place(place),
        (None, Some(by)) if is_only_foe(by, target) && is_only_foe(target, by) => {
            GroupKey::Pair(if by.id < target.id { [&by.id, &target.id] } else { [&target.id, &by.id] })
        }
        _ => GroupKey::Target(&target.id),
    }
}
