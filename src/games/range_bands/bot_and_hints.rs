//! What the judge offers a player: an example, orders like a refused one, and the built-in opponent.

use super::legal_orders::{self, deployment, named};
use super::order::{Command, Order, Stance, Who};
use super::position::RangeBands;
use super::{bot, planner};
use crate::dice::Dice;
use crate::rules::search::Effort;
use crate::rules::seat::Colour;
use crate::rules::{Advisor, Rules, Seat};

impl Advisor for RangeBands {
    fn ready_orders(&self, _seat: Seat) -> Vec<Order> {
        ["deploy", "continue"].into_iter().filter_map(Self::parse).collect()
    }

    fn nearest(&self, seat: Seat, refused: &Order) -> Vec<Order> {
        nearest(self, Colour::of(seat), refused)
    }

    fn example(&self, seat: Seat) -> Option<Order> {
        example(self, Colour::of(seat))
    }

    fn advise(&self, seat: Seat, _whim: &mut dyn Dice) -> Option<Order> {
        Some(bot::advise(self, Colour::of(seat)))
    }

    fn search(&self, seat: Seat, effort: Effort, tie_breaker: &mut dyn Dice) -> Option<Order> {
        Some(planner::choose(self, Colour::of(seat), effort, tie_breaker))
    }
}

/// A sound deployment, or what else the unit at fault might do.
fn nearest(game: &RangeBands, side: Colour, refused: &Order) -> Vec<Order> {
    if !game.deployed[side] {
        return vec![Order { deploy: true, ..Order::default() }, deployment(game, side)];
    }
    let is_at_fault = |(who, command): &&(Who, Command)| {
        game.check_order(side, &Order::single(who.clone(), command.clone())).is_err()
    };
    let unit = match refused.commands.iter().find(is_at_fault) {
        Some((Who::Unit(name), _)) => game.unit_named(name, Some(side)).ok(),
        _ => None,
    };
    let who = unit.map_or(Who::All, |index| named(&game.units[index]));
    let mut orders = legal_orders::sample(game, side);
    orders.retain(|order| order.commands.first().is_some_and(|(other, _)| *other == who));
    let shifts = |order: &Order| order.commands.iter().any(|(_, command)| matches!(command, Command::Shift { .. }));
    orders.sort_by_key(|order| shifts(order) != shifts(refused));
    orders
}

fn example(game: &RangeBands, side: Colour) -> Option<Order> {
    if !game.deployed[side] {
        return Some(deployment(game, side));
    }
    game.force(side).next().map(|(_, unit)| Order::single(named(unit), Command::Stance(Stance::Hold)))
}
