//! Checks that an order is legal. It is rehearsed as if every shot missed, so no refusal can depend on a die.

use std::fmt;

use super::candidate_courses::Course;
use super::class::Weapon;
use super::gunnery::{Hindrance, Sight};
use super::helm::{self, Goal};
use super::movement::{Mishap, Movement};
use super::order::{self, Aim, Mount, Order, Step};
use super::position::{Naval, Stage};
use super::sea::Sea;
use super::ship::{Preference, Ship, ShipId, State};
use super::ship_name::Name;
use crate::reason::{Reason, closest_match, reason};
use crate::rules::geometry::{Hand, Inches};
use crate::rules::seat::Colour;

#[derive(Clone, Debug)]
pub enum Legal {
    Activate { written: Order, activation: Activation },
    Repair(Colour, Preference),
}

#[derive(Clone, Debug)]
pub struct Activation {
    pub ship: ShipId,
    /// The whole distance, whether or not she gets so far.
    pub ordered: Inches,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Ahead(Inches),
    Turn(Hand),
    /// Some turrets, or the tube alone.
    Shoot(ShipId, Vec<Weapon>),
}

pub fn check(game: &Naval, side: Colour, order: &Order) -> Result<Legal, Reason> {
    match order {
        Order::Repair(_) if matches!(game.stage, Stage::Acting { has_set_repairs: true, .. }) => {
            Err(reason!("naval.one_preference"))
        }
        Order::Repair(preference) => Ok(Legal::Repair(side, *preference)),
        Order::Activate { ship, steps } => {
            let ship = own_ship(&game.sea, side, ship)?;
            check_course(&game.sea, ship, steps)?;
            Ok(Legal::Activate { written: order.clone(), activation: rehearse(&game.sea, ship, steps)? })
        }
        // The record has the legs that it comes to.
        Order::Steer { ship, aim, distance, shots } => {
            let mut steps = course_for(&game.sea, own_ship(&game.sea, side, ship)?, aim, *distance)?.steps();
            steps.extend_from_slice(shots);
            check(game, side, &Order::Activate { ship: ship.clone(), steps })
        }
    }
}

fn course_for(sea: &Sea, id: ShipId, aim: &Aim, distance: Option<Inches>) -> Result<Course, Reason> {
    let other = |at| find(sea, at, sea.present().filter(|(other, _)| *other != id));
    let (goal, other) = match aim {
        Aim::Heading(heading) => return helm::for_heading(&sea[id], *heading, distance),
        Aim::Close(at, range) => (Goal::Close(*range), other(at)?),
        Aim::Follow(at) => (Goal::Follow, other(at)?),
        Aim::Ram(at) => (Goal::Ram, other(at)?),
    };
    helm::for_ship(sea, id, goal, other, distance)
}

/// A ship still on the table. `candidates` are those that the player might have meant.
fn find<'a>(sea: &Sea, at: &Name, candidates: impl Iterator<Item = (ShipId, &'a Ship)>) -> Result<ShipId, Reason> {
    match sea.named(at) {
        Some(id) if sea[id].is_on_table() => Ok(id),
        Some(id) => Err(reason!("naval.gone", at, state = sea[id].state.name(), choices = names(candidates))),
        None => {
            let choices = names(candidates);
            Err(reason!(
                "naval.no_such_ship",
                at,
                likely = closest_match(at.as_str(), choices.iter().copied()),
                choices
            ))
        }
    }
}

fn names<'a>(ships: impl Iterator<Item = (ShipId, &'a Ship)>) -> Vec<&'a str> {
    ships.map(|(_, ship)| ship.name.as_str()).collect()
}

fn own_ship(sea: &Sea, side: Colour, at: &Name) -> Result<ShipId, Reason> {
    let id = find(sea, at, sea.ready(side))?;
    let choices = || names(sea.ready(side));
    match &sea[id] {
        ship if ship.side != side => Err(reason!("naval.not_yours", at, side, choices = choices())),
        ship if ship.has_acted => Err(reason!("naval.has_acted", at, choices = choices())),
        ship if ship.damage.bridge > 0 => Err(reason!("naval.out_of_control", at, choices = choices())),
        _ => Ok(id),
    }
}

fn check_course(sea: &Sea, id: ShipId, steps: &[Step]) -> Result<(), Reason> {
    let ship = &sea[id].name;
    let ordered = order::distance(steps);
    let speed = sea[id].longest_move();
    let mut turns = (0..steps.len()).filter(|index| matches!(steps[*index], Step::Turn(_)));
    let turn = turns.next();
    let second_turn = turns.next();
    if speed == Inches::ZERO && (ordered > speed || turn.is_some()) {
        let others = if let State::Fouled(others) = &sea[id].state { &others[..] } else { &[] };
        let others = names(others.iter().map(|other| (*other, &sea[*other])));
        return Err(reason!("naval.cannot_move", ship, state = sea[id].state.name(), others));
    }
    if ordered > speed {
        return Err(reason!("naval.too_fast", ship, ordered, speed, is_damaged = sea[id].damage.engine > 0));
    }
    if ordered < sea[id].least_move() {
        return Err(reason!("naval.too_slow", ship, ordered, least = sea[id].least_move()));
    }
    if let Some(second) = second_turn {
        return Err(reason!("naval.one_turn", at = steps[second].to_string()));
    }
    if let Some(turn) = turn {
        let run = order::distance(&steps[..turn]);
        if run * 2 < ordered {
            let at = steps[turn].to_string();
            return Err(reason!("naval.early_turn", at, run, ordered, half = ordered - ordered.half()));
        }
    }
    Ok(())
}

