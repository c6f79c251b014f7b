//! Whose orders are wanted, and the turn: reserves, movement, fire, charges, melee, morale.

use super::check::{Commands, Effect, Legal};
use super::commanders::Commander;
use super::deployment;
use super::event::{Call, Event, Roll};
use super::movement::pathfinding::Pathfinder;
use super::order::{Aim, Command};
use super::outward::{Outward, Sight};
use super::position::{Battle, Traces};
use super::unit::{Object, State, ThisTurn};
use super::variant::Version;
use crate::dice::Dice;
use crate::rules::geometry::Inches;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Events, Seats, Turn};

impl Battle {
    pub fn waiting(&self) -> Turn {
        if let Some(outcome) = &self.outcome {
            return Turn::Over(outcome.clone());
        }
        let seats = [self.first, !self.first].into_iter().flat_map(|side| self.awaited(side));
        let mut seats = seats.map(|commander| self.commanders.seat(commander));
        if self.deployment.map_or(self.variant.is_simultaneous(), |deployment| deployment.is_hidden) {
            Turn::Sealed(seats.collect())
        } else {
            Turn::Open(seats.next().unwrap_or(self.first.seat()))
        }
    }

    /// A side's commanders who have still to give this turn's orders. The chief deploys the whole army.
    fn awaited(&self, side: Colour) -> impl Iterator<Item = Commander> {
        let has_work = move |commander: Commander| match self.deployment {
            Some(deployment) => !commander.is_second && deployment.zones[side].is_some(),
            None => self.units.iter().any(|unit| unit.commander() == commander && !unit.is_gone()),
        };
        self.commanders.all().filter(move |commander| {
            commander.side == side && !self.ordered.contains(self.commanders.seat(*commander)) && has_work(*commander)
        })
    }

    fn has_ordered(&self, side: Colour) -> bool {
        self.awaited(side).next().is_none()
    }

    pub fn begin(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        if !self.has_begun && self.deployment.is_none() {
            self.has_begun = true;
            self.call_reserves(dice, events);
        }
    }

    pub fn play_order(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Events<Event>) {
        self.manoeuvre(order, events);
        self.finish_turn(dice, events);
    }

    /// All that an order does before a die is thrown.
    pub fn manoeuvre(&mut self, order: Legal, events: &mut Events<Event>) {
        let side = order.commander.side;
        self.ordered = self.ordered.with(self.commanders.seat(order.commander));
        let is_last = self.is_turn_whole();
        let is_together = self.deployment.map_or(self.variant.is_simultaneous(), |deployment| deployment.is_hidden);
        let acts_now = |other: &Colour| if is_together { is_last } else { *other == side && self.has_ordered(side) };
        let acting: Vec<_> = Colour::BOTH.into_iter().filter(acts_now).collect();
        if !acting.is_empty() && is_last == is_together {
            self.traces = Traces::default();
        }
        match order.effect {
            Effect::Deployment(placings) => {
                deployment::put_down(self, &placings);
                let has_zone = |side: &Colour| self.deployment.is_some_and(|it| it.zones[*side].is_some());
                events.extend(acting.into_iter().filter(has_zone).map(|side| deployment::event(self, side)));
            }
            Effect::Seen(outward) => self.move_as_seen(&outward, &acting, events),
            Effect::Commands(commands) => {
                self.store_orders(commands);
                match acting[..] {
                    [] => {}
                    [side] => self.move_army(side, events),
                    _ => self.move_together(events),
                }
            }
        }
        // So that no ruling depends on a charge which nobody can yet see to be one.
        if is_last && self.version > Version::One {
            for id in 0..self.units.len() {
                self.units[id].this_turn.quarry = self.plain_quarry(id);
            }
        }
    }

    fn move_as_seen(&mut self, outward: &Outward, acting: &[Colour], events: &mut Events<Event>) {
        self.are_orders_known = false;
        for &side in acting {
            self.move_army_as_seen(side, outward, events);
        }
        let is_turn_whole = self.is_turn_whole();
        for unit in self.units.iter_mut().filter(|unit| is_turn_whole || acting.contains(&unit.side())) {
            (unit.tasks, unit.aim, unit.this_turn) = (Vec::new(), Aim::AtWill, ThisTurn::default());
        }
        for &(id, sight) in &outward.0 {
            let unit = &mut self.units[id];
            match sight {
                Sight::At(..) | Sight::With(_) => {}
                Sight::Spends(spent) => unit.this_turn.spent = spent,
                Sight::Unlimbers => unit.this_turn.has_unlimbered = true,
                Sight::Charges(target) => (unit.this_turn.quarry, unit.this_turn.is_charging) = (Some(target), true),
                Sight::FiresAt(target) => unit.aim = Aim::At(Object::Unit(target)),
                Sight::HoldsFire => unit.aim = Aim::Withheld,
            }
        }
    }

    /// Whether every order of the turn is in.
    pub fn is_turn_whole(&self) -> bool {
        Colour::BOTH.into_iter().all(|side| self.has_ordered(side))
    }

    pub fn has_moved(&self, side: Colour) -> bool {
        if self.variant.is_simultaneous() { self.is_turn_whole() } else { self.has_ordered(side) }
    }

    /// The rest of the turn, once both sides have moved.
    pub fn finish_turn(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        if !self.is_turn_whole() {
            return;
        }
        self.ordered = Seats::default();
        if self.deployment.take().is_some() {
            self.objectives.iter_mut().for_each(|objective| objective.holder = None);
            self.take_objectives();
            return self.begin(dice, events);
        }
        self.exchange_fire(dice, events);
        self.make_charges(dice, events);
        self.fight_melees(dice, events);
        self.test_morale(dice, events);
        self.end_turn(dice, events);
    }

    /// Orders to move replace a unit's old ones, and orders to fire likewise; neither touches the other.
    pub fn store_orders(&mut self, orders: Commands) {
        for (id, commands) in orders {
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
        for (place, side) in self.take_objectives() {
            events.push(Event::Taken { side, place: self.named(Object::Place(place)) });
        }
        self.outcome = self.outcome_by_ruin();
        if self.outcome.is_some() {
            return;
        }
        if self.turn == self.last_turn {
            events.push(Event::Nightfall { turn: self.turn, left: ByColour::new(|side| self.worth(side)) });
            self.outcome = Some(self.outcome_at_nightfall());
        } else {
            self.turn += 1;
            self.call_reserves(dice, events);
        }
    }
}
