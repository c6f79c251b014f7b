//! Shooting, and what becomes of a figure that is lost.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::event::{EventKind, Fall, LeaderDie, Volley};
use super::ground::{HOME, Zone};
use super::position::RangeBands;
use super::table_reader::Cover;
use super::unit::{Fate, Unit};
use crate::dice::{Dice, DiceCall, Role};
use crate::rules::seat::{ByColour, Colour};

const LOSSES_THAT_PIN: u8 = 2;
/// A casualty card is one of four suits, and the first kills.
const SUITS: u16 = 4;

impl RangeBands {
    pub(super) fn shoot(&mut self, dice: &mut dyn Dice, events: &mut Vec<EventKind>) {
        let parties = |side| {
            let in_zone = |zone| self.force_in(side, zone).map(move |(index, _)| (index, zone));
            Zone::ALL.into_iter().flat_map(in_zone).collect::<VecDeque<_>>()
        };
        let mut waiting = ByColour::new(parties);
        loop {
            let next =
                |side: Colour| waiting[side].iter().position(|(index, zone)| self.target(*index, *zone).is_some());
            let (side, place, card) = match (next(self.defender), next(!self.defender)) {
                (Some(defenders), Some(attackers)) if self.cards.sequence => match draw_for_the_shot(dice) {
                    1 => (self.defender, defenders, Some(1)),
                    face => (!self.defender, attackers, Some(face)),
                },
                (Some(place), _) => (self.defender, place, None),
                (None, Some(place)) => (!self.defender, place, None),
                (None, None) => return,
            };
            if side != self.defender && !self.cards.sequence {
                waiting[self.defender].clear();
            }
            let Some((index, zone)) = waiting[side].remove(place) else { return };
            events.extend(self.volley(index, zone, card, dice).map(EventKind::Volley));
        }
    }

    /// The enemy that was named, if he can be shot; otherwise the nearest, and of those the strongest.
    fn target(&self, index: usize, zone: Zone) -> Option<usize> {
        let unit = &self.units[index];
        if unit.figures[zone] == 0 {
            return None;
        }
        let is_screened = |enemy: &Unit| {
            let between = unit.band.min(enemy.band) + 1..unit.band.max(enemy.band);
            self.force_in(unit.side(), zone).any(|(_, friend)| between.contains(&friend.band))
        };
        self.force_in(!unit.side(), zone)
            .filter(|(_, enemy)| unit.range_to(enemy) <= unit.weapon.reach() && !is_screened(enemy))
            .min_by_key(|(other, enemy)| {
                (unit.target != Some(*other), unit.range_to(enemy), Reverse(enemy.figures[zone]))
            })
            .map(|(other, _)| other)
    }

    fn cover(&self, unit: &Unit, zone: Zone) -> Cover {
        if self.is_in_works(unit, zone) {
            Cover::Walls
        } else if unit.pinned || self.ground.is_rough(zone, unit.band) {
            Cover::Prone
        } else if unit.close_order || (self.ground.square && self.defends(unit) && unit.band <= HOME) {
            Cover::Massed
        } else {
            Cover::Open
        }
    }

    fn volley(&mut self, index: usize, zone: Zone, card: Option<u16>, dice: &mut dyn Dice) -> Option<Volley> {
        let target = self.target(index, zone)?;
        let unit = &self.units[index];
        let enemy = &self.units[target];
        let range = unit.range_to(enemy);
        let cover = self.cover(enemy, zone);
        let need = unit.weapon.hits_on(range, cover);
        let count = unit.figures[zone] * unit.tag.arm.dice_a_figure();
        let call = || unit.tag.call("shot", Role::Shot).against([&enemy.tag.name]);
        dice.call(&|| call().dice(count.into(), 20).needing(1..=need.into()));
        let faces: Vec<_> = (0..count).map(|_| dice.roll(20)).collect();
        let hits = faces.iter().filter(|face| **face <= need.into()).count();
        let lost = hits.div_ceil(2).min(enemy.figures[zone].into());
        let firer = unit.tag.clone();
        let reach = unit.weapon.reach();

        let falls = (0..lost).map(|_| self.shoot_down(target, zone, dice)).collect();
        let target = self.units[target].tag.clone();
        Some(Volley { card, unit: firer, reach, target, zone, range, cover, need, faces, hits, falls })
    }

    fn shoot_down(&mut self, index: usize, zone: Zone, dice: &mut dyn Dice) -> Fall {
        let unit = &mut self.units[index];
        unit.this_turn.lost_to_fire += 1;
        unit.pinned |= unit.this_turn.lost_to_fire >= LOSSES_THAT_PIN;
        self.shot[unit.side()] += 1;
        let card = self.cards.casualties.then(|| {
            dice.call(&|| unit.tag.call("card", Role::Lot).dice(1, SUITS));
            dice.roll(SUITS)
        });
        let is_dead = card.map_or(self.shot[unit.side()] % 2 == 1, |suit| suit == 1);
        Fall { card, ..self.lose_figure(index, zone, if is_dead { Fate::Dead } else { Fate::Wounded }, dice) }
    }

    pub(super) fn lose_figure(&mut self, index: usize, zone: Zone, fate: Fate, dice: &mut dyn Dice) -> Fall {
        let unit = &mut self.units[index];
        let had = unit.strength();
        // The last figure takes the leader with him, and there is no die of one side.
        let leader_die = (unit.leader && had > 1).then(|| {
            dice.call(&|| unit.tag.call("leader", Role::Lot).dice(1, had.into()));
            LeaderDie { sides: had, face: dice.roll(had.into()) }
        });
        let was_leader = leader_die.map_or(unit.leader, |die| die.face == 1);
        unit.leader &= !was_leader;
        unit.figures[zone] -= 1;
        match fate {
            Fate::Dead => unit.toll.dead += 1,
            Fate::Wounded => unit.toll.wounded += 1,
            Fate::Fled => unit.toll.fled += 1,
        }
        Fall { unit: unit.tag.clone(), fate, card: None, leader_die, was_leader, was_last: had == 1 }
    }
}

/// 1 gives it to the defenders.
fn draw_for_the_shot(dice: &mut dyn Dice) -> u16 {
    dice.call(&|| DiceCall::new("sequence", Role::Test).dice(1, 2));
    dice.roll(2)
}
