//! A turn boiled down to what a report would say of it.

use std::cmp::Reverse;
use std::mem::discriminant;

use serde::Serialize;

use super::event::{Deed, Fall, Move, Step, Volley};
use super::ground::{MELEE_RANGE, Zone};
use super::tables::Trial;
use super::unit::{Arm, Tag};
use crate::rules::seat::{ByColour, Colour};

/// Units of one side that did the same thing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    pub step: Step,
    pub defending: bool,
    pub units: Vec<Tag>,
    pub is_whole_force: bool,
    /// The range to the enemy, if it is the same for all.
    pub range: Option<u8>,
}

impl Group {
    /// The most notable first.
    pub fn all(moves: &[Move], defending: bool, present: usize) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for Move { unit, step, range, .. } in moves {
            match groups.iter_mut().find(|group| group.is_like(*step)) {
                Some(group) => {
                    group.units.push(unit.clone());
                    group.is_whole_force = group.units.len() == present && present > 2;
                    group.range = group.range.filter(|_| group.range == *range);
                }
                None => groups.push(Self {
                    step: *step,
                    defending,
                    units: vec![unit.clone()],
                    is_whole_force: false,
                    range: *range,
                }),
            }
        }
        groups.sort_by_key(Self::rank);
        groups
    }

    fn is_like(&self, step: Step) -> bool {
        match (self.step, step) {
            (Step::Shifted { to, .. }, Step::Shifted { to: same, .. }) => to == same,
            (own, other) => own == other,
        }
    }

    fn rank(&self) -> u8 {
        match self.step {
            Step::Escaped => 0,
            Step::Charged => 1,
            Step::Advanced if self.defending => 2,
            Step::Crossed => 3,
            Step::Retired => 4,
            Step::Shifted { .. } => 5,
            Step::Advanced => 6,
            Step::Balked => 7,
            Step::Delayed => 8,
            Step::SentFigure { .. } => 9,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Account {
    turn: u8,
    /// Each side's most notable move.
    #[serde(skip)]
    moves: Vec<Group>,
    headline: Option<Group>,
    /// In the order in which the sides opened fire.
    fire: Vec<Fire>,
    melee_zones: Vec<Zone>,
    at_works: bool,
    lost_in_melee: ByColour<u16>,
    destroyed: Vec<Tag>,
    routed: Vec<Tag>,
    pinned: Vec<Tag>,
    leaderless: Vec<Tag>,
    /// Morale tests and withdrawal dice.
    tests: usize,
    failed: usize,
}

/// All of one side's shooting.
#[derive(Clone, Debug, PartialEq, Serialize)]
struct Fire {
    side: Colour,
    weapons: Weapons,
    dice: usize,
    /// Of the twenty faces of every die, how many would have hit.
    chances: usize,
    hits: usize,
    felled: usize,
    /// The units that lost figures, the worst hit first.
    sufferers: Vec<Tag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Weapons {
    Guns,
    Spears,
    Firearms,
    Mixed,
}

impl Account {
    pub fn of(turn: u8, deeds: &[Deed]) -> Self {
        let mut account = Self { turn, ..Self::default() };
        let mut volleys = Vec::new();
        for deed in deeds {
            match deed {
                Deed::Moved(moved) => {
                    account.moves.extend(moved.groups.first().cloned());
                    moved
                        .moves
                        .iter()
                        .flat_map(|one| [one.withdrawal, one.close])
                        .flatten()
                        .for_each(|roll| account.note_test(roll.passed));
                }
                Deed::Volley(volley) => {
                    volleys.push(volley);
                    volley.falls.iter().for_each(|fall| account.note_fall(fall));
                }
                Deed::Melee(melee) => {
                    account.at_works = melee.at_works && (account.at_works || account.melee_zones.is_empty());
                    account.melee_zones.push(melee.zone);
                    for duel in &melee.duels {
                        account.lost_in_melee[duel.fall.unit.side] += 1;
                        account.note_fall(&duel.fall);
                    }
                }
                Deed::Test(test) => {
                    account.note_test(test.roll.passed);
                    if test.routed {
                        account.routed.push(test.unit.clone());
                    } else if test.trial == Trial::Pinned && !test.roll.passed {
                        account.pinned.push(test.unit.clone());
                    }
                }
                Deed::Deployed(_) | Deed::Fought { .. } => {}
            }
        }
        account.leaderless.retain(|unit| !account.destroyed.contains(unit) && !account.routed.contains(unit));
        if let Some(first) = volleys.first().map(|volley| volley.unit.side) {
            account.fire.extend([first, !first].into_iter().filter_map(|side| Fire::of(side, &volleys)));
        }
        account
    }

    /// Each turn's most notable move that is not more of the same, so that a long approach is told once.
    pub fn choose_headlines(accounts: &mut [Self]) {
        let mut told = [None; 2];
        for account in accounts {
            let is_news = |group: &&Group| {
                matches!(group.step, Step::Charged | Step::Escaped)
                    || told[usize::from(group.defending)] != Some(discriminant(&group.step))
            };
            account.headline = account.moves.iter().filter(is_news).min_by_key(|group| group.rank()).cloned();
            if let Some(group) = &account.headline {
                told[usize::from(group.defending)] = Some(discriminant(&group.step));
            }
        }
    }

    fn note_test(&mut self, passed: bool) {
        self.tests += 1;
        self.failed += usize::from(!passed);
    }

    fn note_fall(&mut self, fall: &Fall) {
        if fall.was_last {
            self.destroyed.push(fall.unit.clone());
        } else if fall.was_leader {
            self.leaderless.push(fall.unit.clone());
        }
    }
}

impl Fire {
    fn of(side: Colour, volleys: &[&Volley]) -> Option<Self> {
        let own = || volleys.iter().filter(|volley| volley.unit.side == side);
        let weapons = own().map(|volley| match volley {
            _ if volley.unit.arm == Arm::Gun => Weapons::Guns,
            _ if volley.reach <= MELEE_RANGE => Weapons::Spears,
            _ => Weapons::Firearms,
        });
        let weapons = weapons.reduce(|one, other| if one == other { one } else { Weapons::Mixed })?;
        let falls = || own().flat_map(|volley| &volley.falls);
        let mut sufferers: Vec<_> = falls().map(|fall| fall.unit.clone()).collect();
        sufferers.sort_by_cached_key(|unit| (Reverse(falls().filter(|fall| fall.unit == *unit).count()), unit.letter));
        sufferers.dedup();
        Some(Self {
            side,
            weapons,
            dice: own().map(|volley| volley.faces.len()).sum(),
            chances: own().map(|volley| volley.faces.len() * usize::from(volley.need)).sum(),
            hits: own().map(|volley| volley.hits).sum(),
            felled: falls().count(),
            sufferers,
        })
    }
}
