//! Carrying out an activation, and all that the judge does before the next order is wanted.

use std::cmp::Ordering;

use super::check::{Action, Activation, Legal};
use super::class::Weapon;
use super::event::{Attempt, Event, Run, Salvo, ShipTag};
use super::gunnery::{self, Odds, Sight};
use super::movement::{Mishap, Movement};
use super::position::{Naval, Stage};
use super::sea::{self, Sea};
use super::ship::{ShipId, State};
use crate::dice::{Dice, DiceCall, Role};
use crate::rules::Outcome;
use crate::rules::geometry::{Hand, Inches, Pose};
use crate::rules::seat::{ByColour, Colour};

/// The face that mends one result.
const REPAIR: u16 = 6;

impl Naval {
    pub(super) fn start(&mut self, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        let Stage::NotStarted { first } = self.stage else { return };
        let first = first.unwrap_or_else(|| {
            dice.call(&DiceCall::toss);
            let face = dice.roll(2);
            let first = if face == 1 { Colour::White } else { Colour::Black };
            events.push(Event::Toss { face, first });
            first
        });
        self.stage = self.run_until_choice(first, dice, events);
    }

    pub(super) fn play_order(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        let first_event = events.len();
        self.stage = match order {
            Legal::Repair(side, preference) => {
                self.preference[side] = preference;
                events.push(Event::Preferred { side, preference });
                Stage::Acting { side, has_set_repairs: true }
            }
            Legal::Activate { activation, .. } => {
                activate(&mut self.sea, &activation, dice, events);
                self.run_until_choice(!self.sea[activation.ship].side, dice, events)
            }
        };
        self.wakes.record(&self.sea, &events[first_event..]);
    }

    /// Plays on until a player has a choice to make.
    fn run_until_choice(&mut self, mut side: Colour, dice: &mut dyn Dice, events: &mut Vec<Event>) -> Stage {
        while self.sea.is_contested() {
            let sea = &mut self.sea;
            if sea.ready(side).any(|(id, ship)| ship.longest_move() > Inches::ZERO || gunnery::has_target(sea, id)) {
                return Stage::Acting { side, has_set_repairs: false };
            }
            let unmoved = Colour::BOTH.map(|side| sea.unmoved(side).next().map(|(id, _)| id));
            if unmoved != [None; 2] {
                if let Some(id) = unmoved[side as usize] {
                    activate_unordered(sea, id, dice, events);
                }
                side = !side;
                continue;
            }
            self.repair(dice, events);
            if self.turn == self.last_turn {
                events.push(Event::Nightfall { turn: self.turn, value: ByColour::new(|side| self.sea.value(side)) });
                return Stage::Over(self.on_points("turn-limit"));
            }
            self.turn += 1;
            for ship in &mut self.sea.ships {
                ship.has_acted = false;
            }
        }
        Stage::Over(match self.sea.present().next() {
            Some((_, survivor)) => Outcome::won(survivor.side, "last-afloat"),
            None => self.on_points("empty-sea"),
        })
    }

    fn on_points(&self, how: &'static str) -> Outcome {
        match self.sea.value(Colour::White).cmp(&self.sea.value(Colour::Black)) {
            Ordering::Greater => Outcome::won(Colour::White, how),
            Ordering::Less => Outcome::won(Colour::Black, how),
            Ordering::Equal => Outcome::drawn(how),
        }
    }

    fn repair(&mut self, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        let mut attempts = Vec::new();
        for ship in self.sea.ships.iter_mut().filter(|ship| ship.is_on_table()) {
            if let Some(part) = self.preference[ship.side].parts().into_iter().find(|part| ship.damage.has(*part)) {
                dice.call(&|| {
                    DiceCall::new("repair", Role::Test).by(ship.side.name(), [&ship.name]).needing(REPAIR..=REPAIR)
                });
                let face = dice.roll(6);
                let mended = (face == REPAIR).then_some(part);
                let weapon = mended.and_then(|part| ship.damage.mend(part));
                attempts.push(Attempt { ship: ShipTag::from(&*ship), face, mended, weapon });
            }
        }
        if !attempts.is_empty() {
            events.push(Event::Repairs { turn: self.turn, needs: REPAIR, attempts });
        }
    }
}

/// The activation of a ship that is out of control, or can do nothing.
fn activate_unordered(sea: &mut Sea, id: ShipId, dice: &mut dyn Dice, events: &mut Vec<Event>) {
    if sea[id].damage.bridge == 0 {
        sea[id].has_acted = true;
        sea[id].last_speed = Inches::ZERO;
        events.push(Event::Held { ship: ShipTag::from(&sea[id]), by_judge: true });
    } else {
        let ordered = sea[id].blind_run();
        activate(sea, &Activation { ship: id, ordered, actions: vec![Action::Ahead(ordered)] }, dice, events);
        sea[id].damage.bridge -= 1;
    }
}

