//! The built-in player's choice among its plans. Each is fought to the end many times, with imagined dice.

use std::cmp::Reverse;

use super::bot;
use super::ground::Zone;
use super::legal_orders::named;
use super::order::{CarryOn, Command, Order, Who};
use super::plans::{self, Commands, Plan};
use super::position::RangeBands;
use crate::dice::{Dice, Digest, Stream};
use crate::rules::search::{Effort, seed};
use crate::rules::seat::Colour;
use crate::rules::{Events, Rules, Turn};

/// With more figures than this each trial costs more, so there are fewer.
const USUAL_FIGURES: u32 = 60;
/// The score of a win, beside up to half as much for the share of the force that is left.
const WIN: i64 = 1_000;

/// An order, but for its stances; and the plan of each unit, from which those follow.
#[derive(Clone, PartialEq)]
struct Scheme {
    order: Order,
    plans: Vec<Plan>,
}

/// The deployment is settled first, and then the plan for the whole force. A full search goes on to each zone.
pub fn choose(game: &RangeBands, side: Colour, effort: Effort, random: &mut dyn Dice) -> Order {
    let figures: u32 = game.units.iter().map(|unit| u32::from(unit.strength())).sum();
    let trials = (effort.pick(6, 36) * USUAL_FIGURES / figures.max(USUAL_FIGURES)).max(3);
    let mut planner = Planner { game, side, trials, dice: Stream::new(seed(random)) };
    let mut scheme = Scheme { order: Order::default(), plans: vec![Plan::AsBefore; game.units.len()] };
    let mut deployed = game.clone();
    if !game.deployed[side] {
        let deploying =
            |postings| Scheme { order: Order { deploy: true, postings, ..Order::default() }, ..scheme.clone() };
        let mut schemes = plans::deployments(game, side).into_iter().map(deploying);
        let Some(usual) = schemes.next() else { return bot::advise(game, side) };
        scheme = planner.best(usual, schemes.collect());
        if let Ok(legal) = game.check_order(side, &scheme.order) {
            deployed.store_orders(&legal);
        }
    }

    let mut parts = vec![deployed.indices(side)];
    if matches!(effort, Effort::Full) {
        let in_zone = |zone: &Zone| deployed.force_in(side, *zone).map(|(index, _)| index).collect::<Vec<_>>();
        let whole = parts[0].len();
        parts.extend(game.ground.zones.iter().map(in_zone).filter(|part| (1..whole).contains(&part.len())));
    }
    for part in parts {
        let with_plan = |plan: &Plan| {
            let mut changed = scheme.clone();
            part.iter().for_each(|unit| changed.plans[*unit] = *plan);
            changed
        };
        let plans = Plan::CHANGES.iter().filter(|plan| side != game.defender || **plan != Plan::Concentrate);
        scheme = planner.best(scheme.clone(), plans.map(with_plan).collect());
    }
    if matches!(effort, Effort::Full) {
        let with_shifts = |shifts: Commands| {
            let mut changed = scheme.clone();
            changed.order.commands.extend(shifts);
            changed
        };
        scheme =
            planner.best(scheme.clone(), plans::reinforcements(&deployed, side).into_iter().map(with_shifts).collect());
    }
    written_out(&deployed, side, scheme)
}

fn written_out(game: &RangeBands, side: Colour, Scheme { mut order, plans }: Scheme) -> Order {
    let stances: Vec<_> = game.force(side).map(|(index, unit)| (unit, plans[index].stance(game, unit))).collect();
    let changes: Vec<_> = stances.iter().filter(|(unit, stance)| unit.stance != *stance).collect();
    match changes[..] {
        [(_, stance), _, ..] if stances.iter().all(|(_, other)| other == stance) => {
            order.commands.push((Who::All, Command::Stance(*stance)));
        }
        _ => order.commands.extend(changes.iter().map(|(unit, stance)| (named(unit), Command::Stance(*stance)))),
    }
    if order == Order::default() { Order::carrying_on(CarryOn::Once) } else { order }
}

struct Planner<'a> {
    game: &'a RangeBands,
    side: Colour,
    /// For each scheme in the first round.
    trials: u32,
    dice: Stream,
}

impl Planner<'_> {
    /// The worse half drop out after each round, and the rest are tried twice as often. The `present` one has a start
    /// on the others, so that luck alone seldom changes a plan.
    fn best(&mut self, present: Scheme, mut others: Vec<Scheme>) -> Scheme {
        others.retain(|other| *other != present && self.game.check_order(self.side, &other.order).is_ok());
        let start = WIN / 2 * i64::from(self.trials.isqrt());
        let mut field: Vec<_> = [(&present, start)].into_iter().chain(others.iter().map(|other| (other, 0))).collect();
        let mut trials = self.trials;
        // The enemy may keep to his orders, but a plan that counts on it is soon found out.
        let plainest = if self.side == self.game.defender { Plan::Assault } else { Plan::Hold };
        let mut answers = [Plan::AsBefore, Plan::Discretion, plainest].into_iter().cycle();
        while field.len() > 1 {
            for answer in answers.by_ref().take(trials as usize) {
                // Every scheme meets the same luck.
                let seed = seed(&mut self.dice);
                for (scheme, score) in &mut field {
                    *score += self.fought_out(scheme, answer, seed);
                }
            }
            field.sort_by_key(|(_, score)| Reverse(*score));
            field.truncate(field.len().div_ceil(2));
            trials *= 2;
        }
        field[0].0.clone()
    }

    fn fought_out(&self, scheme: &Scheme, answer: Plan, seed: Digest) -> i64 {
        let mut game = self.game.clone();
        let mut dice = Stream::new(seed);
        let carry_on = Order::carrying_on(CarryOn::Once);
        let mut first = Some(&scheme.order);
        while let Some(side) = game.acting() {
            let Ok(legal) = game.resolve(side, first.take().unwrap_or(&carry_on)) else { break };
            game.store_orders(&legal);
            for index in game.indices(side) {
                let plan = if side == self.side { scheme.plans[index] } else { answer };
                game.units[index].stance = plan.stance(&game, &game.units[index]);
            }
            game.apply(legal, &mut dice, &mut Events::unwanted());
        }
        let share_left = |side: Colour| {
            let units = game.units.iter().filter(|unit| unit.side() == side);
            let left: i64 = units.clone().map(|unit| i64::from(unit.strength() + unit.escaped)).sum();
            left * WIN / 2 / units.map(|unit| i64::from(unit.started)).sum::<i64>()
        };
        let has_won = matches!(game.turn(), Turn::Over(outcome) if outcome.winner.as_deref() == Some(self.side.name()));
        i64::from(has_won) * WIN + share_left(self.side) - share_left(!self.side)
    }
}
