//! A sample of the legal orders, which are too many to list.

use super::commanders::Commander;
use super::order::{Aim, Clause, Command, Course, Order, Site, Task};
use super::position::Battle;
use super::unit::{Object, UnitId};
use super::variant::Version;
use crate::rules::geometry::{Hand, Inches};

pub fn clause(battle: &Battle, id: UnitId, commands: &[Command<Object>]) -> Clause {
    Clause {
        unit: Some(battle.spell(Object::Unit(id))),
        commands: commands.iter().map(|command| battle.spelt(command)).collect(),
    }
}

/// One command at a time, since their combinations are past counting.
pub fn sample(battle: &Battle, commander: Commander) -> Vec<Order> {
    if battle.deployment.is_some() {
        return deployments(battle, commander);
    }
    let side = commander.side;
    let for_all = [Command::Hold, Command::Task(Task::Advance(None)), Command::Task(Task::Charge(None))];
    let mut orders = vec![Order::default()];
    orders.extend(for_all.map(|command| Order(vec![Clause { unit: None, commands: vec![command] }])));
    for (id, unit) in
        battle.units.iter().enumerate().filter(|(_, unit)| unit.commander() == commander && !unit.is_gone())
    {
        let enemy = battle.nearest_enemy(id).map(Object::Unit);
        let places = battle.objectives.iter().map(|objective| Object::Place(objective.place));
        let mut tasks: Vec<_> = places.map(|place| Task::Advance(Some(place))).collect();
        if unit.is_general() {
            tasks.extend(battle.force(side).map(|(friend, _)| Task::Join(Object::Unit(friend))));
        } else {
            let stride = Some(Inches::whole(unit.drill.pace.hundredths() / 200).max(Inches::whole(1)));
            tasks.extend([Task::Advance(None), Task::March(Course::Ahead, stride), Task::March(Course::Back, stride)]);
            tasks.extend(Hand::BOTH.map(|hand| Task::Wheel(hand, 1)));
            let other_drills = unit.troops.drills.iter().filter(|drill| **drill != unit.drill);
            tasks.extend(other_drills.map(|drill| Task::Form(drill.formation)));
            if let Some(enemy) = enemy
                && unit.tag.arm.can_charge()
            {
                tasks.extend([Task::Charge(Some(enemy)), Task::Flank(enemy)]);
            }
            let friends = battle.force(side).filter(|(friend, _)| *friend != id);
            let friend = friends.min_by_key(|(_, friend)| unit.place().range_to(friend.place()));
            if battle.version > Version::One
                && let Some((friend, _)) = friend
            {
                tasks.push(Task::Support(Object::Unit(friend)));
            }
        }
        let aim = match enemy {
            Some(enemy) if !unit.troops.bands.is_empty() => Some(Command::Aim(Aim::At(enemy))),
            _ => None,
        };
        let commands = tasks.into_iter().map(Command::Task).chain(aim).chain([Command::Hold]);
        orders.extend(commands.map(|command| Order(vec![clause(battle, id, &[command])])));
    }
    orders
}

/// Each unit to each wing.
fn deployments(battle: &Battle, commander: Commander) -> Vec<Order> {
    let own = (0..battle.units.len()).filter(|id| battle.units[*id].side() == commander.side);
    let wings = [Some(Hand::Left), None, Some(Hand::Right)].map(|hand| Command::Task(Task::Deploy(Site::Wing(hand))));
    let orders = own.flat_map(|id| wings.clone().map(|command| Order(vec![clause(battle, id, &[command])])));
    [Order::default()].into_iter().chain(orders.filter(|order| battle.check(commander, order).is_ok())).collect()
}
