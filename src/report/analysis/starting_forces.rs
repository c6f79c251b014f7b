//! A side's forces at the start, and how they were drawn up.

use serde::Serialize;

use super::counting::ranked;
use super::moves_and_blows::GameHistory;
use super::side_totals::FigureCount;
use crate::rules::{Actor, Place, RollCallEntry};

#[derive(Serialize)]
pub struct Force<'a> {
    pub side: &'a str,
    pub arms: Vec<FigureCount<'a>>,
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

impl<'a> Force<'a> {
    pub fn of(history: &'a GameHistory, side: &'a str) -> Self {
        let entries = || history.roll_call.iter().filter(move |entry| entry.actor.side == side && entry.figures > 0);
        // One order for both sides, so that they can be compared.
        let kinds = ranked(history.roll_call.iter().map(|entry| (entry.actor.kind, entry.worth)));
        let arm = |kind| entries().filter(|entry| entry.actor.kind == kind).collect::<Vec<_>>();
        let mut stances: Vec<_> = kinds.iter().filter_map(|(kind, _)| stance(&arm(*kind))).collect();
        // That the bulk of an army is in the middle is no news.
        stances.sort_by_key(|stance| stance.part == "centre");
        stances.truncate(2);
        let mut arms = FigureCount::all(entries().map(|entry| (&entry.actor, entry.figures)));
        arms.sort_by_key(|arm| (arm.title.is_some(), kinds.iter().position(|(kind, _)| *kind == arm.kind)));
        Self {
            side,
            arms,
            total: entries().map(|entry| entry.figures).sum(),
            units: entries().map(|entry| &entry.actor).filter(|actor| actor.is_named).collect(),
            stances,
        }
    }
}

/// How one arm stood, if there was anything to remark in it.
fn stance<'a>(entries: &[&'a RollCallEntry]) -> Option<Stance<'a>> {
    let kind = entries.first()?.actor.kind;
    let all = entries.len() as u32;
    if all < 2 {
        return None;
    }
    let parts = ranked(entries.iter().filter_map(|entry| entry.place).map(|Place { part, .. }| (part, 1)));
    let on = |wanted| parts.iter().find(|(part, _)| *part == wanted).map_or(0, |(_, count)| *count);
    let in_front = entries.iter().filter(|entry| entry.is_in_front).count() as u32;
    let (chief_part, chief_count) = *parts.first()?;
    let stance = |shape, part, count| Some(Stance { kind, shape, part, count, is_all: count == all });
    if in_front == all && all >= 4 && on("left") > 0 && on("right") > 0 {
        stance("screen", "front", all)
    } else if 3 * on("guard") >= all && on("guard") > 1 {
        stance("guard", "guard", on("guard"))
    } else if 5 * chief_count >= 3 * all {
        stance("massed", chief_part, chief_count)
    } else if 3 * on("left").min(on("right")) >= all {
        stance("wings", "wings", on("left") + on("right"))
    } else {
        None
    }
}
