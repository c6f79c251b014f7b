//! Checks that an army's orders can be given. Whether they can be carried out is found when they are.

use std::fmt;

use super::commanders::Commander;
use super::deployment::{self, Placing};
use super::order::{Aim, Clause, Command, Order, Site, Task};
use super::outward::Outward;
use super::position::{Battle, STAND_OFF};
use super::terrain::Terrain;
use super::troops::Formation;
use super::unit::{Object, Unit, UnitId};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::reserved_names::spelling;
use crate::rules::seat::Colour;

const MOST_TASKS: usize = 8;

/// Each unit that is told anything, and what.
pub type Commands = Vec<(UnitId, Vec<Command<Object>>)>;

#[derive(Clone)]
pub struct Legal {
    pub commander: Commander,
    pub effect: Effect,
    /// With every name in full. A search leaves it empty.
    pub spelt: String,
}

#[derive(Clone)]
pub enum Effect {
    Commands(Commands),
    Deployment(Vec<Placing>),
    /// All that is known of a hidden order.
    Seen(Outward),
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
    Place,
    Anything,
}

impl Role {
    pub fn in_command<N>(command: &Command<N>) -> Self {
        match command {
            Command::Task(Task::Join(_) | Task::Follow(_) | Task::Support(_) | Task::FormOn(..)) => Self::Friend,
            Command::Task(Task::Edge(..) | Task::Deploy(Site::In(_))) => Self::Place,
            Command::Task(Task::Charge(_) | Task::Flank(_)) | Command::Aim(_) => Self::Enemy,
            _ => Self::Anything,
        }
    }
}

impl Battle {
    pub fn check(&self, commander: Commander, order: &Order) -> Result<Legal, Reason> {
        let side = commander.side;
        let mut given = Commands::new();
        let mut spelt = Order::default();
        let mut for_all = Vec::new();
        for Clause { unit, commands } in &order.0 {
            let id = unit.as_ref().map(|name| self.own_unit(commander, name)).transpose()?;
            let resolve = |command: &Command<String>| {
                command.try_map_names(|name| self.object(side, name, Role::in_command(command)))
            };
            let commands: Vec<_> = commands.iter().map(resolve).collect::<Result<_, _>>()?;
            commands.iter().try_for_each(|command| self.check_task(command))?;
            let unit = id.map(|id| self.spell(Object::Unit(id)));
            spelt.0.push(Clause { unit, commands: commands.iter().map(|command| self.spelt(command)).collect() });
            let Some(id) = id else {
                for_all.extend(commands);
                continue;
            };
            for command in &commands {
                check_command(id, &self.units[id], command)?;
            }
            match given.iter_mut().find(|(known, _)| *known == id) {
                Some((_, earlier)) => earlier.extend(commands),
                None => given.push((id, commands)),
            }
        }
        // Each of the others takes as much of it as it can, and a general stays with his escort.
        let zone = self.deployment.and_then(|deployment| deployment.zones[side]);
        let is_one_of_all = |unit: &Unit| {
            self.obeys(unit, commander)
                && unit.remaining() > 0
                && zone.is_none_or(|zone| deployment::is_free(zone, unit))
        };
        for (id, unit) in self.units.iter().enumerate().filter(|(_, unit)| is_one_of_all(unit)) {
            let commands: Vec<_> =
                for_all.iter().filter(|command| check_command(id, unit, command).is_ok()).cloned().collect();
            if !commands.is_empty() && given.iter().all(|(named, _)| *named != id) {
                given.push((id, commands));
            }
        }
        given.retain(|(_, commands)| !commands.is_empty());
        let tasks = |commands: &[Command<Object>]| {
            commands.iter().filter(|command| matches!(command, Command::Task(_))).count()
        };
        if let Some((id, _)) = given.iter().find(|(_, commands)| tasks(commands) > MOST_TASKS) {
            return Err(reason!("tabletop.many_tasks", at = self.units[*id].tag.name, most = MOST_TASKS));
        }
        let effect = match zone {
            Some(zone) => Effect::Deployment(deployment::arrange(self, side, zone, &given)?),
            None => Effect::Commands(given),
        };
        Ok(Legal { commander, effect, spelt: spelt.to_string() })
    }

    /// The chief deploys the whole army.
    pub fn obeys(&self, unit: &Unit, commander: Commander) -> bool {
        if self.deployment.is_some() { unit.side() == commander.side } else { unit.commander() == commander }
    }