fn activate(sea: &mut Sea, activation: &Activation, dice: &mut dyn Dice, events: &mut Vec<Event>) {
    let Activation { ship: id, ordered, .. } = *activation;
    let start = sea[id].pose;
    let first_event = events.len();
    let enemies: Vec<_> = sea.fleet(!sea[id].side).map(|(_, enemy)| enemy.pose.place).collect();
    let mut movement = Movement::new(sea, id);
    sea[id].has_acted = true;
    sea[id].last_speed = ordered;
    for action in &activation.actions {
        if !sea[id].is_on_table() || !sea.is_contested() {
            break;
        }
        match action {
            Action::Shoot(target, weapons) => {
                let mut event = shoot(sea, id, movement.pose(), *target, weapons, dice);
                if let Event::Fired(salvo) = &mut event {
                    salvo.follows = events[first_event..].iter().any(|earlier| matches!(earlier, Event::Fired(_)));
                }
                events.push(event);
            }
            Action::Turn(_) | Action::Ahead(_) if movement.mishap.is_some() => {}
            Action::Turn(hand) => movement.turn(*hand),
            Action::Ahead(distance) => {
                movement.advance(sea, *distance);
                if let Some(mishap) = &movement.mishap {
                    apply_mishap(sea, id, mishap, ordered, events);
                }
            }
        }
    }
    let to = movement.pose();
    sea[id].pose = to;

    let nearest = |pose: Pose| enemies.iter().map(|enemy| pose.place.range_to(*enemy)).min();
    let run = Run {
        ship: ShipTag::from(&sea[id]),
        from: start.place,
        to,
        distance: movement.sailed,
        turned: Hand::BOTH.into_iter().find(|hand| start.heading.turned(*hand) == to.heading),
        closed: nearest(to) < nearest(start),
    };
    // The move is told whole, before whatever happened in the course of it.
    if sea[id].damage.bridge > 0 {
        events.insert(first_event, Event::RanOn(run));
    } else if run.distance > Inches::ZERO {
        events.insert(first_event, Event::Steamed(run));
    } else if events.len() == first_event {
        events.push(Event::Held { ship: run.ship, by_judge: false });
    }
    free_rammers(sea, events);
}

fn shoot(sea: &mut Sea, id: ShipId, from: Pose, target: ShipId, weapons: &[Weapon], dice: &mut dyn Dice) -> Event {
    let ship = ShipTag::from(&sea[id]);
    let is_torpedo = weapons == [Weapon::Tube];
    let is_sunk = !sea[target].is_on_table();
    let sight = Sight::new(sea, id, from, target);
    let (weapons, needs) = match sight.bearing(weapons) {
        Ok(bearing) if !is_sunk => bearing,
        _ => return Event::Wasted { ship, target: ShipTag::from(&sea[target]), is_sunk, is_torpedo },
    };
    let range = sight.range;
    let class = sea[id].class.clone();
    let table = sea.damage;
    let target = &mut sea[target];
    let salvo = || DiceCall::new("shot", Role::Shot).by(ship.side.name(), [&ship.name]).against([&target.name]);
    dice.call(&|| salvo().dice(weapons.len(), 6).needing(needs..=6));
    let faces: Vec<_> = weapons.iter().map(|_| dice.roll(6)).collect();
    let hits = faces.iter().filter(|face| **face >= needs).count();
    let wounds = gunnery::strike(target, &class, is_torpedo, hits, table, dice);
    let odds = Odds::of(faces.len(), needs);
    let sank = target.state == State::Sunk;
    let target = ShipTag::from(&*target);
    let reach = class.ranges(weapons[0]).reach(range);
    let salvo =
        Salvo { ship, target, range, reach, table, weapons, follows: false, needs, odds, faces, hits, wounds, sank };
    if is_torpedo { Event::Torpedoed(salvo) } else { Event::Fired(salvo) }
}

fn apply_mishap(sea: &mut Sea, id: ShipId, mishap: &Mishap, ordered: Inches, events: &mut Vec<Event>) {
    let ship = ShipTag::from(&sea[id]);
    sea[id].last_speed = Inches::ZERO;
    let (state, event) = match *mishap {
        Mishap::Rams(ref others) => return ram(sea, id, others, events),
        Mishap::Strikes(ground) if sea[id].would_be_wrecked(ordered) => (State::Sunk, Event::Wrecked { ship, ground }),
        Mishap::Strikes(ground) => (State::Aground, Event::Grounded { ship, ground }),
        Mishap::Leaves => (State::Withdrawn, Event::Withdrew { ship }),
    };
    sea[id].state = state;
    events.push(event);
}

fn ram(sea: &mut Sea, id: ShipId, others: &[ShipId], events: &mut Vec<Event>) {
    for &other in others {
        let mut sunk = Vec::new();
        for one in [other, id] {
            let was_afloat = sea[one].is_on_table();
            sea[one].hole();
            if was_afloat && !sea[one].is_on_table() {
                sunk.push(ShipTag::from(&sea[one]));
            }
        }
        events.push(Event::Rammed { ship: ShipTag::from(&sea[id]), other: ShipTag::from(&sea[other]), sunk });
    }
    let afloat: Vec<_> = others.iter().copied().filter(|other| sea[*other].is_on_table()).collect();
    if sea[id].is_on_table() && !afloat.is_empty() {
        sea[id].state = State::Fouled(afloat);
    }
}

fn free_rammers(sea: &mut Sea, events: &mut Vec<Event>) {
    for id in 0..sea.ships.len() {
        let State::Fouled(mut others) = sea[id].state.clone() else { continue };
        others.retain(|other| sea[*other].is_on_table() && sea::contact_zone(&sea[*other]).holds(sea[id].pose.place));
        sea[id].state = if others.is_empty() {
            events.push(Event::Freed { ship: ShipTag::from(&sea[id]) });
            State::Afloat
        } else {
            State::Fouled(others)
        };
    }
}
