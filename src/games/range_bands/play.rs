//! Plays an order: the sequence of a turn, repeated until somebody has a choice to make.

use super::check::Legal;
use super::event::{Deployed, Event, EventKind, Moved};
use super::ground::Zone;
use super::position::{Ending, RangeBands, Stage};
use super::turn_summary;
use super::unit::{ThisTurn, Unit};
use crate::dice::{Dice, DiceCall};
use crate::rules::Events;
use crate::rules::seat::Colour;

/// Night falls on the turn in which a battle has thrown this many, to keep a record small enough to mail.
pub const MOST_DICE: u32 = 10_000;

struct CountingDice<'a> {
    dice: &'a mut dyn Dice,
    thrown: u32,
}

impl Dice for CountingDice<'_> {
    fn roll(&mut self, sides: u16) -> u16 {
        self.thrown += 1;
        self.dice.roll(sides)
    }

    fn call(&mut self, call: &dyn Fn() -> DiceCall) {
        self.dice.call(call);
    }
}

impl RangeBands {
    pub(super) fn run_until_choice(&mut self, mut given: Option<Legal>, dice: &mut dyn Dice, log: &mut Events<Event>) {
        let mut dice = CountingDice { dice, thrown: self.dice_thrown };
        let mut events = Vec::new();
        self.start_traces();
        if self.stage == Stage::NotStarted {
            self.stage = if self.deployed[self.defender] { Stage::Attack } else { Stage::Deploying };
            let ready = [self.defender, !self.defender].into_iter().filter(|side| self.deployed[*side]);
            events.extend(ready.map(|side| self.deployment(side)));
        }

        let mut summaries = Vec::new();
        let mut summarised = 0;
        while let Some(side) = self.acting() {
            let shifts = match given.take() {
                Some(legal) => {
                    self.store_orders(&legal);
                    legal.shifts
                }
                None if self.turn >= self.unasked_until[side] && self.has_choice(side) => break,
                None => Vec::new(),
            };
            if !self.deployed[side] {
                self.deployed[side] = true;
                events.push(self.deployment(side));
                self.trace_deployment(side);
            }
            if self.stage == Stage::Deploying {
                self.stage = Stage::Attack;
                continue;
            }
            let present = self.force(side).count();
            let moves = self.manoeuvre(side, shifts, &mut dice);
            if log.is_wanted() {
                let defending = side == self.defender;
                let groups = turn_summary::group_moves(&moves, defending, present);
                events.push(EventKind::Moved(Moved { turn: self.turn, side, defending, groups, moves }));
            }
            if self.stage == Stage::Attack {
                self.stage = Stage::Defence;
                continue;
            }

            self.shoot(&mut dice, &mut events);
            for zone in Zone::ALL {
                self.fight(zone, &mut dice, &mut events);
            }
            self.test_morale(&mut dice, &mut events);
            if log.is_wanted() {
                summaries.push(turn_summary::of_turn(self.turn, &events[summarised..]));
            }
            summarised = events.len();
            self.trace_turn();
            self.end_turn(dice.thrown);
        }
        self.dice_thrown = dice.thrown;

        let summed = if summaries.len() > 1 { summarised } else { 0 };
        if !summaries.is_empty() {
            turn_summary::choose_headlines(&mut summaries);
            events.insert(summarised, EventKind::Fought { turns: summaries });
        }
        log.extend(events.into_iter().enumerate().map(|(place, kind)| Event { kind, summed: place < summed }));
    }

    fn has_choice(&self, side: Colour) -> bool {
        if !self.deployed[side] {
            return side != self.defender || self.has_choice_of_deployment();
        }
        // The defenders may yet come a band nearer before the attackers shoot.
        let slack = u8::from(side != self.defender);
        let has_targets = |unit: &Unit, zone| {
            let near = |enemy: &Unit| unit.weapon.reach() > 0 && unit.range_to(enemy) <= unit.weapon.reach() + slack;
            self.force_in(!side, zone).filter(|(_, enemy)| near(enemy)).count() > 1
        };
        self.force(side).any(|(_, unit)| {
            self.can_advance(unit) || self.can_retreat(unit) || unit.figures.zones().any(|zone| has_targets(unit, zone))
        }) || self.open_shifts(side).next().is_some()
    }

    fn deployment(&self, side: Colour) -> EventKind {
        EventKind::Deployed(Deployed {
            side,
            defending: side == self.defender,
            ground: self.ground.clone(),
            units: self.force(side).map(|(_, unit)| unit.tag.clone()).collect(),
            figures: self.ground.zones.iter().map(|zone| self.figures_in(side, *zone)).collect(),
        })
    }

    fn end_turn(&mut self, dice_thrown: u32) {
        for unit in &mut self.units {
            unit.this_turn = ThisTurn::default();
        }
        for zone in Zone::ALL {
            if self.engaged(self.defender, zone).is_empty() {
                self.assailants[zone as usize] = None;
            }
        }
        let defenders = self.units.iter().filter(|unit| self.defends(unit));
        let started: u16 = defenders.clone().map(|unit| u16::from(unit.started)).sum();
        let escaped: u16 = defenders.map(|unit| u16::from(unit.escaped)).sum();
        let is_gone = |side| self.force(side).next().is_none();
        self.stage = if is_gone(self.defender) {
            if 2 * escaped >= started {
                Stage::Over(Ending::GotAway)
            } else if self.ground.allows_escape() {
                Stage::Over(Ending::CutOff)
            } else {
                Stage::Over(Ending::Carried)
            }
        } else if is_gone(!self.defender) {
            Stage::Over(Ending::Repulsed)
        } else if self.turn == self.last_turn || dice_thrown >= MOST_DICE {
            Stage::Over(Ending::Nightfall)
        } else {
            self.turn += 1;
            Stage::Attack
        };
    }
}
