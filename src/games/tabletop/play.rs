//! The turn: reserves, movement, fire, charges, melee, morale; and who has won.

use std::cmp::Ordering;

use super::check::Legal;
use super::event::{Call, Event, Roll};
use super::movement::pathfinding::Pathfinder;
use super::order::{Aim, Command};
use super::position::{Battle, Traces};
use super::unit::{Object, State, ThisTurn};
use crate::dice::Dice;
use crate::rules::geometry::Inches;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Events, Outcome, Turn};

impl Battle {
    pub fn waiting(&self) -> Turn {
        let to_order = Colour::BOTH.into_iter().filter(|side| !self.has_ordered[*side]);
        match &self.outcome {
            Some(outcome) => Turn::Over(outcome.clone()),
            None if self.variant.is_simultaneous() => Turn::Sealed(to_order.map(Colour::seat).collect()),
            None => Turn::Open(if self.has_ordered[self.first] { !self.first } else { self.first }.seat()),
        }
    }

    pub fn begin(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        if !self.has_begun {
            self.has_begun = true;
            self.call_reserves(dice, events);
        }
    }

    pub fn play_order(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Events<Event>) {
        self.manoeuvre(order, events);
        self.finish_turn(dice, events);
    }

    pub fn manoeuvre(&mut self, order: Legal, events: &mut Events<Event>) {
        let side = order.side;
        self.store_orders(order);
        self.has_ordered[side] = true;
        let is_last = self.has_ordered[!side];
        if !self.variant.is_simultaneous() {
            if !is_last {
                self.traces = Traces::default();
            }
            self.move_army(side, events);
        } else if is_last {
            self.traces = Traces::default();
            self.move_together(events);
        }
    }

    /// The rest of the turn, once both sides have moved.
    pub fn finish_turn(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        if self.has_ordered.white && self.has_ordered.black {
            self.exchange_fire(dice, events);
            self.make_charges(dice, events);
            self.fight_melees(dice, events);
            self.test_morale(dice, events);
            self.end_turn(dice, events);
        }
    }

    /// Orders to move replace a unit's old ones, and orders to fire likewise; neither touches the other.
    fn store_orders(&mut self, order: Legal) {
        for (id, commands) in order.commands {
            let unit = &mut self.units[id];
            if commands.iter().any(|command| !matches!(command, Command::Aim(_))) {
                unit.tasks = Vec::new();
                unit.mark = None;
            }
            for command in commands {
                match command {
                    Command::Task(task) => unit.tasks.push(task),
                    Command::Aim(aim) => unit.aim = aim,
                    Command::Hold => {}
                }
            }
            // A general who is still on the road comes on with his escort, whatever he does then.
            if !unit.tasks.is_empty() && unit.state == State::Present {
                unit.escort = None;
            }
        }
    }

    fn call_reserves(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        let mut calls = Vec::new();
        for id in 0..self.units.len() {
            let unit = &self.units[id];
            let State::Reserve(due) = unit.state else { continue };
            if unit.escort.is_some() || due.is_some_and(|due| due > self.turn) {
                continue;
            }
            let needs = (u32::from(self.figures.reserves) + 1).saturating_sub(self.turn) as u16;
            let roll = (due.is_none() && needs > 1).then(|| Roll::between(needs, 6, &unit.tag, "reserve", dice));
            let is_due = roll.is_none_or(|roll| roll.passed);
            let room = if is_due { Pathfinder::new(self, id).room_near(unit.block(), Inches::whole(3)) } else { None };
            let unit = &mut self.units[id];
            match room {
                Some((place, _)) => {
                    unit.pose.place = place;
                    unit.state = State::Present;
                }
                None if is_due => unit.state = State::Reserve(Some(self.turn + 1)),
                None => {}
            }
            calls.push(Call { unit: unit.tag.clone(), roll, arrived: room.map(|_| unit.pose) });
        }
        self.generals_follow();
        for general in self.units.iter_mut().filter(|unit| unit.state == State::Present && !unit.tasks.is_empty()) {
            general.escort = None;
        }
        if !calls.is_empty() {
            events.push(Event::Reserves { turn: self.turn, calls });
        }
    }

    /// The side with the greater worth in the objective.
    pub fn occupier(&self) -> Option<Colour> {
        let objective = &self.ground.features[self.objective?];
        greater(ByColour::new(|side| {
            self.force(side)
                .filter(|(_, unit)| objective.holds(unit.place()))
                .map(|(_, unit)| u64::from(unit.worth()))
                .sum()
        }))
    }

    fn end_turn(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        self.generals_follow();
        for id in 0..self.units.len() {
            let is_free = self.units[id].is_in_the_field() && !self.is_engaged(id);
            let is_target_gone =
                matches!(self.units[id].aim, Aim::At(Object::Unit(target)) if self.units[target].is_gone());
            let unit = &mut self.units[id];
            unit.this_turn = ThisTurn::default();
            if is_free {
                unit.drawn_up = unit.strength;
            }
            if is_target_gone {
                unit.aim = Aim::AtWill;
            }
        }
        if let Some(index) = self.objective
            && let Some(side) = self.occupier()
            && self.holder != Some(side)
        {
            self.holder = Some(side);
            events.push(Event::Taken { side, place: self.named(Object::Place(index)) });
        }
        self.has_ordered = ByColour::default();
        let left = ByColour::new(|side| self.worth(side));
        let decided = |winner: Option<Colour>, how, drawn| {
            Some(winner.map_or(Outcome::drawn(drawn), |side| Outcome::won(side, how)))
        };
        if left.white.0 == 0 || left.black.0 == 0 {
            self.outcome = decided(greater(ByColour::new(|side| left[side].0.into())), "swept", "ruin");
        } else if self.turn == self.last_turn {
            events.push(Event::Nightfall { turn: self.turn, left });
            let share = ByColour::new(|side| u64::from(left[side].0) * u64::from(left[!side].1));
            self.outcome = match self.objective {
                Some(_) => decided(self.holder, "held", "unheld"),
                None => decided(greater(share), "outlasted", "level"),
            };
        } else {
            self.turn += 1;
            self.call_reserves(dice, events);
        }
    }
}

fn greater(scores: ByColour<u64>) -> Option<Colour> {
    match scores.white.cmp(&scores.black) {
        Ordering::Greater => Some(Colour::White),
        Ordering::Less => Some(Colour::Black),
        Ordering::Equal => None,
    }
}
