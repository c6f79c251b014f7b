//! The forces, how they were drawn up, and what their commanders seem to have intended.

use serde::Serialize;

use super::party::Count;
use super::{Action, ranked};
use crate::rules::{Actor, Heading, Manner, Move, Place, RollCallEntry};

#[derive(Serialize)]
pub struct Force<'a> {
    pub side: &'a str,
    pub arms: Vec<Count<'a>>,
    pub total: u32,
    /// Those with names of their own.
    pub units: Vec<&'a Actor>,
    /// For no more than two arms, the most valuable first.
    pub stances: Vec<Stance<'a>>,
}

#[derive(Serialize, PartialEq)]
pub struct Stance<'a> {
    kind: &'a str,
    /// `screen`, `guard`, `massed` or `wings`.
    shape: &'static str,
    part: &'a str,
    /// How many of the arm stood so.
    count: u32,
    is_all: bool,
}

#[derive(Serialize)]
pub struct Plan<'a> {
    /// `stand`, `retire`, `advance`, `thrust` or `pincer`.
    pub aim: &'static str,
    /// Of a thrust.
    pub part: Option<&'a str>,
    /// The one of several arms that did nearly all the marching.
    pub arm: Option<&'a str>,
    /// The one of several named enemies who drew most of the early fire.
    pub mark: Option<&'a Actor>,
}

impl Plan<'_> {
    pub fn is_like(&self, other: &Self) -> bool {
        (self.aim, self.part, self.arm) == (other.aim, other.part, other.arm)
    }
}

impl Action<'_> {
    pub fn force<'s>(&'s self, side: &'s str) -> Force<'s> {
        let posts = || self.muster.iter().filter(move |post| post.actor.side == side && post.figures > 0);
        // One order for both sides, so that they can be compared.
        let kinds = ranked(self.muster.iter().map(|post| (post.actor.kind, post.worth)));
        let arm = |kind| posts().filter(|post| post.actor.kind == kind).collect::<Vec<_>>();
        let mut stances: Vec<_> = kinds.iter().filter_map(|(kind, _)| stance(&arm(*kind))).collect();
        // That the bulk of an army is in the middle is no news.
        stances.sort_by_key(|stance| stance.part == "centre");
        stances.truncate(2);
        let mut arms = Count::all(posts().map(|post| (&post.actor, post.figures)));
        arms.sort_by_key(|arm| (arm.title.is_some(), kinds.iter().position(|(kind, _)| *kind == arm.kind)));
        Force {
            side,
            arms,
            total: posts().map(|post| post.figures).sum(),
            units: posts().map(|post| &post.actor).filter(|actor| actor.is_named).collect(),
            stances,
        }
    }

    /// As the first third of the marching showed it.
    pub fn plan(&self, side: &str) -> Plan<'_> {
        let enemies = self.muster.iter().filter(|post| post.actor.side != side && post.actor.is_named).count();
        let shots = self.blows.iter().filter(|it| it.side() == Some(side) && it.blow.manner == Manner::Missile);
        let targets = ranked(shots.take(4).map(|struck| (&struck.blow.target, 1)));
        let mark = targets.first().filter(|(_, shots)| *shots >= 3 && enemies > 1).map(|(target, _)| *target);
        Plan { mark, ..self.plan_in(side, &self.moves[..self.opening_moves()]) }
    }

    /// Where the weight of the marching went afterwards, if that was to one part of the field.
    pub fn later_thrust(&self, side: &str) -> Option<&str> {
        let later = &self.moves[self.opening_moves()..];
        self.plan_in(side, later).part.filter(|_| later.len() >= 8)
    }

    fn opening_moves(&self) -> usize {
        (self.moves.len() / 3).max(10).min(self.moves.len())
    }

    fn plan_in<'s>(&self, side: &str, moves: &[&'s Move]) -> Plan<'s> {
        let own = |heading| moves.iter().filter(move |made| made.actor.side == side && made.heading == heading);
        let [forward, across, back] =
            [Heading::Forward, Heading::Across, Heading::Back].map(|it| own(it).count() as u32);
        let parts = ranked(own(Heading::Forward).filter_map(|made| Some((made.place?.part, 1))));
        let on = |wing| parts.iter().find(|(part, _)| *part == wing).map_or(0, |(_, count)| *count);
        let (aim, part) = match parts.first() {
            _ if back > forward + across => ("retire", None),
            _ if forward == 0 || 2 * forward < across + back => ("stand", None),
            Some((part, count)) if 5 * count >= 3 * forward => ("thrust", Some(*part)),
            _ if 3 * on("left").min(on("right")) >= forward => ("pincer", None),
            _ => ("advance", None),
        };
        // It is no news that an army advanced with what it mostly consists of.
        let is_choice = |kind| {
            let army = || self.muster.iter().filter(|post| post.actor.side == side && post.worth > 0);
            (2..=army().count() * 3 / 5).contains(&army().filter(|post| post.actor.kind == kind).count())
        };
        let arms = ranked(own(Heading::Forward).map(|made| (made.actor.kind, 1)));
        let arm = arms.first().filter(|(kind, count)| 4 * count >= 3 * forward && forward >= 3 && is_choice(*kind));
        Plan { aim, part, arm: arm.map(|(kind, _)| *kind), mark: None }
    }
}

/// How one arm stood, if there was anything to remark in it.
fn stance<'a>(posts: &[&'a RollCallEntry]) -> Option<Stance<'a>> {
    let (kind, all) = (posts.first()?.actor.kind, posts.len() as u32);
    let parts = ranked(posts.iter().filter_map(|post| post.place).map(|Place { part, .. }| (part, 1)));
    let on = |wanted| parts.iter().find(|(part, _)| *part == wanted).map_or(0, |(_, count)| *count);
    let in_front = posts.iter().filter(|post| post.is_in_front).count() as u32;
    let (shape, part, count) = match *parts.first()? {
        _ if all < 2 => return None,
        _ if in_front == all && all >= 4 && on("left") > 0 && on("right") > 0 => ("screen", "front", all),
        _ if 3 * on("guard") >= all && on("guard") > 1 => ("guard", "guard", on("guard")),
        (part, count) if 5 * count >= 3 * all => ("massed", part, count),
        _ if 3 * on("left").min(on("right")) >= all => ("wings", "wings", on("left") + on("right")),
        _ => return None,
    };
    Some(Stance { kind, shape, part, count, is_all: count == all })
}
