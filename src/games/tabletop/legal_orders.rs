//! A sample of the legal orders, which are too many to list.

use super::order::{Aim, Clause, Command, Course, Order, Task};
use super::position::Battle;
use super::unit::{Object, UnitId};
use crate::rules::geometry::{Hand, Inches};
use crate::rules::seat::Colour;

pub fn clause(battle: &Battle, id: UnitId, commands: &[Command<Object>]) -> Clause {
    Clause {
        unit: Some(battle.spell(Object::Unit(id))),
        commands: commands.iter().map(|command| battle.spelt(command)).collect(),
    }
}

/// One command at a time, since their combinations are past counting.
pub fn sample(battle: &Battle, side: Colour) -> Vec<Order> {
    let for_all = [Command::Hold, Command::Task(Task::Advance(None)), Command::Task(Task::Charge(None))];
    let mut orders = vec![Order::default()];
    orders.extend(for_all.map(|command| Order(vec![Clause { unit: None, commands: vec![command] }])));
    for (id, unit) in battle.units.iter().enumerate().filter(|(_, unit)| unit.side() == side && !unit.is_gone()) {
        let enemy = battle.nearest_enemy(id).map(Object::Unit);
        let mut tasks: Vec<_> =
            battle.objective.map(|index| Task::Advance(Some(Object::Place(index)))).into_iter().collect();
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