    /// What is wrong with a command whoever is given it.
    fn check_task(&self, command: &Command<Object>) -> Result<(), Reason> {
        let table = self.ground.table;
        match command.task() {
            Some(task) if task.since() > self.version => {
                Err(reason!("tabletop.later_command", command = self.spelt(command).to_string()))
            }
            Some(Task::AdvanceToPoint(place) | Task::Deploy(Site::Point(place)))
                if place.x > table.x || place.y > table.y =>
            {
                Err(reason!("tabletop.off_the_table", place, table))
            }
            Some(Task::Deploy(_)) if self.deployment.is_none() => Err(reason!("tabletop.deployed_already")),
            Some(Task::Close(distance, _)) if *distance <= STAND_OFF => Err(reason!("tabletop.too_close")),
            _ => Ok(()),
        }
    }

    pub fn spell(&self, object: Object) -> String {
        spelling(self.name_of(object))
    }

    pub fn spelt(&self, command: &Command<Object>) -> Command<String> {
        command.map_names(|object| self.spell(*object))
    }

    fn own_unit(&self, commander: Commander, at: &str) -> Result<UnitId, Reason> {
        let side = commander.side;
        match self.find(side, at, Role::Friend)? {
            Object::Unit(id) if self.units[id].side() != side => Err(reason!("tabletop.not_yours", at, side)),
            Object::Unit(id) if self.units[id].is_gone() => Err(reason!("tabletop.unit_gone", at)),
            Object::Unit(id) if !self.obeys(&self.units[id], commander) => {
                let own = self.units.iter().filter(|unit| unit.commander() == commander && !unit.is_gone());
                Err(reason!("tabletop.other_command", at, known = own.map(|unit| &unit.tag.name).collect::<Vec<_>>()))
            }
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
            (Role::Place, Some(_)) => Err(reason!("tabletop.not_a_place", at)),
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
            Role::Place => false,
            Role::Anything => !unit.is_general(),
        };
        let units = (0..self.units.len()).filter(|id| fits(&self.units[*id]) && !self.units[*id].is_gone());
        let places = if matches!(role, Role::Anything | Role::Place) { 0..self.ground.features.len() } else { 0..0 };
        places.map(Object::Place).chain(units.map(Object::Unit)).collect()
    }

    /// By its name; or else by its kind, as "gun" or "hill", or by some words of its name, if only one fits the role.
    fn find(&self, side: Colour, at: &str, role: Role) -> Result<Object, Reason> {
        let candidates = self.candidates(side, role);
        let written = spelling(at);
        let is_named = |object: &Object| self.spell(*object) == written;
        if let Some(object) = candidates.iter().copied().find(is_named) {
            return Ok(object);
        }
        let is_of_kind = |object: &Object| match *object {
            Object::Unit(id) => self.units[id].troops.name == at,
            Object::Place(index) => self.ground.features[index].kind.name() == at,
        };
        let has_the_words = |object: &Object| format!("-{}-", self.spell(*object)).contains(&format!("-{written}-"));
        let fitting: Vec<_> =
            candidates.iter().copied().filter(|object| is_of_kind(object) || has_the_words(object)).collect();
        let names = |objects: &[Object]| objects.iter().map(|object| self.name_of(*object)).collect::<Vec<_>>();
        let mut everything =
            (0..self.units.len()).map(Object::Unit).chain((0..self.ground.features.len()).map(Object::Place));
        match (&fitting[..], everything.find(is_named), at.rsplit_once(' ')) {
            (&[only], named, _) if named.is_none() || is_of_kind(&only) => Ok(only),
            (_, Some(only), _) => Ok(only),
            (several @ [_, ..], None, _) => Err(reason!("tabletop.which_one", at, known = names(several))),
            ([], None, Some((name, kind))) if Terrain::ALL.iter().any(|terrain| terrain.name() == kind) => {
                // The kind alone will do only if it is the very name of a place: "Sawmill Village", but not "Rigde Hill".
                let by_kind = candidates.iter().copied().find(|object| self.spell(*object) == kind);
                let is_typo = candidates.iter().any(|object| strsim::osa_distance(name, &self.spell(*object)) <= 2);
                match (self.find(side, name, role), by_kind) {
                    (Err(_), Some(place)) if !is_typo && !name.contains(' ') => Ok(place),
                    (found, _) => found,
                }
            }
            ([], None, _) => {
                let known = names(&candidates);
                let is_a_unit = matches!(role, Role::Friend | Role::Enemy);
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
        Command::Task(task) if task.leader() == Some(id) => Err(reason!("tabletop.itself", at)),
        Command::Task(
            Task::Advance(Some(object)) | Task::Close(_, Some(object)) | Task::Join(object) | Task::Face(object),
        ) if *object == Object::Unit(id) => Err(reason!("tabletop.itself", at)),
        Command::Aim(Aim::At(_) | Aim::AtWill | Aim::Withheld) if unit.troops.bands.is_empty() => {
            Err(reason!("tabletop.cannot_fire", at))
        }
        _ => Ok(()),
    }
}
