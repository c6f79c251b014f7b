//! Checks that an army's orders can be given. Whether they can be carried out is found when they are.

use std::fmt;

use super::order::{Aim, Clause, Command, Order, Task};
use super::position::Battle;
use super::troops::Formation;
use super::unit::{Object, Unit, UnitId};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::seat::Colour;

const MOST_TASKS: usize = 8;

#[derive(Clone)]
pub struct Legal {
    pub side: Colour,
    pub commands: Vec<(UnitId, Vec<Command<Object>>)>,
    /// With every name in full.
    spelt: Order,
}

impl fmt::Display for Legal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.spelt.fmt(f)
    }
}

/// What a name may stand for, at some place in an order.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Friend,
    Enemy,
    Anything,
}

impl Role {
    pub fn in_command<N>(command: &Command<N>) -> Self {
        match command {
            Command::Task(Task::Join(_)) => Self::Friend,
            Command::Task(Task::Charge(_) | Task::Flank(_)) | Command::Aim(_) => Self::Enemy,
            _ => Self::Anything,
        }
    }
}

impl Battle {
    pub fn check(&self, side: Colour, order: &Order) -> Result<Legal, Reason> {
        let mut legal = Legal { side, commands: Vec::new(), spelt: Order::default() };
        let mut for_all = Vec::new();
        for Clause { unit, commands } in &order.0 {
            let id = unit.as_ref().map(|name| self.own_unit(side, name)).transpose()?;
            let resolve = |command: &Command<String>| {
                command.try_map_names(|name| self.object(side, name, Role::in_command(command)))
            };
            let commands: Vec<_> = commands.iter().map(resolve).collect::<Result<_, _>>()?;
            let unit = id.map(|id| self.spell(Object::Unit(id)));
            legal.spelt.0.push(Clause { unit, commands: commands.iter().map(|command| self.spelt(command)).collect() });
            let Some(id) = id else {
                for_all.extend(commands);
                continue;
            };
            for command in &commands {
                check_command(id, &self.units[id], command)?;
            }
            match legal.commands.iter_mut().find(|(known, _)| *known == id) {
                Some((_, earlier)) => earlier.extend(commands),
                None => legal.commands.push((id, commands)),
            }
        }
        // Each of the others takes as much of it as it can, and a general stays with his escort.
        for (id, unit) in self.units.iter().enumerate().filter(|(_, unit)| unit.side() == side && unit.remaining() > 0)
        {
            let commands: Vec<_> =
                for_all.iter().filter(|command| check_command(id, unit, command).is_ok()).cloned().collect();
            if !commands.is_empty() && legal.commands.iter().all(|(named, _)| *named != id) {
                legal.commands.push((id, commands));
            }
        }
        legal.commands.retain(|(_, commands)| !commands.is_empty());
        let tasks = |commands: &[Command<Object>]| {
            commands.iter().filter(|command| matches!(command, Command::Task(_))).count()
        };
        match legal.commands.iter().find(|(_, commands)| tasks(commands) > MOST_TASKS) {
            Some((id, _)) => Err(reason!("tabletop.many_tasks", at = self.units[*id].tag.name, most = MOST_TASKS)),
            None => Ok(legal),
        }
    }

    pub fn spell(&self, object: Object) -> String {
        self.name_of(object).to_ascii_lowercase()
    }

    pub fn spelt(&self, command: &Command<Object>) -> Command<String> {
        command.map_names(|object| self.spell(*object))
    }

    fn own_unit(&self, side: Colour, at: &str) -> Result<UnitId, Reason> {
        match self.find(side, at, Role::Friend)? {
            Object::Unit(id) if self.units[id].side() != side => Err(reason!("tabletop.not_yours", at, side)),
            Object::Unit(id) if self.units[id].is_gone() => Err(reason!("tabletop.unit_gone", at)),
            Object::Unit(id) => Ok(id),
            Object::Place(_) => Err(reason!("tabletop.not_a_unit", at)),
        }
    }

