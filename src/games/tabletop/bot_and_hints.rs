//! What the judge offers a player: an example, orders like a refused one, previews, and the built-in opponent.

use super::bot;
use super::check::Role;
use super::legal_orders::{self, clause};
use super::order::{Clause, Command, Course, Order, Task};
use super::position::{Battle, Tabletop};
use super::unit::{Object, UnitId};
use crate::dice::Dice;
use crate::reason::closest_match;
use crate::rules::geometry::Inches;
use crate::rules::search::{Effort, Rollouts};
use crate::rules::seat::Colour;
use crate::rules::{Advisor, Events, Seat};

impl<const VARIANT: usize> Advisor for Tabletop<VARIANT> {
    /// Just `continue`.
    fn ready_orders(&self, _seat: Seat) -> Vec<Order> {
        vec![Order::default()]
    }

    fn rehearsal(&self, seat: Seat, order: Order) -> impl Fn(&mut dyn Dice) -> Self {
        let mut moved = self.0.clone();
        if let Ok(legal) = self.0.check(Colour::of(seat), &order) {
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
        nearest(&self.0, Colour::of(seat), refused)
    }

    fn threatened(&self, seat: Seat) -> Vec<String> {
        let exposed = self.0.force(Colour::of(seat)).filter(|(id, _)| self.0.is_threatened(*id));
        exposed.map(|(_, unit)| unit.tag.name.clone()).collect()
    }

    fn example(&self, seat: Seat) -> Option<Order> {
        Some(example(&self.0, Colour::of(seat)))
    }

    fn advise(&self, seat: Seat, tie_breaker: &mut dyn Dice) -> Option<Order> {
        Some(bot::advise(&self.0, Colour::of(seat), tie_breaker))
    }

    fn search(&self, seat: Seat, effort: Effort, tie_breaker: &mut dyn Dice) -> Option<Order> {
        let orders = bot::shortlist(&self.0, Colour::of(seat), tie_breaker);
        Rollouts { rounds: effort.pick(5, 32), horizon: effort.pick(5, 11) }.choose(self, seat, orders, tie_breaker)
    }
}

fn example(battle: &Battle, side: Colour) -> Order {
    let task = match battle.objective {
        Some(index) => Task::Advance(Some(Object::Place(index))),
        None => Task::March(Course::Ahead, Some(Inches::whole(6))),
    };
    let is_there = |id: UnitId| {
        battle.objective.is_some_and(|index| battle.ground.features[index].holds(battle.units[id].place()))
    };
    let units =
        || (0..battle.units.len()).filter(|id| battle.units[*id].side() == side && battle.units[*id].remaining() > 0);
    let unit = units().min_by_key(|id| (is_there(*id), !battle.units[*id].is_in_the_field()));
    Order(unit.map(|id| clause(battle, id, &[Command::Task(task)])).into_iter().collect())
}

/// The same order with each name put right, if that would do; and otherwise what its first unit can be told.
fn nearest(battle: &Battle, side: Colour, refused: &Order) -> Vec<Order> {
    let correct = |name: &String, role| {
        let known: Vec<_> = battle.candidates(side, role).into_iter().map(|object| battle.spell(object)).collect();
        closest_match(name, known.iter().map(String::as_str)).unwrap_or(name).to_owned()
    };
    let corrected = |clause: &Clause| {
        let command = |command: &Command<String>| command.map_names(|name| correct(name, Role::in_command(command)));
        let unit = clause.unit.as_ref().map(|name| correct(name, Role::Friend));
        Order(vec![Clause { unit, commands: clause.commands.iter().map(command).collect() }])
    };
    let is_legal = |order: &Order| battle.check(side, order).is_ok();
    let Some(faulty) = refused.0.iter().find(|clause| !is_legal(&Order(vec![(*clause).clone()]))).map(corrected) else {
        return Vec::new();
    };
    if is_legal(&faulty) {
        return vec![faulty];
    }
    let is_for_it =
        |order: &Order| order.0.first().map(|clause| &clause.unit) == faulty.0.first().map(|clause| &clause.unit);
    legal_orders::sample(battle, side).into_iter().filter(is_for_it).collect()
}
