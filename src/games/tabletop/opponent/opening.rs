//! Orders for the start of a battle: a deployment, and the one order of a player who will give no other.

use crate::dice::Dice;
use crate::games::tabletop::commanders::Commander;
use crate::games::tabletop::legal_orders::clause;
use crate::games::tabletop::order::{Command, Order, Site, Task};
use crate::games::tabletop::position::Battle;
use crate::games::tabletop::troops::Arm;
use crate::games::tabletop::unit::{Object, Unit, UnitId};
use crate::rules::geometry::Hand;

/// A garrison for each objective in its zone, horse on a wing, and the rest where the lot falls. A unit that cannot
/// be put there is left where it is.
pub fn deploy(battle: &Battle, commander: Commander, random: &mut dyn Dice) -> Order {
    let mut order = Order::default();
    let mut empty: Vec<_> = battle.objectives.iter().map(|objective| objective.place).collect();
    let own = battle.units.iter().enumerate().filter(|(_, unit)| unit.side() == commander.side && unit.remaining() > 0);
    for (id, unit) in own {
        let mut put = |site| {
            order.0.push(clause(battle, id, &[Command::Task(Task::Deploy(site))]));
            let is_sound = battle.check(commander, &order).is_ok();
            if !is_sound {
                order.0.pop();
            }
            is_sound
        };
        let is_fit_for_garrison = unit.is_in_the_field() && unit.tag.arm.is_on_foot();
        if let Some(index) = empty.iter().position(|place| is_fit_for_garrison && put(Site::In(Object::Place(*place))))
        {
            empty.remove(index);
            continue;
        }
        let wings = [Some(Hand::Left), Some(Hand::Right), None, None];
        put(Site::Wing(wings[usize::from(random.roll(if unit.tag.arm == Arm::Horse { 2 } else { 4 })) - 1]));
    }
    order
}

/// In the first turn foot go to the objective and form line, and guns go into range and unlimber. With no objective
/// those who can shoot go into range, and the rest charge. After that it is `continue`.
pub fn steady(battle: &Battle, commander: Commander) -> Order {
    if battle.turn > 1 || battle.deployment.is_some() {
        return Order::default();
    }
    let tasks = |unit: &Unit| {
        let objective = battle.objectives.first().map(|objective| objective.place);
        let goal = match objective {
            Some(place) if battle.ground.features[place].holds(unit.place()) => None,
            Some(place) if unit.tag.arm != Arm::Gun => Some(Task::Advance(Some(Object::Place(place)))),
            _ if unit.troops.bands.is_empty() => Some(Task::Charge(None)),
            _ => Some(Task::Advance(None)),
        };
        let drill = Some(unit.troops.fighting_drill().formation).filter(|formation| *formation != unit.formation());
        goal.into_iter().chain(drill.map(Task::Form)).map(Command::Task).collect::<Vec<_>>()
    };
    let is_own = |id: &UnitId| battle.units[*id].commander() == commander && battle.units[*id].remaining() > 0;
    let clauses = (0..battle.units.len()).filter(is_own).map(|id| clause(battle, id, &tasks(&battle.units[id])));
    Order(clauses.filter(|clause| !clause.commands.is_empty()).collect())
}
