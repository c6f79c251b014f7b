//! Orders to offer: a fair choice of those that are legal, an example, and the mending of a refused one.

use super::battle::Battle;
use super::check::Role;
use super::order::{Aim, Clause, Command, Course, Order, Task};
use super::unit::{Object, UnitId};
use crate::reason::likeliest;
use crate::rules::geometry::{Hand, Inches};
use crate::rules::seat::Colour;

pub fn clause(battle: &Battle, id: UnitId, commands: &[Command<Object>]) -> Clause {
    Clause {
        unit: Some(battle.spell(Object::Unit(id))),
        commands: commands.iter().map(|it| battle.spelt(it)).collect(),
    }
}

/// One command at a time, since their combinations are past counting.
pub fn all(battle: &Battle, side: Colour) -> Vec<Order> {
    let for_all = [Command::Hold, Command::Task(Task::Advance(None)), Command::Task(Task::Charge(None))];
    let mut orders = vec![Order::default()];
    orders.extend(for_all.map(|command| Order(vec![Clause { unit: None, commands: vec![command] }])));
    for (id, unit) in battle.units.iter().enumerate().filter(|(_, unit)| unit.side() == side && !unit.is_gone()) {
        let enemy = battle.nearest_enemy(id).map(Object::Unit);
        let mut tasks: Vec<_> = battle.objective.map(|it| Task::Advance(Some(Object::Place(it)))).into_iter().collect();
        if unit.is_general() {
            tasks.extend(battle.force(side).map(|(friend, _)| Task::Join(Object::Unit(friend))));
        } else {
            let stride = Some(Inches::whole(unit.drill.pace.hundredths() / 200).max(Inches::whole(1)));
            tasks.extend([Task::Advance(None), Task::March(Course::Ahead, stride), Task::March(Course::Back, stride)]);
            tasks.extend(Hand::BOTH.map(|hand| Task::Wheel(hand, 1)));
            tasks
                .extend(unit.troops.drills().iter().filter(|it| **it != unit.drill).map(|it| Task::Form(it.formation)));
            tasks.extend(
                enemy
                    .filter(|_| unit.tag.arm.can_charge())
                    .into_iter()
                    .flat_map(|it| [Task::Charge(Some(it)), Task::Flank(it)]),
            );
        }
        let aim = enemy.filter(|_| !unit.troops.bands.is_empty()).map(|it| Command::Aim(Aim::At(it)));
        let commands = tasks.into_iter().map(Command::Task).chain(aim).chain([Command::Hold]);
        orders.extend(commands.map(|command| Order(vec![clause(battle, id, &[command])])));
    }
    orders
}

pub fn example(battle: &Battle, side: Colour) -> Order {
    let task = match battle.objective {
        Some(index) => Task::Advance(Some(Object::Place(index))),
        None => Task::March(Course::Ahead, Some(Inches::whole(6))),
    };
    let is_there =
        |id: UnitId| battle.objective.is_some_and(|it| battle.ground.features[it].holds(battle.units[id].place()));
    let units =
        || (0..battle.units.len()).filter(|id| battle.units[*id].side() == side && battle.units[*id].remaining() > 0);
    let unit = units().min_by_key(|id| (is_there(*id), !battle.units[*id].is_in_the_field()));
    Order(unit.map(|id| clause(battle, id, &[Command::Task(task)])).into_iter().collect())
}

/// The same order with each name put right, if that would do; and otherwise what its first unit can be told.
pub fn nearest(battle: &Battle, side: Colour, refused: &Order) -> Vec<Order> {
    let mend = |name: &String, role| {
        let known: Vec<_> = battle.candidates(side, role).into_iter().map(|it| battle.spell(it)).collect();
        likeliest(name, known.iter().map(String::as_str)).unwrap_or(name).to_owned()
    };
    let mended = |clause: &Clause| {
        let command = |it: &Command<String>| it.renamed(|name| Ok::<_, ()>(mend(name, Role::in_command(it)))).ok();
        let unit = clause.unit.as_ref().map(|name| mend(name, Role::Friend));
        Order(vec![Clause { unit, commands: clause.commands.iter().filter_map(command).collect() }])
    };
    let is_sound = |order: &Order| battle.check(side, order).is_ok();
    let Some(faulty) = refused.0.iter().find(|clause| !is_sound(&Order(vec![(*clause).clone()]))).map(mended) else {
        return Vec::new();
    };
    if is_sound(&faulty) {
        return vec![faulty];
    }
    let is_for_it = |order: &Order| order.0.first().map(|it| &it.unit) == faulty.0.first().map(|it| &it.unit);
    all(battle, side).into_iter().filter(is_for_it).collect()
}
