//! What the judge offers a player: an example, orders like a refused one, previews, and the built-in opponent.

use super::check::Role;
use super::commanders::Commander;
use super::legal_orders::{self, clause};
use super::order::{Clause, Command, Course, Order, Site, Task};
use super::position::{Battle, Tabletop};
use super::unit::{Object, UnitId};
use super::{forecast, opponent};
use crate::dice::Dice;
use crate::reason::{Reason, closest_match};
use crate::rules::geometry::Inches;
use crate::rules::search::Effort;
use crate::rules::{Advisor, Events, Seat};

impl<const VARIANT: usize> Advisor for Tabletop<VARIANT> {
    /// Just `continue`.
    fn ready_orders(&self, _seat: Seat) -> Vec<Order> {
        vec![Order::default()]
    }

    fn rehearsal(&self, seat: Seat, order: Order) -> impl Fn(&mut dyn Dice) -> Self {
        let mut moved = self.0.as_seen_by(self.0.commanders.at(seat).side);
        if let Ok(legal) = self.0.check(self.0.commanders.at(seat), &order) {
            moved.manoeuvre(legal, &mut Events::unwanted());
        }
        move |dice| {
            let mut battle = moved.clone();
            battle.finish_turn(dice, &mut Events::unwanted());
            Self(battle)
        }
    }

    fn most_rehearsals(&self) -> u32 {
        // Each unit looks at each other, past the ground.
        let units = self.0.units.len() as u32;
        let features = self.0.ground.features.len() as u32;
        (3_000_000 / (units * units * (features + 4))).min(10_000)
    }

    fn nearest(&self, seat: Seat, refused: &Order) -> Vec<Order> {
        nearest(&self.0, self.0.commanders.at(seat), refused)
    }

    fn threatened(&self, seat: Seat) -> Vec<String> {
        let exposed = self.0.force(self.0.commanders.at(seat).side).filter(|(id, _)| self.0.is_threatened(*id));
        exposed.map(|(_, unit)| unit.tag.name.clone()).collect()
    }

    fn example(&self, seat: Seat) -> Option<Order> {
        Some(example(&self.0, self.0.commanders.at(seat)))
    }

    fn advise(&self, seat: Seat, tie_breaker: &mut dyn Dice) -> Option<Order> {
        Some(opponent::advise(&self.0, self.0.commanders.at(seat), tie_breaker))
    }

    fn search(&self, seat: Seat, effort: Effort, tie_breaker: &mut dyn Dice) -> Option<Order> {
        Some(opponent::search(&self.0, self.0.commanders.at(seat), effort, tie_breaker))
    }

    fn steady(&self, seat: Seat) -> Option<Order> {
        Some(opponent::steady(&self.0, self.0.commanders.at(seat)))
    }

    fn warnings(&self, seat: Seat, order: &Order) -> Vec<Reason> {
        self.0
            .check(self.0.commanders.at(seat), order)
            .map(|legal| forecast::warnings(&self.0, legal))
            .unwrap_or_default()
    }
}

fn example(battle: &Battle, commander: Commander) -> Order {
    let objective = battle.objectives.first().map(|objective| objective.place);
    let task = match objective {
        _ if battle.deployment.is_some() => Task::Deploy(Site::Wing(None)),
        Some(index) => Task::Advance(Some(Object::Place(index))),
        None => Task::March(Course::Ahead, Some(Inches::whole(6))),
    };
    let is_there =
        |id: UnitId| objective.is_some_and(|index| battle.ground.features[index].holds(battle.units[id].place()));
    let mut units: Vec<_> = (0..battle.units.len()).filter(|id| battle.units[*id].remaining() > 0).collect();
    units.sort_by_key(|id| (is_there(*id), !battle.units[*id].is_in_the_field()));
    let own = units.into_iter().filter(|id| battle.obeys(&battle.units[*id], commander));
    let mut orders = own.map(|id| Order(vec![clause(battle, id, &[Command::Task(task)])]));
    orders.find(|order| battle.check(commander, order).is_ok()).unwrap_or_default()
}

/// The same order with each name put right, if that would do; and otherwise what its first unit can be told.
fn nearest(battle: &Battle, commander: Commander, refused: &Order) -> Vec<Order> {
    let correct = |name: &String, role| {
        let known: Vec<_> =
            battle.candidates(commander.side, role).into_iter().map(|object| battle.spell(object)).collect();
        closest_match(name, known.iter().map(String::as_str)).unwrap_or(name).to_owned()
    };
    let corrected = |clause: &Clause| {
        let command = |command: &Command<String>| command.map_names(|name| correct(name, Role::in_command(command)));
        let unit = clause.unit.as_ref().map(|name| correct(name, Role::Friend));
        Order(vec![Clause { unit, commands: clause.commands.iter().map(command).collect() }])
    };
    let is_legal = |order: &Order| battle.check(commander, order).is_ok();
    let Some(faulty) = refused.0.iter().find(|clause| !is_legal(&Order(vec![(*clause).clone()]))).map(corrected) else {
        return Vec::new();
    };
    if is_legal(&faulty) {
        return vec![faulty];
    }
    let is_for_it =
        |order: &Order| order.0.first().map(|clause| &clause.unit) == faulty.0.first().map(|clause| &clause.unit);
    legal_orders::sample(battle, commander).into_iter().filter(is_for_it).collect()
}