    fn object(&self, side: Colour, at: &str, role: Role) -> Result<Object, Reason> {
        let object = self.find(side, at, role)?;
        let unit = if let Object::Unit(id) = object { Some(&self.units[id]) } else { None };
        match (role, unit) {
            (_, Some(unit)) if unit.is_gone() => Err(reason!("tabletop.unit_gone", at)),
            (_, Some(unit)) if unit.is_general() => Err(reason!("tabletop.a_general", at)),
            (Role::Friend | Role::Enemy, None) => Err(reason!("tabletop.not_a_unit", at)),
            (Role::Friend, Some(unit)) if unit.side() != side => Err(reason!("tabletop.not_a_friend", at)),
            (Role::Enemy, Some(unit)) if unit.side() == side => Err(reason!("tabletop.not_an_enemy", at)),
            _ => Ok(object),
        }
    }

    /// All that could be meant in a role.
    pub fn candidates(&self, side: Colour, role: Role) -> Vec<Object> {
        let fits = |unit: &Unit| match role {
            Role::Friend => unit.side() == side,
            Role::Enemy => unit.side() != side && !unit.is_general(),
            Role::Anything => !unit.is_general(),
        };
        let units = (0..self.units.len()).filter(|id| fits(&self.units[*id]) && !self.units[*id].is_gone());
        let places = if role == Role::Anything { 0..self.ground.features.len() } else { 0..0 };
        places.map(Object::Place).chain(units.map(Object::Unit)).collect()
    }

    /// By its name; or else by its kind, as "gun" or "hill", if there is only one that the role allows.
    fn find(&self, side: Colour, at: &str, role: Role) -> Result<Object, Reason> {
        let candidates = self.candidates(side, role);
        if let Some((name, kind)) = at.split_once(' ') {
            // The kind alone will do only if it is the very name of a place: "Sawmill Village", but not "Rigde Hill".
            let by_kind = candidates.iter().copied().find(|object| self.name_of(*object).eq_ignore_ascii_case(kind));
            let is_typo = candidates.iter().any(|object| strsim::osa_distance(name, &self.spell(*object)) <= 2);
            return match (self.find(side, name, role), by_kind) {
                (Err(_), Some(place)) if !is_typo => Ok(place),
                (found, _) => found,
            };
        }
        let is_named = |object: &Object| self.name_of(*object).eq_ignore_ascii_case(at);
        if let Some(object) = candidates.iter().copied().find(is_named) {
            return Ok(object);
        }
        let is_of_kind = |object: &&Object| match **object {
            Object::Unit(id) => self.units[id].troops.name == at,
            Object::Place(index) => self.ground.features[index].kind.name() == at,
        };
        let names = |objects: &[Object]| objects.iter().map(|object| self.name_of(*object)).collect::<Vec<_>>();
        let mut everything =
            (0..self.units.len()).map(Object::Unit).chain((0..self.ground.features.len()).map(Object::Place));
        match (&candidates.iter().filter(is_of_kind).copied().collect::<Vec<_>>()[..], everything.find(is_named)) {
            (&[only], _) | (_, Some(only)) => Ok(only),
            (several @ [_, ..], None) => Err(reason!("tabletop.which_one", at, known = names(several))),
            ([], None) => {
                let known = names(&candidates);
                let is_a_unit = role != Role::Anything;
                Err(reason!("tabletop.unknown_name", at, likely = closest_match(at, known.clone()), known, is_a_unit))
            }
        }
    }
}

pub fn check_command(id: UnitId, unit: &Unit, command: &Command<Object>) -> Result<(), Reason> {
    let at = &unit.tag.name;
    match command {
        Command::Task(Task::Charge(_) | Task::Flank(_)) if !unit.tag.arm.can_charge() => {
            Err(reason!("tabletop.cannot_charge", at, arm = unit.tag.arm))
        }
        Command::Task(Task::Form(formation)) if unit.troops.drill(*formation).is_none() => {
            let known: Vec<Formation> = unit.troops.drills.iter().map(|drill| drill.formation).collect();
            Err(reason!("tabletop.no_such_drill", at, formation, known))
        }
        Command::Task(Task::Advance(Some(object)) | Task::Join(object) | Task::Face(object))
            if *object == Object::Unit(id) =>
        {
            Err(reason!("tabletop.itself", at))
        }
        Command::Aim(Aim::At(_) | Aim::AtWill | Aim::Withheld) if unit.troops.bands.is_empty() => {
            Err(reason!("tabletop.cannot_fire", at))
        }
        _ => Ok(()),
    }
}
