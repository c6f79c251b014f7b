//! What a commander seems to have intended, to judge by his moves.

use serde::Serialize;

use super::counting::ranked;
use super::moves_and_blows::GameHistory;
use crate::rules::{Actor, Heading, Manner, Move};

#[derive(Serialize)]
pub struct Strategy<'a> {
    /// `stand`, `retire`, `advance`, `thrust` or `pincer`.
    pub aim: &'static str,
    /// Of a thrust.
    pub part: Option<&'a str>,
    /// The one of several arms that did nearly all the marching.
    pub arm: Option<&'a str>,
    /// The one of several named enemies who drew most of the early fire.
    pub mark: Option<&'a Actor>,
}

impl<'a> Strategy<'a> {
    /// As the first third of the marching showed it.
    pub fn opening(history: &GameHistory<'a>, side: &str) -> Self {
        let enemies = history.roll_call.iter().filter(|entry| entry.actor.side != side && entry.actor.is_named).count();
        let shots = history.blows.iter().filter(|it| it.side() == Some(side) && it.blow.manner == Manner::Missile);
        let targets = ranked(shots.take(4).map(|timed| (&timed.blow.target, 1)));
        let mark = targets.first().filter(|(_, shots)| *shots >= 3 && enemies > 1).map(|(target, _)| *target);
        Self { mark, ..Self::of_moves(history, side, &history.moves[..opening_length(history)]) }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.aim == other.aim && self.part == other.part && self.arm == other.arm
    }

    fn of_moves(history: &GameHistory, side: &str, moves: &[&Move]) -> Self {
        let own = |heading| moves.iter().filter(move |made| made.actor.side == side && made.heading == heading);
        let forward = own(Heading::Forward).count() as u32;
        let across = own(Heading::Across).count() as u32;
        let back = own(Heading::Back).count() as u32;
        let parts = ranked(own(Heading::Forward).filter_map(|made| Some((made.place?.part, 1))));
        let on = |wing| parts.iter().find(|(part, _)| *part == wing).map_or(0, |(_, count)| *count);
        let (aim, part) = if back > forward + across {
            ("retire", None)
        } else if forward == 0 || 2 * forward < across + back {
            ("stand", None)
        } else if let Some((part, count)) = parts.first()
            && 5 * count >= 3 * forward
        {
            ("thrust", Some(*part))
        } else if 3 * on("left").min(on("right")) >= forward {
            ("pincer", None)
        } else {
            ("advance", None)
        };
        // It is no news that an army advanced with what it mostly consists of.
        let is_choice = |kind| {
            let army = || history.roll_call.iter().filter(|entry| entry.actor.side == side && entry.worth > 0);
            (2..=army().count() * 3 / 5).contains(&army().filter(|entry| entry.actor.kind == kind).count())
        };
        let arms = ranked(own(Heading::Forward).map(|made| (made.actor.kind, 1)));
        let arm = arms.first().filter(|(kind, count)| 4 * count >= 3 * forward && forward >= 3 && is_choice(*kind));
        Self { aim, part, arm: arm.map(|(kind, _)| *kind), mark: None }
    }
}

/// Where the weight of the marching went after the opening, if that was to one part of the field.
pub fn later_thrust<'a>(history: &GameHistory<'a>, side: &str) -> Option<&'a str> {
    let later = &history.moves[opening_length(history)..];
    if later.len() < 8 {
        return None;
    }
    Strategy::of_moves(history, side, later).part
}

fn opening_length(history: &GameHistory) -> usize {
    (history.moves.len() / 3).max(10).min(history.moves.len())
}
