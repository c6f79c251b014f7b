//! What one side dealt and suffered in some of the fighting.

use serde::Serialize;

use super::counting::{common, ranked};
use super::moves_and_blows::TimedBlow;
use crate::rules::{Actor, Blow, Manner};

#[derive(Serialize)]
pub struct SideTotals<'a> {
    pub side: &'a str,
    /// Those who did harm, the most first.
    pub strikers: Vec<&'a Actor>,
    /// Their kind and their weapon, or `any` if they differed.
    pub arm: &'a str,
    pub how: &'a str,
    /// The missile that felled the most, and how many.
    pub chief: Option<FigureCount<'a>>,
    /// Missiles only.
    pub tries: u32,
    pub hits: u32,
    /// Tries for the whole game.
    pub challenges: usize,
    /// Those who were harmed, the most first.
    pub sufferers: Vec<&'a Actor>,
    pub lost: Vec<FigureCount<'a>>,
    /// All that is in `lost`.
    pub toll: u32,
    pub worth_lost: u32,
    pub wounds: Vec<FigureCount<'a>>,
    /// The blows that finished one of its own.
    pub ends: Vec<&'a Blow>,
}

#[derive(Serialize, PartialEq)]
pub struct FigureCount<'a> {
    pub kind: &'a str,
    pub title: Option<&'a str>,
    pub count: u32,
}

impl<'a> FigureCount<'a> {
    /// By kind, the most first, and after them any who have a title.
    pub fn all(figures: impl IntoIterator<Item = (&'a Actor, u32)>) -> Vec<Self> {
        let figures = figures.into_iter().filter(|(_, count)| *count > 0);
        let counts = ranked(figures.map(|(actor, count)| ((actor.kind, actor.title), count)));
        let mut counts: Vec<_> = counts.into_iter().map(|((kind, title), count)| Self { kind, title, count }).collect();
        counts.sort_by_key(|count| count.title.is_some());
        counts
    }
}

impl<'a> SideTotals<'a> {
    pub fn of(side: &'a str, blows: &[TimedBlow<'a>]) -> Self {
        let dealt = || blows.iter().filter(|timed| timed.side() == Some(side)).map(|timed| timed.blow);
        let landed = || dealt().filter(|blow| blow.tells());
        let shots = || dealt().filter(|blow| blow.manner == Manner::Missile);
        let taken = || blows.iter().map(|timed| timed.blow).filter(|blow| blow.target.side == side && blow.tells());
        let most_first = |harm: Vec<_>| ranked(harm).into_iter().map(|(actor, _)| actor).collect::<Vec<&Actor>>();
        let strikers = most_first(landed().filter_map(|blow| Some((blow.by.as_ref()?, blow.worth))).collect());
        let weapons = ranked(shots().map(|blow| (blow.how, blow.fallen)));
        let wounds = ranked(taken().flat_map(|blow| &blow.wounds).map(|wound| (*wound, 1)));
        Self {
            side,
            arm: common(strikers.iter().map(|actor| actor.kind)).unwrap_or("any"),
            how: common(landed().map(|blow| blow.how)).unwrap_or("any"),
            strikers,
            chief: weapons.first().map(|&(kind, count)| FigureCount { kind, title: None, count }),
            tries: shots().map(|blow| blow.tries).sum(),
            hits: shots().map(|blow| blow.hits).sum(),
            challenges: dealt().filter(|blow| blow.manner == Manner::Challenge).count(),
            sufferers: most_first(taken().map(|blow| (&blow.target, blow.worth)).collect()),
            lost: FigureCount::all(taken().map(|blow| (&blow.target, blow.fallen))),
            toll: taken().map(|blow| blow.fallen).sum(),
            worth_lost: taken().map(|blow| blow.worth).sum(),
            wounds: wounds.into_iter().map(|(kind, count)| FigureCount { kind, title: None, count }).collect(),
            ends: taken().filter(|blow| blow.is_final).collect(),
        }
    }
}
