//! Sums up a turn's events for a report: who moved, who fired, and who fell.

use std::cmp::Reverse;
use std::mem::discriminant;

use super::event::{EventKind, Fall, FireSummary, Move, MoveGroup, Step, TurnSummary, Volley, Weapons};
use super::ground::MELEE_RANGE;
use super::table_reader::MoraleTest;
use super::unit::Arm;
use crate::rules::seat::Colour;

/// The most notable first. `present` is how many units the side had on the field.
pub fn group_moves(moves: &[Move], defending: bool, present: usize) -> Vec<MoveGroup> {
    let mut groups: Vec<MoveGroup> = Vec::new();
    for Move { unit, step, range, .. } in moves {
        match groups.iter_mut().find(|group| are_alike(group.step, *step)) {
            Some(group) => {
                group.units.push(unit.clone());
                group.is_whole_force = group.units.len() == present && present > 2;
                if group.range != *range {
                    group.range = None;
                }
            }
            None => groups.push(MoveGroup {
                step: *step,
                defending,
                units: vec![unit.clone()],
                is_whole_force: false,
                range: *range,
            }),
        }
    }
    groups.sort_by_key(rank);
    groups
}

fn are_alike(one: Step, other: Step) -> bool {
    match (one, other) {
        (Step::Shifted { to, .. }, Step::Shifted { to: same, .. }) => to == same,
        _ => one == other,
    }
}

/// The lowest is the most notable.
fn rank(group: &MoveGroup) -> u8 {
    match group.step {
        Step::Escaped => 0,
        Step::Charged => 1,
        Step::Advanced if group.defending => 2,
        Step::Crossed => 3,
        Step::Retired => 4,
        Step::Shifted { .. } => 5,
        Step::Advanced => 6,
        Step::Balked => 7,
        Step::Delayed => 8,
        Step::SentFigure { .. } => 9,
    }
}

pub fn of_turn(turn: u8, events: &[EventKind]) -> TurnSummary {
    let mut summary = TurnSummary { turn, ..TurnSummary::default() };
    let mut volleys = Vec::new();
    for event in events {
        match event {
            EventKind::Moved(moved) => {
                summary.moves.extend(moved.groups.first().cloned());
                for roll in moved.moves.iter().flat_map(|one| [one.withdrawal, one.close]).flatten() {
                    count_test(&mut summary, roll.passed);
                }
            }
            EventKind::Volley(volley) => {
                volleys.push(volley);
                for fall in &volley.falls {
                    count_fall(&mut summary, fall);
                }
            }
            EventKind::Melee(melee) => {
                summary.at_works = melee.at_works && (summary.at_works || summary.melee_zones.is_empty());
                summary.melee_zones.push(melee.zone);
                for duel in &melee.duels {
                    summary.lost_in_melee[duel.fall.unit.side] += 1;
                    count_fall(&mut summary, &duel.fall);
                }
            }
            EventKind::Test(test) => {
                count_test(&mut summary, test.roll.passed);
                if test.routed {
                    summary.routed.push(test.unit.clone());
                } else if test.trial == MoraleTest::Pinned && !test.roll.passed {
                    summary.pinned.push(test.unit.clone());
                }
            }
            EventKind::Deployed(_) | EventKind::Fought { .. } => {}
        }
    }
    summary.leaderless.retain(|unit| !summary.destroyed.contains(unit) && !summary.routed.contains(unit));
    if let Some(first) = volleys.first().map(|volley| volley.unit.side) {
        summary.fire.extend([first, !first].into_iter().filter_map(|side| fire_of(side, &volleys)));
    }
    summary
}

/// Each turn's most notable move that is not more of the same, so that a long approach is told once.
pub fn choose_headlines(summaries: &mut [TurnSummary]) {
    let mut told = [None; 2];
    for summary in summaries {
        let is_news = |group: &&MoveGroup| {
            matches!(group.step, Step::Charged | Step::Escaped)
                || told[usize::from(group.defending)] != Some(discriminant(&group.step))
        };
        summary.headline = summary.moves.iter().filter(is_news).min_by_key(|group| rank(group)).cloned();
        if let Some(group) = &summary.headline {
            told[usize::from(group.defending)] = Some(discriminant(&group.step));
        }
    }
}

fn count_test(summary: &mut TurnSummary, passed: bool) {
    summary.tests += 1;
    summary.failed += usize::from(!passed);
}

fn count_fall(summary: &mut TurnSummary, fall: &Fall) {
    if fall.was_last {
        summary.destroyed.push(fall.unit.clone());
    } else if fall.was_leader {
        summary.leaderless.push(fall.unit.clone());
    }
}

fn fire_of(side: Colour, volleys: &[&Volley]) -> Option<FireSummary> {
    let own = || volleys.iter().filter(|volley| volley.unit.side == side);
    let weapons = own().map(|volley| {
        if volley.unit.arm == Arm::Gun {
            Weapons::Guns
        } else if volley.reach <= MELEE_RANGE {
            Weapons::Spears
        } else {
            Weapons::Firearms
        }
    });
    let weapons = weapons.reduce(|one, other| if one == other { one } else { Weapons::Mixed })?;
    let falls = || own().flat_map(|volley| &volley.falls);
    let mut sufferers: Vec<_> = falls().map(|fall| fall.unit.clone()).collect();
    sufferers.sort_by_cached_key(|unit| (Reverse(falls().filter(|fall| fall.unit == *unit).count()), unit.letter));
    sufferers.dedup();
    Some(FireSummary {
        side,
        weapons,
        dice: own().map(|volley| volley.faces.len()).sum(),
        chances: own().map(|volley| volley.faces.len() * usize::from(volley.need)).sum(),
        hits: own().map(|volley| volley.hits).sum(),
        felled: falls().count(),
        sufferers,
    })
}
