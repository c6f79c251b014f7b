//! The turn, and running on until somebody has a choice to make.

use super::account::Account;
use super::check::Legal;
use super::event::{Deed, Deployed, Event, Moved};
use super::ground::Zone;
use super::unit::{ThisTurn, Unit};
use super::{Ending, RangeBands, Stage};
use crate::dice::Dice;
use crate::rules::seat::Colour;

/// Night falls on the turn in which a battle has thrown this many, to keep a record fit for the post.
pub const MOST_DICE: u32 = 10_000;

struct Counted<'a> {
    dice: &'a mut dyn Dice,
    thrown: u32,
}

impl Dice for Counted<'_> {
    fn roll(&mut self, sides: u16) -> u16 {
        self.thrown += 1;
        self.dice.roll(sides)
    }
}

impl RangeBands {
    pub(super) fn play_on(&mut self, mut given: Option<Legal>, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        let mut dice = Counted { dice, thrown: self.dice_thrown };
        let mut deeds = Vec::new();
        super::picture::leave_traces(self);
        if self.stage == Stage::Mustered {
            self.stage = if self.deployed[self.defender] { Stage::Attack } else { Stage::Deploying };
            let ready = [self.defender, !self.defender].into_iter().filter(|side| self.deployed[*side]);
            deeds.extend(ready.map(|side| self.deployment(side)));
        }

        let (mut accounts, mut accounted) = (Vec::new(), 0);
        while let Some(side) = self.acting() {
            let shifts = match given.take() {
                Some(legal) => {
                    self.adopt(&legal);
                    legal.shifts
                }
                None if self.turn >= self.unasked_until[side] && self.has_choice(side) => break,
                None => Vec::new(),
            };
            if !std::mem::replace(&mut self.deployed[side], true) {
                deeds.push(self.deployment(side));
                super::picture::note_deployment(self, side);
            }
            if self.stage == Stage::Deploying {
                self.stage = Stage::Attack;
                continue;
            }
            let present = self.force(side).count();
            let moves = self.manoeuvre(side, shifts, &mut dice);
            deeds.push(Deed::Moved(Moved::new(self.turn, side, side == self.defender, present, moves)));
            if self.stage == Stage::Attack {
                self.stage = Stage::Defence;
                continue;
            }

            self.shoot(&mut dice, &mut deeds);
            Zone::ALL.into_iter().for_each(|zone| self.fight(zone, &mut dice, &mut deeds));
            self.test_morale(&mut dice, &mut deeds);
            accounts.push(Account::of(self.turn, &deeds[accounted..]));
            accounted = deeds.len();
            super::picture::note_turn(self);
            self.end_turn(dice.thrown);
        }
        self.dice_thrown = dice.thrown;

        let summed = if accounts.len() > 1 { accounted } else { 0 };
        if !accounts.is_empty() {
            Account::choose_headlines(&mut accounts);
            deeds.insert(accounted, Deed::Fought { turns: accounts });
        }
        events.extend(deeds.into_iter().enumerate().map(|(place, deed)| Event { deed, summed: place < summed }));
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

    fn deployment(&self, side: Colour) -> Deed {
        Deed::Deployed(Deployed {
            side,
            defending: side == self.defender,
            ground: self.ground.clone(),
            units: self.force(side).map(|(_, unit)| unit.tag.clone()).collect(),
            figures: self.ground.zones.iter().map(|zone| self.figures_in(side, *zone)).collect(),
        })
    }

    fn end_turn(&mut self, dice_thrown: u32) {
        self.units.iter_mut().for_each(|unit| unit.this_turn = ThisTurn::default());
        for zone in Zone::ALL {
            if self.engaged(self.defender, zone).is_empty() {
                self.assailants[zone as usize] = None;
            }
        }
        let defenders = self.units.iter().filter(|unit| self.defends(unit));
        let (started, escaped) = defenders.fold((0, 0), |(started, escaped), unit| {
            (started + u16::from(unit.started), escaped + u16::from(unit.escaped))
        });
        let is_gone = |side| self.force(side).next().is_none();
        self.stage = match is_gone(self.defender) {
            true if 2 * escaped >= started => Stage::Over(Ending::GotAway),
            true if self.ground.allows_escape() => Stage::Over(Ending::CutOff),
            true => Stage::Over(Ending::Carried),
            false if is_gone(!self.defender) => Stage::Over(Ending::Repulsed),
            false if self.turn == self.last_turn || dice_thrown >= MOST_DICE => Stage::Over(Ending::Nightfall),
            false => {
                self.turn += 1;
                Stage::Attack
            }
        };
    }
}
