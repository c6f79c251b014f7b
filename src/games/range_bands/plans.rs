//! The plans among which the built-in player chooses: how to deploy, who attacks, and who waits.

use super::check::Shift;
use super::ground::{Figures, MELEE_RANGE, Zone};
use super::legal_orders::shifting;
use super::order::{Command, Posting, Stance, Who};
use super::position::RangeBands;
use super::unit::{Arm, Unit};
use crate::rules::seat::Colour;

/// The turns that an assault needs, once it has arrived.
const TIME_TO_FIGHT: u8 = 4;

pub type Commands = Vec<(Who, Command)>;

/// The usual one first. Some may be illegal.
pub fn deployments(game: &RangeBands, side: Colour) -> Vec<Vec<Posting>> {
    let zones = &game.ground.zones;
    let layouts = if side == game.defender {
        let strongpoints = [&[Zone::Centre][..], &[Zone::Left], &[Zone::Centre, Zone::Left]];
        [&zones[..]].into_iter().chain(strongpoints).map(|held| dealt_out(game, held)).collect()
    } else {
        let orders = [true, false]
            .into_iter()
            .flat_map(|shooters_first| (0..zones.len()).map(move |first| (shooters_first, first)));
        orders.map(|(shooters_first, first)| massed_by_arm(game, shooters_first, first)).collect::<Vec<_>>()
    };
    let mut deployments = vec![game.postings(side)];
    for layout in layouts {
        let mut laid_out = game.clone();
        for (index, figures) in layout {
            laid_out.units[index].figures = figures;
        }
        let postings = laid_out.postings(side);
        if !deployments.contains(&postings) {
            deployments.push(postings);
        }
    }
    deployments
}

/// Every unit shared among the `held` zones, with a picket of one in each other. Each part of a unit fires a volley
/// of its own, and the first hit of a volley counts for two.
fn dealt_out(game: &RangeBands, held: &[Zone]) -> Vec<(usize, Figures)> {
    let mut pickets: Vec<_> = game.ground.zones.iter().filter(|zone| !held.contains(zone)).collect();
    let mut line = held.iter().cycle();
    let deal = |(index, unit): (usize, &Unit)| {
        let mut figures = Figures::default();
        for figure in 0..unit.strength() {
            let picket = if figure == 0 && unit.tag.arm != Arm::Gun { pickets.pop() } else { None };
            figures[*picket.or_else(|| line.next()).unwrap_or(&Zone::Centre)] += 1;
        }
        (index, figures)
    };
    game.force(game.defender).map(deal).collect()
}

/// Like with like, filling the zones in turn from the `first`.
fn massed_by_arm(game: &RangeBands, shooters_first: bool, first: usize) -> Vec<(usize, Figures)> {
    let zones = &game.ground.zones;
    let mut units: Vec<_> = game.force(!game.defender).collect();
    units.sort_by_key(|(_, unit)| (unit.weapon.reach(), unit.tag.arm == Arm::Horse));
    if shooters_first {
        units.reverse();
    }
    let count = units.len();
    let post = |(place, (index, unit)): (usize, (usize, &Unit))| {
        let mut figures = Figures::default();
        figures[zones[(first + place * zones.len() / count) % zones.len()]] = unit.strength();
        (index, figures)
    };
    units.into_iter().enumerate().map(post).collect()
}

/// How a unit is to fight for the rest of the battle.
#[derive(Clone, Copy, PartialEq)]
pub enum Plan {
    /// On the standing order that it has.
    AsBefore,
    Discretion,
    Hold,
    Retreat,
    /// Straight in, under the fire of any guns.
    Assault,
    /// Those with firearms stand at their own range, and the rest go in.
    Firefight,
    /// Roll up the weak zones, and gather out of range for one blow at the strong.
    Concentrate,
}

impl Plan {
    pub const CHANGES: [Self; 6] =
        [Self::Discretion, Self::Hold, Self::Retreat, Self::Assault, Self::Firefight, Self::Concentrate];

    /// What it comes to in this turn.
    pub fn stance(self, game: &RangeBands, unit: &Unit) -> Stance {
        match self {
            Self::AsBefore => unit.stance,
            Self::Discretion => Stance::Discretion,
            Self::Retreat if game.can_retreat(unit) => Stance::Retreat(None),
            Self::Hold | Self::Retreat => Stance::Hold,
            _ if unit.tag.arm == Arm::Gun => at_own_range(game, unit),
            Self::Firefight if unit.weapon.reach() > MELEE_RANGE => at_own_range(game, unit),
            Self::Concentrate if awaits_friends(game, unit) => Stance::Hold,
            Self::Assault | Self::Firefight | Self::Concentrate => Stance::Advance(None),
        }
    }
}

/// Whether it is just out of the enemy's reach, and has time to wait there for friends who are on their way.
fn awaits_friends(game: &RangeBands, unit: &Unit) -> bool {
    let side = unit.side();
    let (Some(zone), Some(range)) = (unit.figures.zones().next(), game.range(unit)) else { return false };
    let danger = game.force_in(!side, zone).map(|(_, enemy)| enemy.weapon.reach()).max().unwrap_or(0).max(MELEE_RANGE);
    let is_coming = |friend: &Unit| match friend.figures.zones().next() {
        Some(other) if other != zone => 3 * game.figures_in(!side, other) <= game.figures_in(!side, zone),
        _ => game.range(friend) > Some(range),
    };
    range == danger + 1
        && game.last_turn - game.turn > range + TIME_TO_FIGHT
        && game.force(side).any(|(_, friend)| friend.tag.arm != Arm::Gun && is_coming(friend))
}

/// To the band from which it can just reach the nearest enemy.
fn at_own_range(game: &RangeBands, unit: &Unit) -> Stance {
    let Some(range) = game.range(unit) else { return Stance::Discretion };
    let to_go = range.cast_signed() - unit.weapon.reach().cast_signed();
    if to_go > 0 { Stance::Advance(Some(unit.band + to_go * game.forward(unit))) } else { Stance::Hold }
}

/// A figure, or an idle unit, towards each zone where the side is worse off than in the one that it leaves.
pub fn reinforcements(game: &RangeBands, side: Colour) -> Vec<Commands> {
    let mut shifts: Vec<Shift> = Vec::new();
    for shift in game.open_shifts(side).filter(|shift| game.figures_in(!side, shift.to) > 0) {
        if shifts.iter().all(|other| (other.from, other.to) != (shift.from, shift.to)) {
            shifts.push(shift);
        }
    }
    let into = |zone: &Zone| {
        shifts.iter().filter(|shift| shift.to == *zone).flat_map(|shift| shifting(game, *shift).commands).collect()
    };
    game.ground.zones.iter().map(into).collect()
}