pub fn rehearse(sea: &Sea, id: ShipId, steps: &[Step]) -> Result<Activation, Reason> {
    let ordered = order::distance(steps);
    let mut movement = Movement::new(sea, id);
    let mut battery = Battery { ship: &sea[id], spent: Vec::new(), steps };
    let mut actions = Vec::new();
    for step in steps {
        let (at, weapons, is_exact) = match step {
            Step::Ahead(distance) => {
                movement.advance(sea, *distance);
                actions.push(Action::Ahead(*distance));
                continue;
            }
            Step::Turn(hand) => {
                movement.turn(*hand);
                actions.push(Action::Turn(*hand));
                continue;
            }
            Step::Fire { target, mounts } if mounts.is_empty() => (target, battery.spare_turrets(target), false),
            Step::Fire { target, mounts } => (target, battery.named_turrets(mounts), true),
            Step::Torpedo(target) => (target, battery.tube(), true),
        };
        let target = find(sea, at, sea.fleet(!sea[id].side))?;
        if sea[target].side == sea[id].side {
            return Err(reason!("naval.friend", at, choices = names(sea.fleet(!sea[id].side))));
        }
        if movement.removes_ship(sea, ordered) {
            let leaves = movement.mishap == Some(Mishap::Leaves);
            let rams = matches!(movement.mishap, Some(Mishap::Rams(_)));
            return Err(reason!("naval.shot_too_late", at, ship = sea[id].name, run = movement.sailed, leaves, rams));
        }
        // The caret goes under the whole step, since a target may be named in several.
        let weapons = bearing_weapons(sea, id, &movement, target, &weapons?, is_exact)
            .map_err(|reason| reason.with("at", step.to_string()))?;
        battery.spent.extend(&weapons);
        actions.push(Action::Shoot(target, weapons));
    }
    Ok(Activation { ship: id, ordered, actions })
}

/// Those of `weapons` that bear. If the player named them, all must.
fn bearing_weapons(
    sea: &Sea,
    id: ShipId,
    movement: &Movement,
    target: ShipId,
    weapons: &[Weapon],
    is_exact: bool,
) -> Result<Vec<Weapon>, Reason> {
    let sight = Sight::new(sea, id, movement.pose(), target);
    let is_torpedo = weapons == [Weapon::Tube];
    let reason = match sight.bearing(weapons) {
        Ok((usable, _)) if !is_exact || usable == weapons => return Ok(usable),
        Ok(_) | Err(Hindrance::Arc) => {
            let blind: Vec<_> = weapons.iter().filter(|weapon| sight.needs(**weapon).is_err()).collect();
            reason!("naval.out_of_arc", is_torpedo, blind, quarters = sight.quarters())
        }
        Err(Hindrance::Beyond(limit)) => reason!("naval.out_of_range", is_torpedo, limit, range = sight.range),
        Err(Hindrance::Land) => reason!("naval.line_blocked", by = ()),
        Err(Hindrance::Ship(other)) => reason!("naval.line_blocked", by = sea[other].name),
    };
    Err(reason
        .with("target", &sea[target].name)
        .with("run", movement.sailed)
        .with("is_halted", movement.mishap.is_some()))
}

/// A ship's weapons, as one order uses them up.
struct Battery<'a> {
    ship: &'a Ship,
    spent: Vec<Weapon>,
    steps: &'a [Step],
}

impl Battery<'_> {
    /// Those that have not fired, and are not named for another shot.
    fn spare_turrets(&self, at: &Name) -> Result<Vec<Weapon>, Reason> {
        let is_named = |turret| {
            let covers = |mounts: &[Mount]| mounts.iter().any(|mount| mount.covers(turret));
            self.steps.iter().any(|step| matches!(step, Step::Fire { mounts, .. } if covers(mounts)))
        };
        let working: Vec<_> = self.ship.weapons().filter(|weapon| *weapon != Weapon::Tube).collect();
        let spare: Vec<_> =
            working.iter().copied().filter(|one| !self.spent.contains(one) && !is_named(*one)).collect();
        if spare.is_empty() {
            Err(reason!("naval.no_turret_left", at, ship = self.ship.name, working))
        } else {
            Ok(spare)
        }
    }

    fn named_turrets(&self, mounts: &[Mount]) -> Result<Vec<Weapon>, Reason> {
        let ship = &self.ship.name;
        let working = || self.ship.weapons().filter(|weapon| *weapon != Weapon::Tube).collect::<Vec<_>>();
        if let Some(mount) = mounts.iter().find(|mount| !self.ship.weapons().any(|weapon| mount.covers(weapon))) {
            let is_lost = self.ship.damage.lost.iter().any(|weapon| mount.covers(*weapon));
            return Err(reason!("naval.no_such_turret", ship, mount = mount.to_string(), is_lost, working = working()));
        }
        let named: Vec<_> = self.ship.weapons().filter(|one| mounts.iter().any(|mount| mount.covers(*one))).collect();
        match named.iter().find(|turret| self.spent.contains(turret)) {
            Some(turret) => Err(reason!("naval.turret_twice", turret)),
            None => Ok(named),
        }
    }

    fn tube(&self) -> Result<Vec<Weapon>, Reason> {
        let at = "torpedo";
        let ship = &self.ship.name;
        if self.spent.contains(&Weapon::Tube) {
            Err(reason!("naval.one_torpedo", at))
        } else if self.ship.weapons().any(|weapon| weapon == Weapon::Tube) {
            Ok(vec![Weapon::Tube])
        } else {
            let is_lost = self.ship.damage.lost.contains(&Weapon::Tube);
            Err(reason!("naval.no_tube", at, ship, class = self.ship.class.name, is_lost))
        }
    }
}

impl fmt::Display for Legal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Activate { written, .. } => written.fmt(f),
            Self::Repair(_, preference) => Order::Repair(*preference).fmt(f),
        }
    }
}
